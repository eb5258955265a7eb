//! Finding the props that float, are sunk or overlap.

use super::Finding;
use super::inquiry::Inquiry;
use super::snapshot::{Copying, Snapshot};
use crate::level::{Level, Placement, Plan, Pose, Prop, Settings, Step, Target, Targets};

/// A check of every prop of a level against the others. It owns what it needs, so it can run on
/// another thread.
///
/// Each prop is one root. [Ground](crate::Supports::is_ground) never floats, and a prop that is `locked`, or whose
/// profile turns `audit` off, is never listed.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Audit, Fault, Mesh, Prop, Settings, Severity};
///
/// let place = DAffine3::from_translation(DVec3::Y * 0.75);
/// let hovering = Prop::new("crate", place).with_mesh(Mesh::cuboid(DVec3::ONE).into(), place);
/// let findings = Audit::new(vec![hovering], &Settings::default(), 0.001).run();
/// assert_eq!((findings[0].fault, findings[0].severity, findings[0].fix.y), (Fault::Floating, Severity::Error, -0.25));
/// ```
pub struct Audit<Id> {
    ids: Vec<Id>,
    inquiry: Inquiry,
}

impl<Id: Copy + Send + Sync> Audit<Id> {
    /// Faults of `tolerance` metres or less are not listed, and neither are overlaps under 1 mm.
    pub fn new(props: Vec<Prop<Id>>, settings: &Settings, tolerance: f64) -> Self {
        // The caller chose the solids.
        let (ids, settings) = (props.iter().map(Prop::id).collect(), Settings { targets: Targets::Both, ..*settings });
        Self { ids, inquiry: Inquiry::new(Snapshot::of_props(props), settings, tolerance) }
    }

    /// The same for a whole level, with the solids and the sockets that the solver sees there.
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, settings: &Settings, tolerance: f64) -> Self
    where
        Id: Eq + std::hash::Hash,
    {
        let (level, ids) = Snapshot::of(level);
        Self { ids, inquiry: Inquiry::new(level, *settings, tolerance) }
    }

    /// How many props [`run`](Self::run) has checked, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.inquiry.checked().min(self.ids.len()), self.ids.len())
    }

    /// The findings, in the props' order. It uses every core.
    pub fn run(&self) -> Vec<Finding<Id>> {
        let named = |finding: Finding<u32>| {
            let Finding { prop, fault, other, fix, severity, reason, fixable } = finding;
            let other =
                other.map(
                    |other| if let Target::Prop(other) = other { Target::Prop(self.id(other)) } else { Target::Ground },
                );
            Finding { prop: self.id(prop), fault, other, fix, severity, reason, fixable }
        };
        self.inquiry.run().into_iter().map(named).collect()
    }

    /// Mends the errors of the props that `wanted` admits, each with what stands on it. A prop goes no further
    /// than its own size unless it simply falls, a kit piece stays on its grid, and no move makes a new fault.
    pub fn fix(&self, wanted: impl Fn(Id) -> bool + Sync) -> Plan<Id> {
        self.renamed(self.inquiry.fix(&|prop| wanted(self.id(prop))))
    }

    /// Mends one prop's fault, be it an error or a note, however far that takes it.
    pub fn fix_one(&self, prop: Id) -> Plan<Id>
    where
        Id: PartialEq,
    {
        let place = self.ids.iter().position(|id| *id == prop);
        self.renamed(place.map_or(Vec::new(), |place| self.inquiry.fix_one(place as u32)))
    }

    fn id(&self, number: u32) -> Id {
        self.ids[number as usize]
    }

    fn renamed(&self, moves: Vec<Step<u32>>) -> Plan<Id> {
        let step = |placement: &Placement<u32>| {
            let pose = |&Pose { id, position, turn, scale, stretch }: &Pose<u32>| Pose {
                id: self.id(id),
                position,
                turn,
                scale,
                stretch,
            };
            Step::Move(placement.with_poses(placement.poses.iter().map(pose).collect()))
        };
        Plan::new("Fix Placement", moves.iter().filter_map(Step::placement).map(step))
    }
}

impl<Id: Copy + Eq + std::hash::Hash> Copying<Id> {
    /// An audit of what has been copied.
    pub fn into_audit(self, settings: &Settings, tolerance: f64) -> Audit<Id> {
        let (level, ids) = self.finish();
        Audit { ids, inquiry: Inquiry::new(level, *settings, tolerance) }
    }
}
