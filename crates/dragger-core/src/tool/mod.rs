//! From the pointer and the keys to plans. Only this layer knows a camera.

mod action;
mod amount;
mod capture;
mod cargo;
mod dial;
mod drag;
mod frame;
mod gesture;
mod hand;
mod label;
mod lay;
mod proposer;
mod stroke;
mod tumble;

pub use action::Action;
pub use amount::Amount;
pub use capture::{Button, Captures, DragEvent, DragKind, Release};
pub use dial::Dial;
pub use drag::Drag;
pub use frame::{Frame, Input};
pub use gesture::{Clicks, Gesture};
pub use hand::Hand;
pub use label::Label;
pub use lay::ToolKind;
pub use proposer::Proposer;
pub use stroke::{Ghost, Phase, Preview, Stroke, Tone, Tool};
pub use tumble::Tumble;
