use super::reshape::MOST_ROUNDS;
use super::stance::{anchor, stance_in, whole};
use crate::edit::lift_movable;
use crate::geometry::Bounds;
use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::GRAZE;
use crate::level::{Draft, Level, MeasuredProp, Plan, Prop, Refusal, Settings, Step};
use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// An axis of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "axis")]
pub enum Axis {
    /// Across.
    X,
    /// Up, for what is on a wall.
    Y,
    /// Along.
    Z,
}

/// A place on a prop's box, along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "edge")]
pub enum Edge {
    /// The low end.
    Min,
    /// The middle.
    #[serde(alias = "Center")]
    Centre,
    /// The high end.
    Max,
}

/// Slides some roots along their surface until one edge of each is level with that edge of them all.
pub fn align<L: Level + ?Sized>(
    level: &L,
    roots: &[L::Id],
    axis: Axis,
    edge: Edge,
    settings: &Settings,
) -> Plan<L::Id> {
    let of = |bounds: &Bounds| match edge {
        Edge::Min => bounds.min,
        Edge::Centre => bounds.centre(),
        Edge::Max => bounds.max,
    };
    slide("Align", level, roots, axis, settings, |boxes| {
        let line = of(&boxes.iter().fold(Bounds::EMPTY, |all, one| all.union(one)));
        boxes.iter().map(|bounds| (line - of(bounds))[axis as usize]).collect()
    })
}

/// Slides some roots along their surface until the gaps between them are equal. The first and the last stay.
pub fn distribute<L: Level + ?Sized>(level: &L, roots: &[L::Id], axis: Axis, settings: &Settings) -> Plan<L::Id> {
    let along = |vector: DVec3| vector[axis as usize];
    slide("Distribute", level, roots, axis, settings, |boxes| {
        let (mut order, mut offsets): (Vec<usize>, Vec<f64>) = ((0..boxes.len()).collect(), vec![0.0; boxes.len()]);
        order.sort_by(|&a, &b| along(boxes[a].centre()).total_cmp(&along(boxes[b].centre())));
        if let [first, ref between @ .., last] = order[..] {
            let room = along(boxes[last].min - boxes[first].max)
                - between.iter().map(|&one| along(boxes[one].size())).sum::<f64>();
            let mut end = along(boxes[first].max);
            for &one in between {
                offsets[one] = end + room / (between.len() + 1) as f64 - along(boxes[one].min);
                end = along(boxes[one].max) + offsets[one];
            }
        }
        offsets
    })
}

fn slide<L: Level + ?Sized>(
    name: &str,
    level: &L,
    roots: &[L::Id],
    axis: Axis,
    settings: &Settings,
    offsets: impl Fn(&[Bounds]) -> Vec<f64>,
) -> Plan<L::Id> {
    let mut stuck: Vec<(L::Id, Refusal<L::Id>)> = Vec::new();
    // A locked prop stays where it is, and the others go by it.
    let is_locked = |prop: &Prop<L::Id>| prop.profile.locked == Some(true);
    let locked: Vec<Prop<L::Id>> = roots.iter().filter_map(|&root| level.prop(root)).filter(is_locked).collect();
    let free: Vec<L::Id> =
        roots.iter().copied().filter(|&root| level.prop(root).is_none_or(|prop| !is_locked(&prop))).collect();
    for round in 0.. {
        let mut draft = Draft::new(level);
        let bodies = lift_movable(&mut draft, &free, settings);
        let own_box = |body: &Prop<L::Id>| Prop { roots: body.roots[..1].to_vec(), ..body.clone() }.bounds();
        let offsets = offsets(&bodies.iter().chain(&locked).map(own_box).collect::<Vec<Bounds>>());
        let out_of_line = locked.iter().zip(&offsets[bodies.len()..]).filter(|(_, offset)| offset.abs() > GRAZE);
        out_of_line.for_each(|(prop, _)| draft.skip(Some(prop.id()), Refusal::Locked));
        let moves =
            |(body, offset): &(Prop<L::Id>, f64)| offset.abs() > GRAZE && stuck.iter().all(|(id, _)| *id != body.id());
        let (moving, staying) = bodies.into_iter().zip(offsets).partition::<Vec<(Prop<L::Id>, f64)>, _>(moves);
        staying.iter().flat_map(|(body, _)| &body.roots).for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY));
        let known = stuck.len();
        for (body, offset) in moving {
            let stance = stance_in(level, body, settings);
            let travel = along_its_surface(&stance.before, axis as usize, offset);
            let rest = |travel: DVec3| {
                stance.rest(&stance.before, DQuat::IDENTITY, anchor(&stance.before) + travel, false, &draft)
            };
            // Past the foot of a ramp, its plane is under the floor.
            let rested = rest(travel).or_else(|refusal| rest(travel.with_y(travel.y.max(0.0))).map_err(|_| refusal));
            match rested.and_then(|placement| whole(placement, &stance.before.prop, level, &draft, settings)) {
                Ok(placement) => draft.push(Step::Move(placement)),
                Err(refusal) => stuck.push((stance.before.prop.id(), refusal)),
            }
        }
        let is_settled = stuck.len() == known;
        if is_settled || round == MOST_ROUNDS {
            stuck.into_iter().for_each(|(id, refusal)| draft.skip(Some(id), refusal));
            let mut plan = draft.into_plan(name);
            plan.steps.retain(|_| is_settled);
            return plan;
        }
    }
    Plan::new(name, [])
}

/// The slide that takes a prop so far along an axis of the world. A move into its surface, or off it, is none.
fn along_its_surface<Id: Copy>(measured: &MeasuredProp<Id>, axis: usize, offset: f64) -> DVec3 {
    let (up, straight) = (measured.up(), DVec3::AXES[axis] * offset);
    match measured.footing.on {
        None => straight,
        Some(_) if up[axis].abs() >= 0.9 => DVec3::ZERO,
        Some(_) if axis != 1 && !is_wall(up) => straight.with_y(-straight.dot(up) / up.y),
        Some(_) => straight.reject_from_normalized(up) / (1.0 - up[axis] * up[axis]),
    }
}
