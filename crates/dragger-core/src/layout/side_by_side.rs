//! Finds many poses at once, on every core. The threads work on a copy of the layout's surface, whose props are known by numbers.

use super::item::Item;
use super::placer::{Fit, Miss, Outcome, Placer, miss};
use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::geometry::Bounds;
use crate::level::pick::HIGHEST;
use crate::level::threads::in_parallel;
use crate::level::{Blocked, Contact, Identity, Level, Placement, Pose, Refusal, SolidSet, Target};
use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// A copy has the surface up to this many times a model's length from any wish.
const LENGTHS_AROUND: f64 = 4.0;

/// What has come of a wish.
pub struct Posed<T> {
    pub entry: usize,
    pub wish: Wish,
    pub outcome: T,
}

/// Gives some ids the numbers from 0 on.
pub struct Numbering<Id> {
    pub ids: Vec<Id>,
    numbers: FxHashMap<Id, u32>,
}

impl<Id: Identity> Numbering<Id> {
    pub fn new() -> Self {
        Self { ids: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn of(&mut self, id: Id) -> u32 {
        *self.numbers.entry(id).or_insert_with(|| {
            self.ids.push(id);
            self.ids.len() as u32 - 1
        })
    }
}

/// Why a copy has no pose for a prop, in the level's own ids.
pub fn named_refusal<Id: Copy>(refusal: &Refusal<u32>, ids: &[Id]) -> Refusal<Id> {
    match *refusal {
        Refusal::Blocked(Blocked::By(other)) => Refusal::Blocked(Blocked::By(ids[other as usize])),
        Refusal::Blocked(Blocked::Slope(slope)) => Refusal::Blocked(Blocked::Slope(slope)),
        _ => Refusal::Unsupported,
    }
}

impl<Id: Identity> Placer<Id> {
    /// The pose of each item's wish, and of its other wish where that has none.
    pub fn pose_all(&self, level: &dyn Level<Id = Id>, items: &[&Item]) -> Vec<Posed<Outcome<Id>>> {
        let around = |Item { entry, wish, .. }: &Item| {
            let reach =
                LENGTHS_AROUND * self.models[*entry].measured.body.longest() * wish.scale * wish.stretch.max_element();
            Bounds::around(wish.point, DVec3::new(reach, HIGHEST, reach))
        };
        let (mut numbering, mut solids) = (Numbering::new(), Vec::new());
        // Scatter is nobody's ground.
        level.visit_shapes(
            &items.iter().copied().map(around).fold(Bounds::EMPTY, |all, one| all.union(&one)),
            &|_| true,
            &mut |solid| {
                if self.surface.includes(solid) {
                    solids.push(solid.recast(
                        numbering.of(solid.prop()),
                        numbering.of(solid.part()),
                        &DAffine3::IDENTITY,
                    ));
                }
            },
        );
        let numbered = |Model { name, weight, measured }: &Model<Id>| Model {
            name: name.clone(),
            weight: *weight,
            measured: measured.clone().renamed(u32::MAX),
        };
        let surface = self.surface.renamed(|id| numbering.of(id), FxHashSet::default());
        let copy = Placer { surface, settings: self.settings, models: self.models.iter().map(numbered).collect() };
        let ground = SolidSet::of(solids);
        let fits = in_parallel(items.len(), |place| {
            let Item { entry, wish, otherwise, .. } = items[place as usize];
            let posed = |wish: &Wish| Posed {
                entry: *entry,
                wish: *wish,
                outcome: copy.pose(&ground, &copy.models[*entry], wish),
            };
            let first = posed(wish);
            let second = otherwise.as_deref().filter(|_| first.outcome.is_err()).map(posed);
            [Some(first), second]
        });
        let named = |Posed { entry, wish, outcome }: Posed<Result<Fit<u32>, Miss<u32>>>| {
            let outcome = match outcome {
                Ok(fit) => Ok(named_fit(fit, self.models[entry].measured.prop.id(), &numbering.ids).into()),
                Err(missed) => Err(miss(named_refusal(&missed.refusal, &numbering.ids), missed.corners)),
            };
            Posed { entry, wish, outcome }
        };
        fits.into_iter().flatten().flatten().map(named).collect()
    }
}

fn named_fit<Id: Copy>(Fit { placement, measured, profile, is_judged }: Fit<u32>, id: Id, ids: &[Id]) -> Fit<Id> {
    let pose = |&Pose { position, turn, scale, stretch, .. }: &Pose<u32>| Pose { id, position, turn, scale, stretch };
    let contact = placement.contact.map(|Contact { target, point, normal }| {
        let target = if let Target::Prop(prop) = target { Target::Prop(ids[prop as usize]) } else { Target::Ground };
        Contact { target, point, normal }
    });
    let renamed = placement.with_poses(placement.poses.iter().map(pose).collect());
    Fit {
        placement: Placement { contact, stands: placement.stands, ..renamed },
        measured: measured.renamed(id),
        profile,
        is_judged,
    }
}
