//! What stands on props that are about to move or go. It goes along, or rests again.

use crate::edit::drop::drop_all;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid};
use crate::level::packed::PlacedCell;
use crate::level::{Draft, Identity, Level, Prop, Settings, Step};
use crate::support::Supports;
use crate::support::ground::is_as_large_as_land;
use crate::support::judge::GIVE;
use glam::DAffine3;

/// Each holder, with its load.
pub struct Riders<Id>(Vec<(Id, Vec<Id>)>);

/// Whether a cell has anything in it but the land and the members of layouts.
pub fn may_have_riders<Id: Identity>(level: &dyn Level<Id = Id>, cell: &PlacedCell<Id>) -> bool {
    let mut found = false;
    level.visit_shapes(&cell.bounds().grown(GIVE), &|_| true, &mut |solid| {
        let is_loose = || level.layout_member(solid.prop()).is_none_or(|member| member.is_edited);
        found = found || (!is_as_large_as_land(&solid.bounds()) && is_loose());
    });
    found
}

impl<Id: Identity> Riders<Id> {
    /// Those on some props, but for those that `is_exempt` admits.
    pub fn on(level: &dyn Level<Id = Id>, props: &[Id], is_exempt: impl Fn(Id) -> bool, settings: &Settings) -> Self {
        // Most have nothing near them but the ground, and the judge need not be asked.
        let may_carry = |id: &Id| {
            let (own, mut found) = (level.bounds(*id), false);
            let is_over = |solid: &Solid<Id>| {
                solid.bounds().min.y > own.min.y + CONTACT && solid.bounds().intersects(&own.grown(GIVE))
            };
            level.visit_solids(&own.grown(GIVE), &mut |solid| {
                found |= solid.prop() != *id && !solid.is_terrain() && is_over(solid) && !is_exempt(solid.prop());
            });
            found
        };
        let holders: Vec<Id> = props.iter().copied().filter(may_carry).collect();
        let mut loads = if holders.is_empty() {
            Vec::new()
        } else {
            Supports::new(level, settings).loads(&holders).unwrap_or_default()
        };
        loads.iter_mut().for_each(|load| load.retain(|&id| !is_exempt(id)));
        Self(holders.into_iter().zip(loads).collect())
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.0.iter().flat_map(|(_, load)| load).copied()
    }

    /// Has them follow what a draft has done to their holders. Returns where they have come and gone.
    pub fn follow<L: Level<Id = Id> + ?Sized>(
        &self,
        level: &L,
        draft: &mut Draft<L>,
        settings: &Settings,
    ) -> Vec<Bounds> {
        self.ids().for_each(|id| draft.reveal(id));
        let mut loose = Vec::new();
        for (holder, load) in &self.0 {
            let place = |prop: Prop<Id>| {
                let (_, rotation, position) = prop.roots[0].transform.to_scale_rotation_translation();
                DAffine3::from_rotation_translation(rotation.normalize(), position)
            };
            let shift =
                draft.prop(*holder).zip(level.prop(*holder)).map(|(new, old)| place(new) * place(old).inverse());
            if shift.is_some_and(|shift| shift.abs_diff_eq(DAffine3::IDENTITY, 1e-6)) {
                continue;
            }
            for prop in load.iter().filter_map(|&id| level.prop(id)).filter(|prop| prop.profile.locked != Some(true)) {
                let moved = shift.map(|shift| prop.clone().shifted(&shift));
                let pose = moved.as_ref().and_then(|moved| Some((moved.placement(), prop.pose_like(moved)?)));
                pose.into_iter().for_each(|(placement, pose)| draft.push(Step::Move(placement.with_poses(vec![pose]))));
                loose.push(prop.id());
            }
        }
        // A shelf stays on the wall that has taken its own wall's place.
        let supports = Supports::new(&*draft, settings);
        let falling: Vec<Id> = loose.iter().copied().filter(|&id| !supports.stands(id)).collect();
        if !falling.is_empty() {
            drop_all(&*draft, &falling, settings).steps.into_iter().for_each(|step| draft.push(step));
        }
        loose.iter().flat_map(|&id| [level.bounds(id), draft.bounds(id)]).collect()
    }
}
