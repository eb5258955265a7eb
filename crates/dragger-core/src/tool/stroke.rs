use super::{Action, Frame, Label};
use crate::level::{Level, Pick, Placement, Plan, Pose, Step};
use glam::{DVec2, DVec3};

/// What the left button does. A host calls it at each press.
pub trait Tool<Id>: Send + Sync {
    /// Accepts the press by returning a stroke, which lasts until the release.
    fn begin(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Box<dyn Stroke<Id>>>;

    /// Whether its strokes begin before any press, and [wait](Phase::Waiting) for one under the pointer.
    fn hovers(&self) -> bool {
        false
    }
}

/// One gesture. It changes nothing: the host shows its preview, and carries out its plans or drops it.
pub trait Stroke<Id>: Send + Sync {
    /// Follows the pointer, the camera and the settings.
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>);

    /// Adds to the preview what is only drawn. A host calls it once in a frame, however many updates that has had.
    fn before_drawing(&mut self, _frame: &Frame<Id>, _level: &dyn Level<Id = Id>) {}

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

    /// Goes on with other prefabs, as it is, and says whether it can.
    fn choose(&mut self, _picks: &[Pick], _level: &dyn Level<Id = Id>) -> bool {
        false
    }

    /// Spins what is in hand by some degrees.
    fn spin(&mut self, _degrees: f64) {}

    /// Hears of each press of the left button, the one that began it included.
    fn press(&mut self, _frame: &Frame<Id>, _level: &dyn Level<Id = Id>) {}

    /// Hears of each release. It is then confirmed, if its phase is still [`Held`](Phase::Held).
    fn release(&mut self, _frame: &Frame<Id>, _level: &dyn Level<Id = Id>) {}

    /// Hears that it has been confirmed or cancelled, and says whether it waits for another go.
    fn start_over(&mut self, _confirmed: bool) -> bool {
        false
    }
}

/// How far a stroke has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It follows the pointer, and nothing has begun.
    Waiting,
    /// It lasts until the button is released.
    #[default]
    Held,
    /// It goes on whatever the button does.
    Open,
    /// The same, and it wants an update in every frame.
    Playing,
    /// It wants to be confirmed.
    Done,
}

/// How much of a stroke's plan a host puts into the level while it goes on. It takes that back before each update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    /// None of it.
    Ghosts,
    /// All of it.
    Plan,
    /// And what layouts do about it.
    PlanAndLayouts,
}

/// What a ghost's colour says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// It will be there.
    Fine,
    /// It will be there, and will not stand.
    Unsteady,
    /// It will not be there.
    Refused,
}

/// A translucent likeness of a prefab, or else of the root that its pose names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ghost<Id> {
    /// The prefab's name.
    pub prefab: Option<String>,
    /// Where it is.
    pub pose: Pose<Id>,
    /// Its colour.
    pub tone: Tone,
}

impl<Id: Copy> Ghost<Id> {
    /// The likenesses of what a step moves or adds.
    pub fn of(step: &Step<Id>) -> impl Iterator<Item = Self> {
        let prefab = if let Step::Add { prefab, .. } = step { prefab.as_ref() } else { None };
        step.placement().into_iter().flat_map(move |placement| {
            let tone = placement
                .blocked
                .map(|_| Tone::Refused)
                .or(placement.flaw.map(|_| Tone::Unsteady))
                .unwrap_or(Tone::Fine);
            placement.poses.iter().map(move |&pose| Self { prefab: prefab.cloned(), pose, tone })
        })
    }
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
    /// It changes at each move that leaves a trace. A recording can pass over the other moves.
    #[doc(hidden)]
    pub memory: u64,
    /// Likenesses of what would be added or removed.
    pub ghosts: Vec<Ghost<Id>>,
    /// The boxes of what is left out.
    pub refused: Vec<[DVec3; 8]>,
    /// Lines in the world, each from a point to a point.
    pub lines: Vec<[DVec3; 2]>,
    /// What the mouse and the held keys do, each with its cap. The hints list these before all of the actions.
    pub gestures: &'static [[&'static str; 2]],
    /// How far it has come.
    pub phase: Phase,
    /// Lines that are shown with their lengths.
    pub measures: Vec<[DVec3; 2]>,
    /// Whether a number can be typed.
    pub takes_number: bool,
    /// Whether it goes by how far the pointer moves sideways, so that the pointer should not stop at an edge.
    pub is_endless: bool,
    /// Whether it is only working, and will confirm itself when it is done.
    pub is_working: bool,
    #[doc(hidden)]
    pub liveness: Liveness,
}

impl<Id> Default for Preview<Id> {
    fn default() -> Self {
        Self {
            placement: None,
            outlines: Vec::new(),
            labels: Vec::new(),
            actions: &[],
            aim_offset: DVec2::ZERO,
            memory: 0,
            ghosts: Vec::new(),
            refused: Vec::new(),
            lines: Vec::new(),
            gestures: &[],
            phase: Phase::Held,
            measures: Vec::new(),
            takes_number: false,
            is_endless: false,
            is_working: false,
            liveness: Liveness::Ghosts,
        }
    }
}

impl<Id: Copy> Preview<Id> {
    /// Shows a plan under a title, in place of the last.
    pub(super) fn show(&mut self, title: &'static str, plan: &Plan<Id>) {
        self.ghosts = plan.steps.iter().flat_map(Ghost::of).collect();
        self.refused = plan.skipped.iter().filter_map(|skipped| skipped.corners).collect();
        let count = (!plan.steps.is_empty()).then_some(Label::Amount("Props", plan.steps.len() as f64));
        self.labels = [Label::Text(title.into())].into_iter().chain(count).chain(Label::skipped_by(plan)).collect();
    }
}
