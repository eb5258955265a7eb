//! Finding the props that float, are sunk or overlap.

use super::Finding;
use super::inquiry::Inquiry;
use super::parts::{Forest, Part};
use super::snapshot::{Copying, Snapshot};
use crate::level::{Identity, Level, Placement, Plan, Pose, Prop, Settings, Step, Target, Targets};

const FIX: &str = "Fix Placement";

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
    /// The props that are not packed, and then the packed ones that are near those.
    ids: Vec<Id>,
    unpacked: usize,
    inquiry: Inquiry,
    forest: Forest<Id>,
    of_buildings: Vec<Finding<Id>>,
}

impl<Id: Identity + Send + Sync> Audit<Id> {
    /// Faults of `tolerance` metres or less are not listed, and neither are overlaps under 1 mm.
    pub fn new(props: Vec<Prop<Id>>, settings: &Settings, tolerance: f64) -> Self {
        // The caller chose the solids.
        let (ids, settings): (Vec<Id>, Settings) =
            (props.iter().map(Prop::id).collect(), Settings { targets: Targets::Both, ..*settings });
        let inquiry = Inquiry::new(Snapshot::of_props(props), settings, tolerance);
        Self { unpacked: ids.len(), ids, inquiry, forest: Forest(Vec::new()), of_buildings: Vec::new() }
    }

    /// The same for a whole level, with the solids and the sockets that the solver sees there.
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, settings: &Settings, tolerance: f64) -> Self {
        let mut copying = Copying::new(level);
        copying.copy(level, usize::MAX);
        copying.into_audit(settings, tolerance)
    }

    /// How many props [`run`](Self::run) has checked, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        let all = self.unpacked + self.forest.size();
        (self.inquiry.checked().min(all), all)
    }

    /// The findings, in the props' order, and then those about whole rooms and buildings. It uses every core.
    pub fn run(&self) -> Vec<Finding<Id>> {
        self.inquiry.start_counting();
        let faults = self
            .in_parts(|_| true, |inquiry, ids| inquiry.run().into_iter().map(|finding| named(finding, ids)).collect());
        [faults, self.of_buildings.clone()].concat()
    }

    /// Mends the errors of the props that `wanted` admits, each with what stands on it. A prop goes no further
    /// than its own size unless it simply falls, a kit piece stays on its grid, and no move makes a new fault.
    pub fn fix(&self, wanted: impl Fn(Id) -> bool + Sync) -> Plan<Id> {
        let fix = |inquiry: &Inquiry, ids: &[Id]| moves(&inquiry.fix(&|prop| wanted(ids[prop as usize])), ids);
        Plan::new(FIX, self.in_parts(&wanted, fix))
    }

    /// Mends one prop's fault, be it an error or a note, however far that takes it.
    pub fn fix_one(&self, prop: Id) -> Plan<Id> {
        let fix = |inquiry: &Inquiry, ids: &[Id]| {
            let place = ids.iter().position(|id| *id == prop);
            place.map_or(Vec::new(), |place| moves(&inquiry.fix_one(place as u32), ids))
        };
        Plan::new(FIX, self.in_parts(|id| id == prop, fix))
    }

    /// What `work` gives for the props that are not packed, and for each part that has a `wanted` member.
    fn in_parts<T>(&self, wanted: impl Fn(Id) -> bool, work: impl Fn(&Inquiry, &[Id]) -> Vec<T>) -> Vec<T> {
        let mut all = work(&self.inquiry, &self.ids);
        for cells in self.forest.divide() {
            if cells.iter().flat_map(|cell| cell.members()).any(|member| wanted(member.id)) {
                let Part { level, ids } = self.forest.part(cells, &self.inquiry.level, &self.ids, self.unpacked);
                all.extend(work(&self.inquiry.sequel(level), &ids));
            }
        }
        all
    }
}

fn named<Id: Copy>(finding: Finding<u32>, ids: &[Id]) -> Finding<Id> {
    let Finding { prop, fault, other, fix, severity, reason, fixable } = finding;
    let target =
        |other| if let Target::Prop(other) = other { Target::Prop(ids[other as usize]) } else { Target::Ground };
    Finding { prop: ids[prop as usize], fault, other: other.map(target), fix, severity, reason, fixable }
}

fn moves<Id: Copy>(steps: &[Step<u32>], ids: &[Id]) -> Vec<Step<Id>> {
    let pose = |&Pose { id, position, turn, scale, stretch }: &Pose<u32>| Pose {
        id: ids[id as usize],
        position,
        turn,
        scale,
        stretch,
    };
    let step =
        |placement: &Placement<u32>| Step::Move(placement.with_poses(placement.poses.iter().map(pose).collect()));
    steps.iter().filter_map(Step::placement).map(step).collect()
}

impl<Id: Identity> Copying<Id> {
    /// An audit of what has been copied.
    pub fn into_audit(mut self, settings: &Settings, tolerance: f64) -> Audit<Id> {
        let of_buildings = std::mem::take(&mut self.of_buildings);
        let (mut nodes, forest) = self.finish();
        let unpacked = nodes.ids.len();
        forest.surround(&mut nodes);
        Audit {
            ids: nodes.ids,
            unpacked,
            inquiry: Inquiry::new(nodes.level, *settings, tolerance),
            forest,
            of_buildings,
        }
    }
}
