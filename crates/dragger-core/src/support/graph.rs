use super::Judge;
use super::fall::Sweep;
use super::judge::{GIVE, Judgement};
use super::subject::Subject;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid};
use crate::level::bonds::{Bond, Bonds, Hold, Tie};
use crate::level::{Level, Only, Scene, Settings, Target, Turned, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// What holds what in a level. A question looks only at the props that it is about and at their
/// neighbours. The level keeps the answers for props whose surroundings stay as they are, so a new one is cheap.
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
pub struct Supports<'a, L: Level + ?Sized> {
    pub(crate) level: &'a L,
    pub(crate) settings: Settings,
    pub(crate) tolerance: f64,
    /// With this, it is a lenient view of those supports.
    strict: Option<&'a Self>,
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
        Self { level, settings: *settings, tolerance: CONTACT, strict: None, subjects, bonds, floors }
    }

    pub(crate) fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The same level, where what physics has left hovering counts as being on what is beneath it.
    pub(crate) fn lenient(&self) -> Supports<'_, L> {
        Supports {
            tolerance: self.tolerance.max(GIVE),
            strict: Some(self),
            ..Supports::new(self.level, &self.settings)
        }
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
        self.is_fixed(prop) || self.bonds(prop).is_some_and(|bonds| bonds.stands()) || self.is_floor(prop)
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
        self.subject(prop).filter(|subject| subject.is_slab()).map(|subject| subject.measured.bounds())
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
            && !self.hangs_from(lower, upper)
    }

    fn hangs_from(&self, prop: L::Id, other: L::Id) -> bool {
        let is_its_hook = |bond: &Bond<L::Id>| bond.tie == Tie::Hanging && bond.prop() == Some(other);
        self.bonds(prop).is_some_and(|bonds| bonds.list.iter().any(is_its_hook)) && !self.stands(other)
    }

    /// Whether one prop is far larger than another and reaches as low, so that the other cannot hold it.
    /// That saves asking a floor about all that is on it.
    pub(super) fn underlies(&self, large: L::Id, small: L::Id) -> bool {
        let bounds = |prop: L::Id| self.subject(prop).map(|subject| subject.measured.bounds());
        bounds(large).zip(bounds(small)).is_some_and(|(large, small)| {
            large.size().length() >= 4.0 * small.size().length() && large.min.y <= small.min.y + self.tolerance
        })
    }

    /// The props whose boxes are near enough for them to touch it.
    pub(crate) fn neighbours(&self, prop: L::Id) -> Vec<L::Id> {
        let region =
            self.subject(prop).map_or(Bounds::EMPTY, |subject| subject.measured.bounds().grown(2.0 * self.tolerance));
        let (mut near, mut seen) = (Vec::new(), FxHashSet::default());
        self.level
            .visit_props(&region, &mut |other| near.extend((other != prop && seen.insert(other)).then_some(other)));
        near
    }

    pub(crate) fn subject(&self, prop: L::Id) -> Option<Arc<Subject<L::Id>>> {
        self.strict.unwrap_or(self).subjects.get(prop, || Subject::of(self.level, prop).map(Arc::new))
    }

    pub(crate) fn bonds(&self, prop: L::Id) -> Option<Arc<Bonds<L::Id>>> {
        self.bonds.get(prop, || {
            let subject = self.subject(prop).filter(|subject| !subject.measured.prop.roots[0].meshes.is_empty())?;
            let own = || {
                self.judge(&subject, &subject.others(self.level), |judgement| {
                    Arc::new(self.recall(&subject, judgement))
                })
            };
            match self.strict.and_then(|strict| strict.bonds(prop)) {
                Some(strict) if strict.stands() => Some(strict),
                Some(strict) => Some(own()).filter(|lenient| lenient.has(Tie::Beneath)).or(Some(strict)),
                None => Some(own()),
            }
        })
    }

    /// Whether it stands on those of its holders that `counts` admits.
    pub(crate) fn stands_on(&self, prop: L::Id, counts: impl Fn(&Bond<L::Id>) -> bool) -> bool {
        let Some((subject, bonds)) = self.subject(prop).zip(self.bonds(prop)) else { return false };
        let holders = || bonds.list.iter().filter(|bond| bond.holds());
        let kept: Vec<&Bond<L::Id>> = holders().filter(|bond| counts(bond)).collect();
        let is_balanced_on_the_rest = || {
            let others = subject.others(self.level);
            let stays = |solid: &Solid<L::Id>| match bonds.list.iter().find(|bond| bond.prop() == Some(solid.prop())) {
                Some(bond) => bond.holds() && counts(bond),
                // What is a little too low to touch may steady it.
                None => counts(&Bond { other: Target::Prop(solid.prop()), tie: Tie::Beneath }),
            };
            let is_held = |judgement: &Judgement<_>| judgement.hold().is_some_and(|hold| hold != Hold::Hanging);
            self.strict.filter(|strict| strict.stands(prop)).unwrap_or(self).judge(
                &subject,
                &Only(&others, &stays),
                is_held,
            )
        };
        kept.iter().any(|bond| bond.tie <= Tie::Hanging)
            || (kept.iter().any(|bond| bond.tie == Tie::Beneath)
                && if kept.len() == holders().count() { bonds.hold.is_some() } else { is_balanced_on_the_rest() })
    }

    fn judge<S: Scene<Id = L::Id>, T>(
        &self,
        Subject { measured, .. }: &Subject<L::Id>,
        others: &S,
        ask: impl FnOnce(&Judgement<S>) -> T,
    ) -> T {
        let (world, turned) = (World::by_shape(others, &self.settings, &measured.prop), Turned::still(measured));
        ask(&Judge { tolerance: self.tolerance, ..Judge::new(measured, &turned, &world) }.at(measured.body.pivot))
    }

    /// The level keeps the bonds of a prop that simply stands, for as long as nothing round it changes.
    fn recall<S: Scene<Id = L::Id>>(&self, subject: &Subject<L::Id>, judgement: &Judgement<S>) -> Bonds<L::Id> {
        let (known, fingerprint) = (self.level.known_bonds(), judgement.fingerprint());
        if let Some(bonds) = known.and_then(|known| known.get(subject.id(), fingerprint)) {
            return bonds;
        }
        let mut bonds = judgement.bonds();
        for bond in &mut bonds.list {
            let Some(other) = bond.prop().and_then(|other| self.subject(other)) else { continue };
            if subject.is_twin_of(&other) || (bond.tie == Tie::SetIn && !subject.is_set_in(&other)) {
                bond.tie = Tie::Crossed;
            }
        }
        if let Some(known) = known.filter(|_| bonds.is_plain() && bonds.hold == Some(Hold::Balanced)) {
            known.keep(subject.id(), fingerprint, bonds.clone());
        }
        bonds
    }

    pub(crate) fn is_fixed(&self, prop: L::Id) -> bool {
        self.subject(prop).is_none_or(|subject| subject.is_fixed())
    }

    /// A slab with nothing real beneath it, which has something smaller on it or is laid beside another.
    pub(crate) fn is_floor(&self, prop: L::Id) -> bool {
        let Some(subject) = self.subject(prop).filter(|subject| subject.is_slab()) else { return false };
        self.floors.get(prop, || {
            let (own, others) = (subject.measured.bounds(), subject.others(self.level));
            let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
            let shows_it = |other: &Subject<L::Id>| {
                let theirs = other.measured.bounds();
                let is_on_it = theirs.min.y >= own.min.y && area(theirs) < area(own);
                is_on_it
                    || (other.is_slab()
                        && (theirs.max.y - own.max.y).abs() <= own.size().y + CONTACT
                        && !other.is_twin_of(&subject))
            };
            let is_used = || {
                self.neighbours(prop).into_iter().filter_map(|other| self.subject(other)).any(|other| shows_it(&other))
            };
            let world = World::by_shape(&others, &self.settings, &subject.measured.prop);
            let sweep = Sweep::new(&subject.measured, &world);
            // What pokes through a floor is not beneath it.
            let is_beneath = |solid: &Solid<L::Id>| {
                solid.is_terrain()
                    || (solid.bounds().max.y < own.max.y - CONTACT
                        && solid.bounds().min.y < own.min.y - CONTACT
                        && area(solid.bounds()) >= 0.25 * area(own))
            };
            is_used() && sweep.landing(own.size().y, is_beneath).is_none() && sweep.unearthed().is_none()
        })
    }
}
