use crate::level::{Overlap, Settings};
use glam::{DQuat, DVec3};

/// A search's budget where it runs once, and where it runs at each move of the pointer.
const ONCE: u32 = 200_000;
const EACH_MOVE: u32 = 30_000;

/// What the keys have asked for. These are counters, so going round gives the first pose exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    /// In degrees, from 0 up to 360.
    pub spin: f64,
    /// More degrees, which never lean a prop that is kept upright.
    pub heading: f64,
    pub tips: usize,
    pub flip_overlap: bool,
    pub height: Option<HeldHeight>,
    pub axis_lock: bool,
    /// How many times the grid was doubled, less how many times it was halved.
    pub doublings: i32,
    pub invert_snap: bool,
    pub keep_orientation: bool,
    /// The pose only lays out props that then rest one by one, so it need not stand.
    pub laying_out: bool,
    /// A bedded prop sinks into a level floor too, as a fence does that steps off a kerb.
    pub(crate) beds_in_floors: bool,
    /// The most [effort](crate::geometry::Effort) that a search for a better pose may take.
    pub effort: u32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            spin: 0.0,
            heading: 0.0,
            tips: 0,
            flip_overlap: false,
            height: None,
            axis_lock: false,
            doublings: 0,
            invert_snap: false,
            keep_orientation: false,
            laying_out: false,
            beds_in_floors: false,
            effort: ONCE,
        }
    }
}

impl Controls {
    /// The same, for one of so many props that are placed at each move of the pointer.
    pub fn one_of(self, count: usize) -> Self {
        const FEWEST_UNITS: u32 = 2_000;
        Self { effort: (EACH_MOVE / count.clamp(1, EACH_MOVE as usize) as u32).max(FEWEST_UNITS), ..self }
    }

    pub fn degrees(&self) -> f64 {
        self.spin + self.heading
    }

    pub fn overlap(&self, settings: &Settings) -> Overlap {
        match settings.overlap {
            overlap if !self.flip_overlap => overlap,
            Overlap::Allow => Overlap::Refuse,
            _ => Overlap::Allow,
        }
    }

    /// Whether other things are in a prop's way.
    pub fn minds_others(&self, settings: &Settings) -> bool {
        self.overlap(settings) != Overlap::Allow
    }
}

/// A held height and turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldHeight {
    /// The turn, without the drag's spin.
    pub rotation: DQuat,
    /// The height of the plane that the aim slides on, which stays as the prop is raised.
    pub plane: f64,
    /// From the aim's point on that plane to the pivot.
    pub offset: DVec3,
}
