use super::stance::{anchor, stance_in, whole};
use crate::edit::lift_movable;
use crate::geometry::Bounds;
use crate::geometry::tolerance::GRAZE;
use crate::level::{Draft, Level, MeasuredProp, Plan, Prop, Refusal, Settings, Step};
use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// It tries again with those that had no room left where they are, at most this many times.
const MOST_ROUNDS: usize = 4;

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
    for round in 0.. {
        let mut draft = Draft::new(level);
        let bodies = lift_movable(&mut draft, roots, settings);
        let own_box = |body: &Prop<L::Id>| {
            MeasuredProp::standing(Prop { roots: body.roots[..1].to_vec(), ..body.clone() }).bounds()
        };
        let offsets = offsets(&bodies.iter().map(own_box).collect::<Vec<Bounds>>());
        let moves =
            |(body, offset): &(Prop<L::Id>, f64)| offset.abs() > GRAZE && stuck.iter().all(|(id, _)| *id != body.id());
        let (moving, staying) = bodies.into_iter().zip(offsets).partition::<Vec<(Prop<L::Id>, f64)>, _>(moves);
        staying.iter().flat_map(|(body, _)| &body.roots).for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY));
        let known = stuck.len();
        for (body, offset) in moving {
            let stance = stance_in(level, body, settings);
            // A move into its surface, or off it, is none.
            let travel = Some(DVec3::AXES[axis as usize] * offset)
                .filter(|_| stance.before.footing.on.is_none() || stance.before.up()[axis as usize].abs() < 0.9);
            let rested = stance.rest(
                &stance.before,
                DQuat::IDENTITY,
                anchor(&stance.before) + travel.unwrap_or_default(),
                false,
                &draft,
            );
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
