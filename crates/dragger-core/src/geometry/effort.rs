//! Bounds a search by counting its work, and not by a clock, so that the same input gives the same pose on any machine.
//!
//! A unit is one test of a pair of boxes or triangles. Once the effort is spent, queries on
//! pairs of meshes stop short, so nothing that is worked out from then on may be trusted.

use std::cell::Cell;

thread_local! {
    static LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
}

/// Runs a search with at most so many units, or with `None` as many as it needs.
pub fn within<T>(units: Option<u32>, search: impl FnOnce() -> T) -> T {
    struct Restore(i64);
    impl Drop for Restore {
        fn drop(&mut self) {
            LEFT.set(self.0.saturating_add(LEFT.get()));
        }
    }
    let allowed = units.map_or(i64::MAX, i64::from).min(left());
    let _rest = Restore(LEFT.replace(allowed) - allowed);
    search()
}

/// Runs a search with half of what is left, so that another can follow if it finds nothing.
pub fn with_half<T>(search: impl FnOnce() -> T) -> T {
    within(u32::try_from(left().max(0) / 2).ok(), search)
}

#[inline]
pub fn left() -> i64 {
    LEFT.get()
}

#[inline]
pub fn spend(units: usize) {
    LEFT.set(LEFT.get().saturating_sub(units as i64));
}

#[inline]
pub fn is_spent() -> bool {
    left() <= 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_search_spends_the_outer_ones_effort_and_no_more() {
        within(Some(10), || {
            within(Some(4), || {
                spend(4);
                assert!(is_spent());
            });
            assert_eq!([left(), within(Some(99), left), within(None, left)], [6; 3]);
        });
        assert!(left() > i64::from(u32::MAX));
    }
}
