use super::stance::{Stance, anchor, stance_in};
use crate::edit::lift_movable;
use crate::geometry::rotation::{basis, between, nearest_axis};
use crate::level::{Draft, Level, MeasuredProp, Plan, Prop, Settings, Step, props_of};
use glam::{DQuat, DVec3};

/// Mirrors the props at and beneath some roots, with their loads, about their middle and across that axis of the first
/// which is nearest to `across`. Each gets its mirrored place and heading. Its own shape is mirrored only if all its faces
/// are drawn from both sides, because a renderer shows any other inside out, and it has no rigid body.
/// If one has no room, none moves.
pub fn mirror<L: Level + ?Sized>(level: &L, roots: &[L::Id], across: DVec3, settings: &Settings) -> Plan<L::Id> {
    mirror_as_allowed(level, roots, across, true, settings)
}

/// The same. Unless the host `can_scale` props, no shape is mirrored.
pub fn mirror_as_allowed<L: Level + ?Sized>(
    level: &L,
    roots: &[L::Id],
    across: DVec3,
    can_scale: bool,
    settings: &Settings,
) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let bodies = lift_movable(&mut draft, &props_of(level, roots), settings);
    let Some(whole) = bodies.iter().cloned().reduce(Prop::with).map(MeasuredProp::standing) else {
        return draft.into_plan("Mirror");
    };
    let normal = whole.body.axes.col(nearest_axis(&whole.body.axes, across.with_y(0.0)));
    let middle = whole.body.pivot + whole.body.axes * whole.body.own.centre();
    let props = bodies.iter().flat_map(|body| &body.roots).filter_map(|root| level.prop(root.id));
    let mut stances: Vec<Stance<L::Id>> = props.map(|prop| stance_in(level, prop, settings)).collect();
    stances.sort_by(|a, b| a.before.bounds().min.y.total_cmp(&b.before.bounds().min.y));
    for stance in stances {
        let (before, id, axes) = (&stance.before, stance.before.prop.id(), stance.before.body.axes);
        // It is taken to be the same on its left as on its right.
        let rotation: DQuat =
            between(basis(axes.y_axis, axes.z_axis), basis(axes.y_axis.reflect(normal), axes.z_axis.reflect(normal)));
        let (mut is_two_sided, mirrored) = (true, |point: DVec3| middle + (point - middle).reflect(normal));
        level
            .members(id)
            .into_iter()
            .for_each(|part| level.visit_part(part, &mut |solid| is_two_sided &= solid.is_two_sided()));
        let placement = if can_scale && is_two_sided && !before.prop.has_body && before.body.longest() > 0.0 {
            let mut flipped = before.at(rotation, mirrored(before.body.pivot));
            flipped.poses[0].stretch.x = -1.0;
            Ok(flipped)
        } else {
            stance.rest(before, rotation, mirrored(anchor(before)), true, &draft)
        };
        match placement {
            Ok(placement) => draft.push(Step::Move(placement)),
            Err(refusal) => {
                draft.skip(Some(id), refusal);
                return Plan { steps: Vec::new(), ..draft.into_plan("Mirror") };
            }
        }
    }
    draft.into_plan("Mirror")
}
