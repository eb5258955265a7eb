use super::stance::{Stance, anchor, stance_in};
use crate::edit::lift_movable;
use crate::geometry::Bounds;
use crate::geometry::rotation::{basis, between, is_wall};
use crate::level::{Draft, Level, MeasuredProp, Plan, Prop, Settings, Step, Turned, props_of};
use crate::support::fall::level_ways;
use glam::{DMat3, DVec3};
use rustc_hash::FxHashSet;

/// Mirrors the props at and beneath some roots, with their loads, about their middle. They swap sides along the
/// axis that is nearest to `across`, of the world's and those that they all share. Each gets its mirrored place and heading. Its own shape is mirrored only if all its faces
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
    let props = bodies.iter().flat_map(|body| &body.roots).filter_map(|root| level.prop(root.id));
    let mut stances: Vec<Stance<L::Id>> = props.map(|prop| stance_in(level, prop, settings)).collect();
    let ids: FxHashSet<L::Id> = bodies.iter().map(Prop::id).collect();
    let is_chosen = |stance: &&Stance<L::Id>| ids.contains(&stance.before.prop.id());
    let chosen: Vec<&MeasuredProp<L::Id>> = stances.iter().filter(is_chosen).map(|stance| &stance.before).collect();
    let normal = mirror_normal(&chosen, across);
    let reach = |measured: &&MeasuredProp<L::Id>| {
        let turned = Turned::still(measured);
        [turned.lowest(normal), -turned.lowest(-normal)].map(|reach| normal * (measured.body.pivot.dot(normal) + reach))
    };
    let middle = Bounds::of(chosen.iter().flat_map(reach)).centre();
    stances.sort_by(|a, b| a.before.bounds().min.y.total_cmp(&b.before.bounds().min.y));
    for stance in stances {
        let (before, id, axes) = (&stance.before, stance.before.prop.id(), stance.before.body.axes);
        // A turn that keeps its axis of symmetry, and so mirrors it as nearly as a turn can.
        let keeping =
            |way: DVec3| between(basis(axes.y_axis, way), basis(axes.y_axis.reflect(normal), way.reflect(normal)));
        let (mut is_two_sided, mirrored) = (true, |point: DVec3| middle + (point - middle).reflect(normal));
        level
            .members(id)
            .into_iter()
            .for_each(|part| level.visit_part(part, &mut |solid| is_two_sided &= solid.is_two_sided()));
        let placement = if can_scale && is_two_sided && !before.prop.has_body && before.body.longest() > 0.0 {
            let mut flipped = before.at(keeping(axes.z_axis), mirrored(before.body.pivot));
            flipped.poses[0].stretch.x = -1.0;
            Ok(flipped)
        } else {
            let (rotation, foot) = (keeping(axes * before.description.axis_of_symmetry), before.standing_point());
            stance.rest(before, rotation, mirrored(foot) + rotation * (anchor(before) - foot), true, &draft)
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

/// What hangs has to stay on its wall, so it rules out the world's axes.
fn mirror_normal<Id: Copy>(props: &[&MeasuredProp<Id>], across: DVec3) -> DVec3 {
    let is_on_a_wall = |prop: &&MeasuredProp<Id>| prop.footing.on.is_some() && is_wall(prop.up());
    let is_square_to =
        |prop: &MeasuredProp<Id>, way: DVec3| (prop.body.axes.transpose() * way).abs().max_element() > 0.9999;
    let hung = props.iter().copied().find(is_on_a_wall);
    let mut ways = level_ways(hung.or(props.first().copied()).map(|prop| prop.body.axes).as_slice());
    if hung.is_none() {
        ways.retain(|way| props.iter().all(|prop| is_square_to(prop, *way)));
        ways.extend(level_ways(&[DMat3::IDENTITY]));
    }
    ways.into_iter().max_by(|a, b| a.dot(across).total_cmp(&b.dot(across))).unwrap_or(DVec3::X)
}
