//! A copy of a level's shapes, for work on another thread.

use super::Finding;
use super::buildings::of_buildings;
use super::parts::{Forest, Part};
use crate::geometry::{Bounds, Hit, Ray, Solid, SolidKind};
use crate::level::{Draft, Identity, KnownBonds, Level, Prop, PropSet, Scene, Socket};
use crate::support::subject::own_shape;
use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Props are named by their places in the list, and covered colliders by numbers from the other end.
#[derive(Default)]
pub struct Snapshot {
    entries: Vec<Entry>,
    /// The members of scatter that are as they were laid.
    pub scattered: FxHashSet<u32>,
    /// Its tree is built by the thread that first needs it.
    set: OnceLock<PropSet<u32>>,
}

struct Entry {
    prop: Prop<u32>,
    solids: Vec<Solid<u32>>,
    /// The other props and the colliders that move with it.
    riders: Vec<u32>,
}

impl Snapshot {
    pub fn of_props<Id: Copy>(props: Vec<Prop<Id>>) -> Self {
        let entry = |(prop, number): (Prop<Id>, u32)| {
            let prop = prop.renamed(number);
            let prop = Prop {
                roots: vec![crate::level::Root {
                    meshes: prop.roots.iter().flat_map(|root| root.meshes.clone()).collect(),
                    ..prop.roots[0].clone()
                }],
                ..prop
            };
            Entry { solids: prop.solids().collect(), prop, riders: Vec::new() }
        };
        Self { entries: props.into_iter().zip(0..).map(entry).collect(), ..Self::default() }
    }

    /// The copy, and the level's id for each of its props. It has no packed members, which make room for others.
    pub fn of<L: Level + ?Sized>(level: &L) -> (Self, Vec<L::Id>) {
        let mut copying = Copying::new(level);
        copying.copy(level, usize::MAX);
        let (Part { level, ids }, _) = copying.finish();
        (level, ids)
    }

    pub fn add<Id: Copy>(&mut self, prop: Prop<Id>) {
        let prop = prop.renamed(self.entries.len() as u32);
        self.entries.push(Entry { solids: prop.solids().collect(), prop, riders: Vec::new() });
    }

    /// Adds a prop of another, as something that is never listed.
    pub fn add_fixed(&mut self, other: &Self, prop: usize) {
        let (Entry { prop, solids, .. }, number) = (&other.entries[prop], self.entries.len() as u32);
        let mut prop = prop.clone().renamed(number);
        prop.profile.audit = Some(false);
        let solids = solids.iter().map(|solid| solid.recast(number, number, &DAffine3::IDENTITY)).collect();
        self.entries.push(Entry { prop, solids, riders: Vec::new() });
    }

    pub fn bounds_of(&self, prop: usize) -> Bounds {
        self.solids(prop).iter().fold(Bounds::EMPTY, |all, solid| all.union(&solid.bounds()))
    }

    pub fn solids(&self, prop: usize) -> &[Solid<u32>] {
        &self.entries[prop].solids
    }

    fn set(&self) -> &PropSet<u32> {
        self.set.get_or_init(|| {
            let mut set = PropSet::default();
            self.entries.iter().for_each(|entry| set.insert_with(entry.solids.clone(), entry.prop.clone()));
            set
        })
    }
}

/// A snapshot in the making, so that a host can take it over several frames.
pub struct Copying<Id> {
    waiting: std::vec::IntoIter<Id>,
    snapshot: Snapshot,
    ids: Vec<Id>,
    colliders: FxHashMap<Id, u32>,
    /// Each prop's place, and a prop that is beneath its node.
    beneath: Vec<(usize, Id)>,
    /// These need no copying.
    forest: Forest<Id>,
    pub(super) of_buildings: Vec<Finding<Id>>,
}

impl<Id: Identity> Copying<Id> {
    /// The level must stay as it is until all is copied.
    pub fn new<L: Level<Id = Id> + ?Sized>(level: &L) -> Self {
        let (snapshot, ids, colliders, beneath) = Default::default();
        let (mut props, mut cells) = (level.props(), BTreeSet::new());
        if let Some(all) = level.cells() {
            props.retain(|&id| all.member(id).map(|member| cells.insert(member.cell.number)).is_none());
        }
        let forest = Forest(cells.into_iter().filter_map(|number| level.cells()?.shared(number)).collect());
        Self {
            waiting: props.into_iter(),
            snapshot,
            ids,
            colliders,
            beneath,
            forest,
            of_buildings: of_buildings(level),
        }
    }

    /// Copies some more props, and says how many are left.
    pub fn copy<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, count: usize) -> usize {
        let Self { waiting, snapshot, ids, colliders, beneath, .. } = self;
        for id in waiting.take(count) {
            let (number, mut solids, mut riders) = (ids.len() as u32, Vec::new(), Vec::new());
            let copy = |solid: &Solid<Id>| {
                let next = u32::MAX - colliders.len() as u32;
                let part = (solid.kind() == SolidKind::CoveredCollider)
                    .then(|| *colliders.entry(solid.part()).or_insert(next));
                riders.extend(part);
                match solid.prop() == id {
                    true => solids.push(solid.recast(number, part.unwrap_or(number), &DAffine3::IDENTITY)),
                    false => beneath.extend(part.is_none().then(|| (number as usize, solid.prop()))),
                }
            };
            if let Some(prop) = own_shape(level, id, copy) {
                snapshot.entries.push(Entry { prop: prop.renamed(number), solids, riders });
                ids.push(id);
                let is_as_laid = || level.layout_member(id).is_some_and(|member| !member.is_edited);
                snapshot.scattered.extend((Draft::new(level).is_scattered(id) && is_as_laid()).then_some(number));
            }
        }
        waiting.len()
    }

    pub(super) fn finish(self) -> (Part<Id>, Forest<Id>) {
        let Self { mut snapshot, ids, mut beneath, forest, .. } = self;
        beneath.dedup();
        let numbers: FxHashMap<Id, u32> = ids.iter().copied().zip(0..).filter(|_| !beneath.is_empty()).collect();
        for (parent, child) in beneath {
            snapshot.entries[parent].riders.extend(numbers.get(&child));
        }
        (Part { level: snapshot, ids }, forest)
    }
}

impl Scene for Snapshot {
    type Id = u32;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<u32>) -> bool) -> Option<Hit<'_, u32>> {
        self.set().cast_ray(ray, reach, accept)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.set().visit_solids(region, visit);
    }

    fn visit_sockets<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(Socket<'a, u32>)) {
        self.set().visit_sockets(region, visit);
    }
}

impl Level for Snapshot {
    fn props(&self) -> Vec<u32> {
        (0..self.entries.len() as u32).collect()
    }

    fn prop(&self, id: u32) -> Option<Prop<u32>> {
        self.entries.get(id as usize).map(|entry| entry.prop.clone())
    }

    fn members(&self, id: u32) -> Vec<u32> {
        let riders = self.entries.get(id as usize).into_iter().flat_map(|entry| &entry.riders);
        std::iter::once(id).chain(riders.copied()).collect()
    }

    fn visit_part<'a>(&'a self, part: u32, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.set().visit_part(part, visit);
    }

    fn known_bonds(&self) -> Option<&KnownBonds<u32>> {
        self.set().known_bonds()
    }

    fn spare_id(&self, index: u32) -> u32 {
        self.entries.len() as u32 + index
    }
}
