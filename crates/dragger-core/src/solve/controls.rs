use crate::model::{Overlap, Settings};
use glam::{DQuat, DVec3};

/// What the keys have asked for. These are counters, so going round gives the first pose exactly.
#[derive(Clone, Copy, Debug, Default)]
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
    /// The most [effort](crate::geometry::effort) that a search for a better pose may take, if there is a limit.
    pub effort: Option<u32>,
}

impl Controls {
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
#[derive(Clone, Copy, Debug)]
pub struct HeldHeight {
    /// The turn, without the drag's spin.
    pub rotation: DQuat,
    /// The height of the plane that the aim slides on, which stays as the prop is raised.
    pub plane: f64,
    /// From the aim's point on that plane to the pivot.
    pub offset: DVec3,
}
