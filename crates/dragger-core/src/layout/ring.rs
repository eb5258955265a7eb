use super::placer::Placer;
use crate::edit::refused;
use crate::edit::stock::Stock;
use crate::edit::wish::Wish;
use crate::level::{Draft, Level, Pick, Plan, Refusal, Settings, World};
use crate::place::{Site, SurfaceFilter};
use glam::{DQuat, DVec3};

/// Sets `ring_count` props round a centre, each with its front (+Z) to it. The first has its pivot at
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
        let heading = Some((-spoke.x).atan2(-spoke.z).to_degrees() + first.heading);
        let point =
            placer.surface.under(centre + spoke, f64::INFINITY, &world).map_or(centre + spoke, |ground| ground.point);
        let fit = placer.fit(level, stock.choose(&mut dice), &Wish { by_pivot: true, heading, ..Wish::at(point) });
        placer.take(level, fit);
    }
    placer.plan
}
