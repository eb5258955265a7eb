//! Finding the props that float, are sunk or overlap.

use super::verdict::Census;
use crate::geometry::{Solid, SolidKind};
use crate::model::{Prop, Settings, Target, Targets};
use crate::query::Grab;
use crate::scene::{Level, PropSet};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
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
    ids: Vec<Id>,
    subjects: Vec<Subject>,
    settings: Settings,
    tolerance: f64,
    checked: AtomicUsize,
}

/// A prop with only its own meshes, named by its place in the list.
pub(super) struct Subject {
    pub prop: Prop<usize>,
    pub solids: Vec<Solid<usize>>,
    /// The covered colliders that move with it, whichever prop's they are.
    pub colliders: Vec<usize>,
}

impl<Id: Copy + Send + Sync> Audit<Id> {
    /// Faults of `tolerance` metres or less are not listed, and neither are overlaps under 1 mm.
    pub fn new(props: Vec<Prop<Id>>, settings: &Settings, tolerance: f64) -> Self {
        let subject = |(index, prop): (usize, Prop<Id>)| {
            let (id, prop) = (prop.id(), prop.renamed(index));
            (id, Subject { solids: prop.solids().collect(), prop, colliders: Vec::new() })
        };
        let (ids, subjects) = props.into_iter().enumerate().map(subject).unzip();
        // The caller chose the solids.
        let settings = Settings { targets: Targets::Both, ..*settings };
        Self { ids, subjects, settings, tolerance, checked: AtomicUsize::new(0) }
    }

    /// The same for a whole level, with the solids and the sockets that the solver sees there.
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, settings: &Settings, tolerance: f64) -> Self
    where
        Id: Eq + std::hash::Hash,
    {
        let mut audit = Self { settings: *settings, ..Self::new(Vec::new(), settings, tolerance) };
        let mut numbers: FxHashMap<Id, usize> = FxHashMap::default();
        for (id, prop) in level.props().into_iter().filter_map(|id| Some((id, level.prop(id)?))) {
            let index = audit.ids.len();
            let mut subject = Subject { prop: prop.renamed(index), solids: Vec::new(), colliders: Vec::new() };
            for member in level.members(id) {
                level.visit_part(member, &mut |solid| {
                    let next = usize::MAX - numbers.len();
                    let number =
                        (solid.kind() == SolidKind::CoveredCollider).then(|| *numbers.entry(member).or_insert(next));
                    subject.colliders.extend(number);
                    if solid.prop() == id {
                        subject.solids.push(solid.recast(index, number.unwrap_or(index), &DAffine3::IDENTITY));
                    }
                });
            }
            // A body whose meshes are props of their own is only something to rest on.
            let is_shape = |solid: &&Solid<usize>| solid.kind() != SolidKind::CoveredCollider;
            let shapeless = !subject.solids.iter().any(|solid| is_shape(&solid));
            subject.prop.profile.audit = if shapeless { Some(false) } else { subject.prop.profile.audit };
            let own =
                subject.solids.iter().filter(|solid| (shapeless || is_shape(solid)) && !solid.bounds().is_empty());
            subject.prop.roots[0].meshes = own.map(|solid| (solid.mesh().clone(), *solid.transform())).collect();
            audit.ids.push(id);
            audit.subjects.push(subject);
        }
        audit
    }

    /// How many props [`run`](Self::run) has checked, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.checked.load(Ordering::Relaxed).min(self.ids.len()), self.ids.len())
    }

    /// The findings, in the props' order. It uses every core.
    pub fn run(&self) -> Vec<Finding<Id>> {
        let (subjects, settings, tolerance) = (&self.subjects[..], &self.settings, self.tolerance);
        self.checked.store(0, Ordering::Relaxed);
        let grabs = &in_parallel(subjects.len(), |index| {
            subjects[index].solids.iter().for_each(|solid| solid.mesh().build_tree());
            Grab::standing(subjects[index].prop.clone())
        });
        let mut level = PropSet::default();
        subjects.iter().for_each(|subject| level.insert_with(subject.solids.clone(), subject.prop.clone()));
        let census =
            |targets| Census { subjects, grabs, level: &level, settings: Settings { targets, ..*settings }, tolerance };
        let verdicts = in_parallel(subjects.len(), |index| {
            self.checked.fetch_add(1, Ordering::Relaxed);
            let findings = census(Targets::Both).verdict(index);
            // What was placed on meshes alone, or on colliders alone, is right by those.
            let excused = || settings.targets != Targets::Both && census(settings.targets).verdict(index).is_empty();
            if findings.is_empty() || excused() { Vec::new() } else { findings }
        });

        let id = |index: usize| self.ids[index];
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

/// `work` for each index below `count`, in order. The threads end with it, because a hot reload
/// unloads their code. With none to be had, as on the web, it is done on this one.
fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let all = |pool: &rayon::ThreadPool| pool.install(|| (0..count).into_par_iter().map(&work).collect());
    let pooled = rayon::ThreadPoolBuilder::new().build_scoped(|thread| thread.run(), all);
    pooled.unwrap_or_else(|_| (0..count).map(&work).collect())
}
