//! Where a sown prop comes to rest, and whether it has room there.

use super::grower::Grower;
use super::surroundings::Surroundings;
use crate::edit::wish::Wish;
use crate::geometry::{Bounds, Solid};
use crate::layout::placer::{Fit, Placer};
use crate::level::{Blocked, Contact, Only, Pose, Refusal, Rested, Scene, SolidSet, Target, World};
use crate::support::ground::widest_gap;
use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

pub struct Planter<'a> {
    grower: &'a Grower,
    around: &'a Surroundings,
    placer: Placer<u32>,
}

impl Rested {
    /// From its model, with the pivot at the origin, to the world.
    pub(super) fn transform(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.pose.scale), self.pose.turn, self.pose.position)
    }

    /// A wish for exactly this pose.
    pub(super) fn wish(&self) -> Wish {
        Wish { rotation: self.pose.turn, scale: self.pose.scale, is_exact: true, ..Wish::at(self.pose.position) }
    }
}

impl<'a> Planter<'a> {
    pub fn new(grower: &'a Grower, around: &'a Surroundings) -> Self {
        let placer =
            Placer { surface: around.surface.clone(), settings: grower.layout.settings, models: grower.models.clone() };
        Self { grower, around, placer }
    }

    /// A prop at rest, clear of all that is not the layout's own.
    pub fn plant(&self, entry: usize, wish: &Wish, ground: &Contact<u32>) -> Result<Rested, Refusal<u32>> {
        let rested = self.rooted(entry, wish, ground).map_or_else(|| self.solved(entry, wish), Ok)?;
        let mut is_alone = true;
        self.around.visit_solids(&self.grower.species[entry].bounds.transformed(&rested.transform()), &mut |solid| {
            is_alone &= rested.suits_its_bed && self.around.surface.includes(solid);
        });
        if !is_alone {
            let (fit, mut riders) = (self.fit(entry, &rested)?, Vec::new());
            loop {
                let is_no_rider = |solid: &Solid<u32>| !riders.contains(&solid.prop());
                let refusal = self
                    .placer
                    .clear(fit.clone(), &Only(self.around, &is_no_rider), |_| false)
                    .err()
                    .map(|miss| miss.refusal);
                match refusal {
                    Some(Refusal::Blocked(Blocked::By(other))) if self.is_set_on(other, &fit) => riders.push(other),
                    Some(refusal) => return Err(refusal),
                    None => break,
                }
            }
        }
        Ok(rested)
    }

    /// Whether something small is off the ground and has only its foot in a prop, as a mushroom on a rock has.
    fn is_set_on(&self, other: u32, fit: &Arc<Fit<u32>>) -> bool {
        let (own, mut solids) = (fit.measured.bounds(), Vec::new());
        self.around.visit_solids(&own.grown(own.size().max_element()), &mut |solid| {
            solids.extend((solid.prop() == other).then_some(solid))
        });
        let theirs = solids.iter().fold(Bounds::EMPTY, |all, solid| all.union(&solid.bounds()));
        let is_clear_when_raised = || {
            let raise = DAffine3::from_translation(DVec3::Y * 0.5 * theirs.size().y);
            let raised = SolidSet::of(solids.iter().map(|solid| solid.recast(other, other, &raise)).collect());
            self.placer.clear(fit.clone(), &raised, |_| true).is_ok()
        };
        theirs.min.y > own.min.y + 0.25 * own.size().y
            && theirs.size().xz().element_product() <= own.size().xz().element_product()
            && is_clear_when_raised()
    }

    /// Whether one of the layout's props is inside another.
    pub fn meet(&self, entry: usize, own: &Rested, other_entry: usize, other: &Rested) -> bool {
        let model = &self.grower.models[other_entry].measured;
        let shift = other.transform() * DAffine3::from_translation(-model.body.pivot);
        let shapes = SolidSet::of(model.prop.clone().shifted(&shift).solids().collect());
        self.fit(entry, own).is_ok_and(|fit| self.placer.clear(fit, &shapes, |_| true).is_err())
    }

    fn fit(&self, entry: usize, rested: &Rested) -> Result<Arc<Fit<u32>>, Refusal<u32>> {
        let fit =
            self.placer.pose(self.around, &self.placer.models[entry], &rested.wish()).map_err(|miss| miss.refusal)?;
        Ok(Fit { is_judged: rested.suits_its_bed, ..fit }.into())
    }

    fn ground_in(&self, region: &Bounds) -> Vec<&Solid<u32>> {
        let (mut solids, world) = (self.around.ground_in(region), World::bare(self.around, &self.placer.settings));
        solids.retain(|solid| world.admits(solid));
        solids
    }

    /// A plant on open ground sinks until no daylight shows beneath its base. That takes no search.
    fn rooted(&self, entry: usize, wish: &Wish, ground: &Contact<u32>) -> Option<Rested> {
        let measured = Some(&self.grower.models[entry].measured).filter(|_| self.grower.species[entry].is_rooted)?;
        let (side, turn) =
            (measured.footing.side, DQuat::from_rotation_y(wish.heading.unwrap_or(0.0).to_radians()) * wish.rotation);
        let pivot = wish.point - turn * measured.foot(side) * wish.scale;
        let rim: Vec<DVec3> = measured.base(side).iter().map(|&point| pivot + turn * point * wish.scale).collect();
        let (own, reach) = (Bounds::of(rim.iter().copied()), measured.body.widths(side).1 * wish.scale);
        let gap = match ground.target {
            Target::Ground => Some(own.max.y - ground.point.y).filter(|gap| gap.is_finite())?,
            Target::Prop(_) => widest_gap(&rim, reach, &self.ground_in(&own.grown(reach)))?,
        };
        let position = pivot - DVec3::Y * (gap + measured.sink());
        let pose = Pose { id: (), position, turn, scale: wish.scale, stretch: DVec3::ONE };
        Some(Rested { pose, is_bedded: false, suits_its_bed: true })
    }

    fn solved(&self, entry: usize, wish: &Wish) -> Result<Rested, Refusal<u32>> {
        let (species, model) = (&self.grower.species[entry], &self.placer.models[entry]);
        let beneath = self.ground_in(&Bounds::around(wish.point, DVec3::splat(4.0 * species.bounds.size().length())));
        let ground = beneath.iter().map(|solid| solid.placed().fingerprint()).fold(0, u64::wrapping_add);
        let surface = (self.around.surface.up.to_array().map(f64::to_bits), self.around.surface.is_the_plane());
        self.grower.known.get_or(FxBuildHasher.hash_one((wish.stamp(""), species.fingerprint, ground, surface)), || {
            let fit = self.placer.pose(self.around, model, wish).map_err(|miss| miss.refusal)?;
            let Pose { position, turn, scale, stretch, .. } = *fit.placement.poses.first().ok_or(Refusal::Missing)?;
            Ok(Rested {
                pose: Pose { id: (), position, turn, scale, stretch },
                is_bedded: fit.profile.bedded == Some(true),
                suits_its_bed: fit.is_judged || fit.measured.is_planted(),
            })
        })
    }
}
