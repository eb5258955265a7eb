//! Bounds a search by counting its work, and not by a clock, so that the same input gives the same pose on any machine.

use std::cell::Cell;

/// What is left of a budget. A unit is one test of a pair of boxes or triangles. Once it is spent, queries on pairs of
/// meshes stop short, so nothing that is worked out from then on may be trusted.
#[derive(Debug)]
pub struct Effort {
    left: Cell<i64>,
}

impl Effort {
    pub fn unlimited() -> Self {
        Self { left: Cell::new(i64::MAX) }
    }

    /// Runs a search with at most so many of the units that are left.
    pub fn within<T>(&self, units: u32, search: impl FnOnce() -> T) -> T {
        let allowed = self.left().min(units.into());
        let kept = self.left.replace(allowed) - allowed;
        let found = search();
        self.left.set(kept + self.left());
        found
    }

    #[inline]
    pub fn left(&self) -> i64 {
        self.left.get()
    }

    #[inline]
    pub fn spend(&self, units: usize) {
        self.left.set(self.left() - units as i64);
    }

    /// How much of an unlimited budget has gone.
    pub fn spent(&self) -> i64 {
        i64::MAX - self.left()
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left() <= 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_search_spends_the_outer_ones_effort_and_no_more() {
        let effort = Effort::unlimited();
        effort.within(10, || {
            effort.within(4, || {
                effort.spend(4);
                assert!(effort.is_spent());
            });
            assert_eq!([effort.left(), effort.within(99, || effort.left())], [6; 2]);
        });
        assert_eq!(effort.spent(), 4);
    }
}
