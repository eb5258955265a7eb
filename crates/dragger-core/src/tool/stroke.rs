use super::{Action, Frame, Label};
use crate::model::Placement;
use crate::scene::{Level, Plan, Step};
use glam::{DVec2, DVec3};

/// What the left button does. A host calls it at each press.
pub trait Tool<Id>: Send + Sync {
    /// Accepts the press by returning a stroke, which lasts until the release.
    fn begin(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Box<dyn Stroke<Id>>>;
}

/// One gesture. It changes nothing: the host shows its preview, and carries out its plans or drops it.
pub trait Stroke<Id>: Send + Sync {
    /// Follows the pointer, the camera and the settings.
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>);

    /// What to show since the latest update.
    fn preview(&self) -> &Preview<Id>;

    /// What confirming would do now.
    fn plan(&self) -> Plan<Id>;

    /// Acts on one of the preview's actions. The host carries out at once the plan that this
    /// returns, and the stroke goes on.
    fn act(&mut self, _action: Action, _frame: &Frame<Id>, _level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        None
    }

    /// Hears of each step of such a plan that the host took, with the props that it added, if they are there yet.
    fn took(&mut self, _step: &Step<Id>, _added: Vec<Id>) {}

    /// Spins what is in hand by some degrees.
    fn spin(&mut self, _degrees: f64) {}
}

/// What a stroke wants shown. It is data, which every host draws alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview<Id> {
    /// Where the prop in hand is, and why.
    pub placement: Option<Placement<Id>>,
    /// The boxes of what would be added, ordered as [`Bounds::corners`](crate::Bounds::corners) are.
    pub outlines: Vec<[DVec3; 8]>,
    /// The parts of the readout.
    pub labels: Vec<Label<Id>>,
    /// The actions that the stroke takes, which the hints list.
    pub actions: &'static [Action],
    /// From the cursor to the pixel that the aim passes through.
    pub aim_offset: DVec2,
}

impl<Id> Default for Preview<Id> {
    fn default() -> Self {
        Self { placement: None, outlines: Vec::new(), labels: Vec::new(), actions: &[], aim_offset: DVec2::ZERO }
    }
}
