use super::item::{Item, Wanted, key_of};
use super::placer::Placer;
use super::relay::lay;
use crate::edit::refused;
use crate::edit::wish::Wish;
use crate::level::{Draft, Layout, Level, Pick, Plan, Refusal, Ring, Scene, Settings, Shape, World};
use crate::place::{Site, SurfaceFilter};
use glam::{DQuat, DVec3};

/// Sets `ring_count` props round a centre, each with its front to it. The first is at
/// `first`, whose surface they all stand on and whose heading they all add.
pub fn ring<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    centre: DVec3,
    first: &Site,
    settings: &Settings,
) -> Plan<L::Id> {
    describe(level, picks, centre, first, settings)
        .map_or_else(|refusal| refused("Ring", refusal), |ring| lay(level, None, ring).named("Ring"))
}

pub fn describe<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    centre: DVec3,
    first: &Site,
    settings: &Settings,
) -> Result<Layout, Refusal<L::Id>> {
    let draft = Draft::new(level);
    let surface = SurfaceFilter::at(first.point, DVec3::Y, &World::bare(&draft, settings), |solid| {
        !draft.is_scattered(solid.prop())
    });
    let surface = surface.ok_or(Refusal::Unsupported)?;
    let [centre, at] = [centre, first.point].map(|point| point.with_y(surface.start.point.y));
    let settings = Settings { ring_count: settings.ring_count.round().clamp(1.0, 1000.0), ..*settings };
    Layout::new(level, Shape::Ring(Ring { centre, first: at, heading: first.heading }), picks, surface.bed(), &settings)
}

pub(super) fn items<S: Scene>(layout: &Layout, ring: &Ring, placer: &Placer<S::Id>, world: &World<S>) -> Wanted<S::Id> {
    let (count, entries) = (layout.settings.ring_count.round(), layout.entries_in_use());
    let item = |place: u32| {
        let spoke = DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(place) / count)
            * (ring.first - ring.centre).with_y(0.0);
        let (key, inward) = (key_of([place.into()]), -spoke.normalize_or_zero());
        let entry = layout.winner(&entries, key);
        let (measured, heading_of) = (&placer.models[entry].measured, |way: DVec3| way.x.atan2(way.z));
        let heading = heading_of(inward) - heading_of(measured.forward()) + ring.heading.to_radians();
        // Its pivot is as far from the centre as was asked, and its foot is on the spoke.
        let to_foot = measured.foot(measured.footing.side)
            - DVec3::ZERO.clamp(measured.body.aligned.min, measured.body.aligned.max);
        let foot =
            ring.centre.with_y(ring.first.y) + spoke + inward * inward.dot(DQuat::from_rotation_y(heading) * to_foot);
        let point = placer.surface.under(foot, f64::INFINITY, world).map_or(foot, |ground| ground.point);
        Item::new(key, entry, Wish { heading: Some(heading.to_degrees()), ..Wish::at(point) })
    };
    Wanted::new((0..count as u32).filter(|_| !entries.is_empty()).map(item).collect(), None)
}
