//! A test's pad, which every reader of pads passes on as its own.

use super::Input;
use std::cell::RefCell;

thread_local!(static INJECTED: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) });

/// Has the next poll on this thread report an input.
pub fn inject_pad(input: Input) {
    INJECTED.with_borrow_mut(|inputs| inputs.push(input));
}

pub(super) fn take() -> Vec<Input> {
    INJECTED.take()
}
