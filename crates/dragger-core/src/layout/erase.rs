use super::paint::dabs;
use crate::edit::stock::is_picked;
use crate::geometry::Bounds;
use crate::level::{Level, Pick, Plan, Prop, Settings, Step};
use crate::place::Site;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// Removes the unlocked instances of some picks whose pivots the brush passes over, along a line of sites.
pub fn erase<L: Level + ?Sized>(level: &L, picks: &[Pick], line: &[Site], settings: &Settings) -> Plan<L::Id> {
    let (mut found, mut doomed) = (FxHashSet::default(), Vec::new());
    for (from, to) in line.first().into_iter().chain(line).zip(line) {
        doomed.extend(swept(level, picks, from.point, to, settings.brush_radius, &mut found));
    }
    Plan::new("Erase", doomed.iter().map(|prop| Step::Remove(prop.id())))
}

/// Those that one move of the brush passes over, and that are not yet `found`.
pub fn swept<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    from: DVec3,
    to: &Site,
    radius: f64,
    found: &mut FxHashSet<L::Id>,
) -> Vec<Prop<L::Id>> {
    let mut doomed: Vec<Prop<L::Id>> = Vec::new();
    for centre in dabs(from, to.point, radius) {
        level.visit_props(&Bounds::around(centre, DVec3::splat(radius)), &mut |id| {
            let is_under = |prop: &Prop<L::Id>| {
                let offset = prop.roots[0].transform.translation - centre;
                offset.reject_from_normalized(to.up).length() <= radius && prop.profile.locked != Some(true)
            };
            let prop = (!found.contains(&id) && is_picked(level, picks, id)).then(|| level.prop(id)).flatten();
            doomed.extend(prop.filter(|prop| is_under(prop) && found.insert(id)));
        });
    }
    doomed
}
