use super::lift_movable;
use crate::geometry::Ray;
use crate::level::undergrowth::undergrowth;
use crate::level::{Draft, Level, MeasuredProp, Placement, Plan, Prop, Refusal, Settings, Step, World};
use crate::place::{Controls, Site};

/// Rests some roots at a site, as one body, by the rules of a drag.
pub fn put<L: Level + ?Sized>(level: &L, roots: &[L::Id], site: &Site, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    if let Some(prop) = lift_movable(&mut draft, roots, settings).into_iter().reduce(Prop::with) {
        let measured = MeasuredProp::resting(prop.clone(), &World::new(&draft, settings, &prop));
        match rest(&measured, site, settings, &draft) {
            Ok(placement) => draft.push(Step::Move(placement)),
            Err(refusal) => draft.skip(Some(prop.id()), refusal),
        }
    }
    draft.into_plan("Put")
}

/// Rests a new instance of a prefab at a site.
pub fn add<L: Level + ?Sized>(level: &L, prefab: &str, site: &Site, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let measured = level.prefab(prefab).map(MeasuredProp::standing).ok_or(Refusal::Missing);
    match measured.and_then(|measured| rest(&measured, site, settings, &draft)) {
        Ok(placement) => _ = draft.add(Some(prefab), placement),
        Err(refusal) => draft.skip(None, refusal),
    }
    draft.into_plan("Add")
}

fn rest<L: Level>(
    measured: &MeasuredProp<L::Id>,
    site: &Site,
    settings: &Settings,
    level: &L,
) -> Result<Placement<L::Id>, Refusal<L::Id>> {
    let scene = &Draft::hiding(level, undergrowth(level, measured, &Ray::new(site.point, -site.up), f64::INFINITY));
    let placement = site.rest(measured, &Controls::default(), settings, scene).ok_or(Refusal::Unsupported)?;
    placement.blocked.map_or(Ok(placement), |blocked| Err(Refusal::Blocked(blocked)))
}
