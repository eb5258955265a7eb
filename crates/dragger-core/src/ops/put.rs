use super::lift_movable;
use crate::model::{Placement, Prop, Settings};
use crate::query::{MeasuredProp, World};
use crate::scene::{Draft, Level, Plan, Refusal, Scene, Step};
use crate::solve::{Controls, Site};

/// Rests some roots at a site, as one body, by the rules of a drag.
pub fn put<L: Level + ?Sized>(level: &L, roots: &[L::Id], site: &Site, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    if let Some(prop) = lift_movable(&mut draft, roots, settings).into_iter().reduce(Prop::with) {
        let grab = MeasuredProp::resting(prop.clone(), &World::new(&draft, settings, &prop));
        match rest(&grab, site, settings, &draft) {
            Ok(placement) => draft.push(Step::Move(placement)),
            Err(refusal) => draft.skip(Some(prop.id()), refusal),
        }
    }
    draft.into_plan("Put")
}

/// Rests a new instance of a prefab at a site.
pub fn add<L: Level + ?Sized>(level: &L, prefab: &str, site: &Site, settings: &Settings) -> Plan<L::Id> {
    let mut draft = Draft::new(level);
    let grab = level.prefab(prefab).map(MeasuredProp::standing).ok_or(Refusal::Missing);
    match grab.and_then(|grab| rest(&grab, site, settings, &draft)) {
        Ok(placement) => _ = draft.add(Some(prefab), placement),
        Err(refusal) => draft.skip(None, refusal),
    }
    draft.into_plan("Add")
}

fn rest<S: Scene>(
    grab: &MeasuredProp<S::Id>,
    site: &Site,
    settings: &Settings,
    scene: &S,
) -> Result<Placement<S::Id>, Refusal<S::Id>> {
    let placement = site.rest(grab, &Controls::default(), settings, scene).ok_or(Refusal::Unsupported)?;
    placement.blocked.map_or(Ok(placement), |blocked| Err(Refusal::Blocked(blocked)))
}
