use super::bonds::{Bond, Bonds, Survey, Tie};
use super::subject::{Subject, by_shape};
use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use crate::model::{Settings, Target};
use crate::query::World;
use crate::query::fall::Sweep;
use crate::scene::{Level, Scene};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// What holds what in a level. A question looks only at the props that it is about and at their
/// neighbours, and the answers are kept, so make a new one when the level changes.
///
/// One prop holds another that stands on it, leans on it, hangs from it or is joined to it. *Ground*
/// needs no holding: terrain, locked props, those with `audit` off, and the level's lowest floors.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Mesh, Prop, PropSet, Settings, Supports, Target};
///
/// let (table, cup, mut level) = (0, 1, PropSet::default());
/// for (id, size, height) in [(table, 1.0, 0.5), (cup, 0.2, 1.1)] {
///     let place = DAffine3::from_translation(DVec3::Y * height);
///     level.insert(Prop::new(id, place).with_mesh(Mesh::cuboid(DVec3::splat(size)).into(), place));
/// }
/// let supports = Supports::new(&level, &Settings::default());
/// assert_eq!(supports.holders(cup), [Target::Prop(table)]);
/// assert_eq!(supports.carried(&[table]), Some(vec![cup]));
/// assert!(supports.is_grounded(cup));
/// ```
pub struct Supports<'a, L: Level + ?Sized, G = fn(<L as Scene>::Id) -> bool> {
    pub(crate) level: &'a L,
    pub(crate) settings: Settings,
    pub(crate) tolerance: f64,
    fixed: G,
    subjects: Shared<L::Id, Subject<L::Id>>,
    bonds: Shared<L::Id, Bonds<L::Id>>,
    floors: Memo<L::Id, bool>,
}

type Shared<Id, T> = Memo<Id, Option<Arc<T>>>;

/// Answers that threads share. None waits while another works one out.
struct Memo<Id, T>(Mutex<FxHashMap<Id, T>>);

impl<Id: Copy + Eq + std::hash::Hash, T: Clone> Memo<Id, T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, id: Id, work_out: impl FnOnce() -> T) -> T {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&id).cloned();
        known.unwrap_or_else(|| {
            let answer = work_out();
            lock().insert(id, answer.clone());
            answer
        })
    }
}

impl<'a, L: Level + ?Sized> Supports<'a, L> {
    /// The settings say what is solid and where the ground plane is.
    pub fn new(level: &'a L, settings: &Settings) -> Self {
        let (subjects, bonds, floors) = (Memo::new(), Memo::new(), Memo::new());
        Self { level, settings: by_shape(settings), tolerance: CONTACT, fixed: |_| false, subjects, bonds, floors }
    }
}

