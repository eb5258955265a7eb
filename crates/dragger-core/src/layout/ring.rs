use super::placer::Placer;
use crate::edit::refused;
use crate::edit::stock::Stock;
use crate::edit::wish::Wish;
use crate::level::{Draft, Level, Pick, Plan, Refusal, Settings, World};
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
    let draft = Draft::new(level);
    let Some(stock) = Stock::of(level, picks) else { return refused("Ring", Refusal::Missing) };
    let world = World::bare(&draft, settings);
    let Some(surface) = SurfaceFilter::at(first.point, DVec3::Y, &world, |_| true) else {
        return refused("Ring", Refusal::Unsupported);
    };
    let (spoke, centre) = ((first.point - centre).with_y(0.0), centre.with_y(surface.start.point.y));
    let (count, mut dice) = (settings.ring_count.round().clamp(1.0, 1000.0), stock.dice(settings));
    let mut placer = Placer::new("Ring", stock.title("Ring"), surface, settings);
    for place in 0..count as u32 {
        let spoke = DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(place) / count) * spoke;
        let (model, inward) = (stock.choose(&mut dice), -spoke.normalize_or_zero());
        let (measured, heading_of) = (&model.measured, |way: DVec3| way.x.atan2(way.z));
        let heading = heading_of(inward) - heading_of(measured.forward()) + first.heading.to_radians();
        // Its pivot is as far from the centre as was asked, and its foot is on the spoke.
        let to_foot = measured.foot(measured.footing.side)
            - DVec3::ZERO.clamp(measured.body.aligned.min, measured.body.aligned.max);
        let foot = centre + spoke + inward * inward.dot(DQuat::from_rotation_y(heading) * to_foot);
        let point = placer.surface.under(foot, f64::INFINITY, &world).map_or(foot, |ground| ground.point);
        let fit = placer.fit(level, model, &Wish { heading: Some(heading.to_degrees()), ..Wish::at(point) });
        placer.take(level, fit);
    }
    placer.plan
}
