use super::lift_movable;
use crate::geometry::sweep::clearance;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::{Placed, Solid};
use crate::level::{
    Draft, Level, MeasuredProp, Overlap, Placement, Plan, Prop, RestOn, Scene, Settings, Step, Target, Turned, World,
};
use crate::place::{Controls, Site, site};
use crate::support::Probe;
use glam::DVec3;

const MOST_STRIDES: f64 = 64.0;
const BISECTIONS: usize = 14;

/// Chooses a direction from the two axes along a surface, and the way that is up from it.
pub type Way<'a> = &'a dyn Fn([DVec3; 2], DVec3) -> DVec3;

/// Moves some roots a grid step along their surface: as one body, or with `scatter` each by itself.
pub fn nudge<L: Level + ?Sized>(level: &L, roots: &[L::Id], way: Way, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let mut bodies = lift_movable(&mut draft, roots, settings);
    if !settings.scatter {
        bodies = bodies.into_iter().reduce(Prop::with).into_iter().collect();
    }
    // None is set down meanwhile, so that none is in the way of the next.
    let step = |prop: Prop<L::Id>| {
        let world = World::new(&draft, settings, &prop);
        nudged(&MeasuredProp::resting(prop, &world), &Controls::default(), way, settings, &draft).map(Step::Move)
    };
    let steps = bodies.into_iter().filter_map(step).collect();
    Plan { steps, ..draft.into_plan("Nudge") }
}

/// It climbs what is in its way, or stops flush with it. `None` if it would have nothing to rest on, or would stay where it is.
pub fn nudged<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    controls: &Controls,
    way: Way,
    settings: &Settings,
    scene: &S,
) -> Option<Placement<S::Id>> {
    let up = site::up_from(measured.up());
    let [first, second, _] = measured.footing.frame.along(up);
    let settings = &Settings { overlap: Overlap::Allow, ..measured.fitted(measured.footing.side, settings) };
    let (travel, world) = (way([first, second], up) * settings.step(), World::new(scene, settings, &measured.prop));
    let turned = Turned::still(measured);
    let (probe, pivot) = (Probe::new(&measured.body, &turned), measured.body.pivot);
    let rest =
        |share: f64| Site::on(measured.standing_point() + travel * share, up).rest(measured, controls, settings, scene);
    let moves = |placement: &Placement<S::Id>| placement.blocked.is_none() && placement.pivot.distance(pivot) > CONTACT;
    if world.settings.rest_on != RestOn::Shape || measured.is_embedded() {
        return rest(1.0).filter(moves);
    }

    // What it is inside of already would hold it for ever.
    let excused: Vec<S::Id> = probe.inside(pivot, &world).map(Solid::prop).collect();
    let is_free = |placement: &Placement<S::Id>| {
        let (slide, stride) =
            ((placement.pivot - pivot).reject_from_normalized(up), measured.body.widths(measured.footing.side).0 * 0.5);
        let from = pivot + up * (placement.pivot - pivot).dot(up).max(0.0);
        let strides = (slide.length() / stride).ceil().clamp(1.0, MOST_STRIDES);
        // On a hill, the way leads through the ground that it stays on.
        let stays_on = |other: &S::Id| {
            [measured.footing.on, placement.contact.map(|contact| contact.target)] == [Some(Target::Prop(*other)); 2]
        };
        let passes = |step: u32| {
            probe
                .inside(from + slide * (f64::from(step) / strides), &world)
                .all(|solid| stays_on(&solid.prop()) || excused.contains(&solid.prop()))
        };
        // It keeps to its line, and climbs no more than its own height or a steep hill.
        let keeps_line =
            slide.reject_from(travel).length() <= 0.2 * stride && slide.length() <= travel.length() + 0.2 * stride;
        let can_climb =
            from.distance(pivot) <= measured.body.own.size()[measured.footing.side.axis].max(travel.length()) + CONTACT;
        let leans = placement.rotation != glam::DQuat::IDENTITY;
        placement.blocked.is_none()
            && (keeps_line || leans)
            && can_climb
            && Probe::blocker_at(measured, placement, &world).is_none_or(|other| excused.contains(&other))
            && (1..strides as u32).all(passes)
    };
    let whole = rest(1.0)?;
    if is_free(&whole) {
        return Some(whole).filter(moves);
    }
    let (mut free, mut blocked) = (0.0, 1.0);
    for _ in 0..BISECTIONS {
        let share = (free + blocked) * 0.5;
        *(if rest(share).is_some_and(|placement| is_free(&placement)) { &mut free } else { &mut blocked }) = share;
    }
    // That is as far inside as the tolerance allows.
    let last = rest(free)?;
    let parts: Vec<Placed> = turned.parts.iter().map(|part| part.moved(last.pivot + up * GRAZE)).collect();
    let solids = world.solids(&probe.bounds.moved(last.pivot).grown(2.0 * CONTACT));
    let depth = |fixed: Placed| {
        parts
            .iter()
            .filter_map(|part| Some(clearance(&fixed, part, -travel.normalize(), &world.effort)?.0))
            .reduce(f64::max)
    };
    let depths = solids.iter().filter_map(|solid| depth(solid.placed()));
    let back = depths.filter(|&depth| depth <= 3.0 * CONTACT).fold(0.0, f64::max);
    rest(free - back / travel.length()).filter(|placement| is_free(placement) && moves(placement))
}