impl<'a, L: Level + ?Sized, G: Fn(L::Id) -> bool> Supports<'a, L, G> {
    /// The same, with more that is ground: in a game, all that was not built.
    pub fn with_ground<New: Fn(L::Id) -> bool>(self, is_ground: New) -> Supports<'a, L, New> {
        let Self { level, settings, tolerance, subjects, bonds, floors, .. } = self;
        Supports { level, settings, tolerance, fixed: is_ground, subjects, bonds, floors }
    }

    pub(crate) fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// What holds a prop, the lowest first. One that is off balance has holders, and does not [stand](Self::stands).
    pub fn holders(&self, prop: L::Id) -> Vec<Target<L::Id>> {
        let bonds = self.bonds(prop);
        bonds.iter().flat_map(|bonds| &bonds.list).filter(|bond| bond.holds()).map(|bond| bond.other).collect()
    }

    /// The props that this is a holder of.
    pub fn load(&self, prop: L::Id) -> Vec<L::Id> {
        self.neighbours(prop).into_iter().filter(|&other| self.rests_on(other, prop)).collect()
    }

    /// Whether it is ground, or is balanced on what holds it, whether or not that stands too.
    pub fn stands(&self, prop: L::Id) -> bool {
        self.is_fixed(prop) || self.bonds(prop).is_some_and(|bonds| bonds.stands(|_| true)) || self.is_floor(prop)
    }

    /// Whether a chain of props that stand joins it to the ground.
    pub fn is_grounded(&self, prop: L::Id) -> bool {
        self.reaches(prop, |prop| self.stands(prop), |prop| self.is_ground(prop))
    }

    /// Whether it needs no holding.
    pub fn is_ground(&self, prop: L::Id) -> bool {
        self.is_fixed(prop) || self.is_floor(prop)
    }

    /// Whether it is a slab that is laid beside another of its size, or is as wide as a room.
    pub fn is_flooring(&self, prop: L::Id) -> bool {
        const ROOM: f64 = 8.0;
        self.slab(prop).is_some_and(|own| own.size().x.min(own.size().z) >= ROOM) || !self.floor_beside(prop).is_empty()
    }

    /// The slabs of about a slab's size and height that it touches.
    pub fn floor_beside(&self, prop: L::Id) -> Vec<L::Id> {
        let Some(own) = self.slab(prop) else { return Vec::new() };
        let is_its_fellow = |other: Bounds| {
            (other.centre().y - own.centre().y).abs() < 0.5 * own.size().y + CONTACT
                && (other.size().length() / own.size().length()).log2().abs() <= 1.1
        };
        self.neighbours(prop).into_iter().filter(|&other| self.slab(other).is_some_and(is_its_fellow)).collect()
    }

    fn slab(&self, prop: L::Id) -> Option<Bounds> {
        self.subject(prop).filter(|subject| subject.is_slab()).map(|subject| subject.grab.bounds())
    }

    /// Whether a chain of holders that are all `open` leads to the plane, or to a prop that is an `anchor`.
    pub(super) fn reaches(&self, from: L::Id, open: impl Fn(L::Id) -> bool, anchor: impl Fn(L::Id) -> bool) -> bool {
        let (mut stack, mut seen) = (vec![from], FxHashSet::default());
        while let Some(prop) = stack.pop() {
            if !seen.insert(prop) || !open(prop) {
                continue;
            }
            let holders = if anchor(prop) { return true } else { self.holders(prop) };
            for holder in holders.into_iter().rev() {
                let Target::Prop(holder) = holder else { return true };
                stack.push(holder);
            }
        }
        false
    }

    pub(super) fn rests_on(&self, upper: L::Id, lower: L::Id) -> bool {
        !self.is_fixed(upper)
            && !self.underlies(upper, lower)
            && self.holders(upper).contains(&Target::Prop(lower))
            && !self.is_floor(upper)
    }

    /// Whether one prop is far larger than another and reaches as low, so that the other cannot hold it.
    /// That saves asking a floor about all that is on it.
    pub(super) fn underlies(&self, large: L::Id, small: L::Id) -> bool {
        let bounds = |prop: L::Id| self.subject(prop).map(|subject| subject.grab.bounds());
        bounds(large).zip(bounds(small)).is_some_and(|(large, small)| {
            large.size().length() >= 4.0 * small.size().length() && large.min.y <= small.min.y + self.tolerance
        })
    }

    /// The props whose boxes are near enough for them to touch it.
    pub(crate) fn neighbours(&self, prop: L::Id) -> Vec<L::Id> {
        let region =
            self.subject(prop).map_or(Bounds::EMPTY, |subject| subject.grab.bounds().grown(2.0 * self.tolerance));
        let (mut near, mut seen) = (Vec::new(), FxHashSet::default());
        self.level
            .visit_props(&region, &mut |other| near.extend((other != prop && seen.insert(other)).then_some(other)));
        near
    }

    pub(crate) fn subject(&self, prop: L::Id) -> Option<Arc<Subject<L::Id>>> {
        self.subjects.get(prop, || Subject::of(self.level, prop).map(Arc::new))
    }

    pub(crate) fn bonds(&self, prop: L::Id) -> Option<Arc<Bonds<L::Id>>> {
        self.bonds.get(prop, || {
            let subject = self.subject(prop).filter(|subject| !subject.grab.prop.roots[0].meshes.is_empty())?;
            let others = subject.others(self.level);
            let world = World::new(&others, &self.settings, &subject.grab.prop);
            let ask = |other: L::Id, question: &dyn Fn(&Subject<L::Id>) -> bool| {
                self.subject(other).is_some_and(|other| question(&other))
            };
            Some(Arc::new(
                Survey { subject: &subject, world: &world, scene: &others, tolerance: self.tolerance, ask: &ask }
                    .bonds(),
            ))
        })
    }

    pub(crate) fn is_fixed(&self, prop: L::Id) -> bool {
        (self.fixed)(prop) || self.subject(prop).is_none_or(|subject| subject.is_fixed())
    }

    /// A slab with nothing real beneath it, which has something smaller on it or is laid beside another.
    pub(crate) fn is_floor(&self, prop: L::Id) -> bool {
        let Some(subject) = self.subject(prop).filter(|subject| subject.is_slab()) else { return false };
        self.floors.get(prop, || {
            let (own, others) = (subject.grab.bounds(), subject.others(self.level));
            let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
            let shows_it = |other: &Subject<L::Id>| {
                let theirs = other.grab.bounds();
                let is_on_it = theirs.min.y >= own.min.y && area(theirs) < area(own);
                is_on_it
                    || (other.is_slab()
                        && (theirs.max.y - own.max.y).abs() <= own.size().y + CONTACT
                        && !other.is_twin_of(&subject))
            };
            let is_used = || {
                self.neighbours(prop).into_iter().filter_map(|other| self.subject(other)).any(|other| shows_it(&other))
            };
            let world = World::new(&others, &self.settings, &subject.grab.prop);
            let faller = Sweep::new(&subject.grab, &world);
            // What pokes through a floor is not beneath it.
            let is_beneath = |solid: &crate::geometry::Solid<L::Id>| {
                solid.is_terrain()
                    || (solid.bounds().max.y < own.max.y - CONTACT
                        && solid.bounds().min.y < own.min.y - CONTACT
                        && area(solid.bounds()) >= 0.25 * area(own))
            };
            is_used() && faller.landing(own.size().y, is_beneath).is_none() && faller.unearthed().is_none()
        })
    }
}

impl<Id: Copy> Bond<Id> {
    /// Whether the two are one structure, so that either being grounded grounds the other.
    pub(crate) fn is_rigid(&self) -> bool {
        self.overlaps() || self.tie == Tie::Joined
    }
}
