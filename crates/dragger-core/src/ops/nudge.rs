use super::lift_movable;
use crate::geometry::tolerance::CONTACT;
use crate::model::{Placement, Prop, Settings};
use crate::query::{Grab, World};
use crate::scene::{Draft, Level, Plan, Scene, Step};
use crate::solve::{Controls, Site, site};
use glam::DVec3;

/// Chooses a direction from the two axes along a surface, and the way that is up from it.
pub type Way<'a> = &'a dyn Fn([DVec3; 2], DVec3) -> DVec3;

/// Moves some roots a grid step along their surface: as one body, or with `scatter` each by itself.
pub fn nudge<L: Level + ?Sized>(level: &L, roots: &[L::Id], way: Way, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let mut bodies = lift_movable(&mut draft, roots);
    if !settings.scatter {
        bodies = bodies.into_iter().reduce(Prop::with).into_iter().collect();
    }
    // None is set down meanwhile, so that none is in the way of the next.
    let step = |prop: Prop<L::Id>| {
        let world = World::new(&draft, settings, &prop);
        nudged(&Grab::resting(prop, &world), &Controls::default(), way, settings, &draft).map(Step::Move)
    };
    let steps = bodies.into_iter().filter_map(step).collect();
    Plan { steps, ..draft.into_plan("Nudge") }
}

/// `None` if the prop would have nothing to rest on, is blocked, or would stay where it is.
pub fn nudged<S: Scene>(
    grab: &Grab<S::Id>,
    controls: &Controls,
    way: Way,
    settings: &Settings,
    scene: &S,
) -> Option<Placement<S::Id>> {
    let up = site::up_from(grab.up());
    let [first, second, _] = grab.footing.frame.along(up);
    let site = Site::on(grab.standing_point() + way([first, second], up) * settings.step(), up);
    site.rest(grab, controls, settings, scene)
        .filter(|placement| placement.blocked.is_none() && placement.pivot.distance(grab.body.pivot) > CONTACT)
}
