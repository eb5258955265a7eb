use super::reshape::reshape;
use super::stance::{Stance, anchor, whole};
use crate::edit::lift_movable;
use crate::geometry::rotation::swing;
use crate::geometry::tolerance::NOISE_ANGLE;
use crate::level::body::Side;
use crate::level::{Draft, Flaw, Level, MeasuredProp, Overlap, Placement, Plan, Prop, Refusal, Settings, Step, World};
use crate::place::{Controls, Site, site};
use crate::support::stands_clear;
use glam::{DAffine3, DQuat, DVec3};

/// The order in which the sides come to rest, as places in [`Side::all`].
const ROLL: [usize; 6] = [1, 0, 2, 3, 5, 4];
const BISECTIONS: usize = 14;

/// Spins some roots about their foot, counter-clockwise: as one body, or with `scatter` each by itself.
pub fn turn<L: Level + ?Sized>(level: &L, roots: &[L::Id], degrees: f64, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let angle = degrees.rem_euclid(360.0).to_radians();
    let mut bodies = if angle > NOISE_ANGLE { lift_movable(&mut draft, roots, settings) } else { Vec::new() };
    if !settings.scatter {
        bodies = bodies.into_iter().reduce(Prop::with).into_iter().collect();
    }
    for body in bodies {
        let stance = Stance::of(body.clone(), settings, &draft);
        let up = stance.before.up();
        let axis = if body.two_dimensional {
            DVec3::NEG_Z
        } else if stance.before.footing.on.is_some() {
            up
        } else {
            site::up_from(up)
        };
        let rested =
            stance.rest(&stance.before, DQuat::from_axis_angle(axis, angle), anchor(&stance.before), true, &draft);
        match rested.and_then(|placement| whole(placement, &body, level, &draft, settings)) {
            Ok(placement) => draft.push(Step::Move(placement)),
            Err(refusal) => {
                draft.skip(Some(body.id()), refusal);
                body.roots.iter().for_each(|root| draft.set_down(root.id, &DAffine3::IDENTITY));
            }
        }
    }
    draft.into_plan("Spin")
}

/// Rests each of some roots on its next side that stands.
pub fn tip<L: Level + ?Sized>(level: &L, roots: &[L::Id], settings: &Settings) -> Plan<L::Id> {
    reshape("Tip", level, roots, false, settings, |stance, others| {
        let (body, now) = (
            &stance.before.body,
            ROLL.iter().position(|&side| side == stance.before.footing.side.index()).unwrap_or(0),
        );
        let on = |later: usize| {
            let (mut shape, side) = (stance.before.clone(), Side::all()[ROLL[(now + later) % ROLL.len()]]);
            shape.footing.side = side;
            stance.rest(
                &shape,
                swing(body.up(side), stance.before.up(), body.tangent(side)),
                anchor(&stance.before),
                true,
                others,
            )
        };
        (2..ROLL.len())
            .fold(on(1), |found, later| found.or_else(|first| on(later).map_err(|_| first)))
            .map(|placement| vec![Step::Move(placement)])
    })
}

/// Leans each of some roots about a level axis, by so many degrees or until something stops it. One that is `bedded` sinks
/// in. Any other stands only if it leans on something, and its placement says whether it does.
pub fn tilt<L: Level + ?Sized>(
    level: &L,
    roots: &[L::Id],
    axis: DVec3,
    degrees: f64,
    settings: &Settings,
) -> Plan<L::Id> {
    let axis = axis.try_normalize().filter(|_| degrees.is_finite() && degrees != 0.0);
    reshape("Tilt", level, if axis.is_some() { roots } else { &[] }, false, settings, |stance, others| {
        let (before, controls) =
            (&stance.before, Controls { laying_out: true, keep_orientation: true, ..Controls::default() });
        let loose = Settings { overlap: Overlap::Allow, ..*settings };
        let at = |share: f64| {
            let rotation = DQuat::from_axis_angle(axis?, degrees.to_radians() * share);
            let exact = before.at(rotation, anchor(before) + rotation * (before.body.pivot - anchor(before)));
            let mut turned = MeasuredProp::standing(before.moved_to(&exact));
            turned.footing.side = before.footing.side;
            let found = Site::beneath(&turned, anchor(before) + stance.travel, before.up())
                .rest(&turned, &controls, &loose, others)?;
            Some(Placement { contact: found.contact, ..before.at(rotation, found.pivot) })
        };
        let is_free = |placement: &Placement<L::Id>| stance.blocker(&before.moved_to(placement), others).is_none();
        let (mut free, mut blocked) =
            if at(1.0).is_some_and(|whole| is_free(&whole)) || stance.blocker(&before.prop, others).is_some() {
                (1.0, 1.0)
            } else {
                (0.0, 1.0)
            };
        for _ in (0..BISECTIONS).filter(move |_| free < blocked) {
            let share = 0.5 * (free + blocked);
            *(if at(share).is_some_and(|placement| is_free(&placement)) { &mut free } else { &mut blocked }) = share;
        }
        // A hair short of the most that the tolerance allows, which `f32` could tip over.
        let placement = at(if free < 1.0 { free * (1.0 - 1e-3) } else { free }).ok_or(Refusal::Unsupported)?;
        let stands = stands_clear(
            &MeasuredProp::standing(before.moved_to(&placement)),
            &World::by_shape(others, settings, &before.prop),
        );
        Ok(vec![Step::Move(Placement { stands: Some(stands), flaw: (!stands).then_some(Flaw::Topples), ..placement })])
    })
}
