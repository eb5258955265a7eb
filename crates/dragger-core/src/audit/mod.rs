//! Finding the props that float, are sunk or overlap.

mod verdict;

use crate::geometry::{Bounds, Solid};
use crate::grab::Grab;
use crate::placement::Target;
use crate::prop::Prop;
use crate::settings::{RestOn, Settings};
use crate::solid_set::SolidSet;
use glam::DVec3;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What is wrong with a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It touches nothing.
    Floating,
    /// It is inside what it stands on.
    Sunk,
    /// It is inside something beside it.
    Overlapping,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One prop's fault.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding<Id> {
    /// The prop.
    pub prop: Id,
    /// What is wrong.
    pub fault: Fault,
    /// What it is over or inside of. `None` if it floats over nothing.
    pub other: Option<Target<Id>>,
    /// The move that puts it right. Its length is the fault's size, and it is zero over nothing.
    pub fix: DVec3,
}

/// A check of every prop of a level against the others. It owns what it needs, so it can run on
/// another thread.
///
/// Each prop is one root. One that is `locked`, or whose profile turns `audit` off, is never listed,
/// but others rest on it.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Audit, Fault, Mesh, Prop, Settings};
///
/// let place = DAffine3::from_translation(DVec3::Y * 0.75);
/// let hovering = Prop::new("crate", place).with_mesh(Mesh::cuboid(DVec3::ONE).into(), place);
/// let findings = Audit::new(vec![hovering], &Settings::default(), 0.001).run();
/// assert_eq!((findings[0].fault, findings[0].fix.y), (Fault::Floating, -0.25));
/// ```
pub struct Audit<Id> {
    props: Vec<Prop<Id>>,
    settings: Settings,
    tolerance: f64,
    checked: AtomicUsize,
}

/// What the verdicts are worked out from. Solids name their props by place in the list.
struct Level<'a> {
    grabs: Vec<Grab<usize>>,
    solids: SolidSet<usize>,
    settings: &'a Settings,
    tolerance: f64,
}

impl Level<'_> {
    fn bounds(&self, prop: usize) -> Bounds {
        self.grabs[prop].body.aligned.moved(self.grabs[prop].body.pivot)
    }
}

impl<Id: Copy + Send + Sync> Audit<Id> {
    /// Faults of `tolerance` metres or less are not listed, and neither are overlaps under 1 mm.
    pub fn new(props: Vec<Prop<Id>>, settings: &Settings, tolerance: f64) -> Self {
        Self { props, settings: *settings, tolerance, checked: AtomicUsize::new(0) }
    }

    /// How many props [`run`](Self::run) has checked, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.checked.load(Ordering::Relaxed).min(self.props.len()), self.props.len())
    }

    /// The findings, in the props' order. It uses every core.
    pub fn run(&self) -> Vec<Finding<Id>> {
        let mut level = Level {
            grabs: Vec::new(),
            solids: SolidSet::default(),
            settings: &self.settings,
            tolerance: self.tolerance,
        };
        level.grabs = in_parallel(self.props.len(), &AtomicUsize::new(0), |index| {
            self.props[index].roots.iter().flat_map(|root| &root.meshes).for_each(|(mesh, _)| mesh.build_tree());
            Grab::standing(self.props[index].renamed(index))
        });
        for (index, prop) in self.props.iter().enumerate().filter(|(_, prop)| prop.profile.collidable != Some(false)) {
            let kit = prop.profile.rest_on == Some(RestOn::Grid);
            for (mesh, place) in prop.roots.iter().flat_map(|root| &root.meshes) {
                level.solids.insert(Solid::new(index, mesh.clone(), *place).with_kit(kit));
            }
        }
        let verdicts = in_parallel(self.props.len(), &self.checked, |index| level.verdict(index));

        let id = |index: usize| self.props[index].roots[0].id;
        let named = |finding: &Finding<usize>| {
            let other = finding.other.map(|other| match other {
                Target::Prop(other) => Target::Prop(id(other)),
                Target::Ground => Target::Ground,
            });
            Finding { prop: id(finding.prop), fault: finding.fault, other, fix: finding.fix }
        };
        // Raising a sunk prop may free its neighbour, so that overlap waits for the next audit.
        let is_sunk = |prop: usize| verdicts[prop].iter().any(|finding| finding.fault == Fault::Sunk);
        let waits = |finding: &Finding<usize>| {
            finding.fault == Fault::Overlapping && matches!(finding.other, Some(Target::Prop(other)) if is_sunk(other))
        };
        verdicts.iter().filter_map(|findings| findings.iter().find(|finding| !waits(finding))).map(named).collect()
    }
}

/// `work` for each index below `count`, in order. `next` counts those that were begun.
fn in_parallel<T: Send>(count: usize, next: &AtomicUsize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    const BATCH: usize = 16;
    next.store(0, Ordering::Relaxed);
    let worker = || {
        let starts =
            std::iter::repeat_with(|| next.fetch_add(BATCH, Ordering::Relaxed)).take_while(|&start| start < count);
        starts
            .flat_map(|start| start..count.min(start + BATCH))
            .map(|index| (index, work(index)))
            .collect::<Vec<(usize, T)>>()
    };
    let mut results = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let helpers: Vec<_> =
            (1..cores).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, worker).ok()).collect();
        let own = worker();
        let joined = helpers
            .into_iter()
            .flat_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.into_iter().chain(joined).collect::<Vec<(usize, T)>>()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
