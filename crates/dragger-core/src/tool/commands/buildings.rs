//! The commands about buildings.

use super::{Effect, Key};
use crate::layout::building::fittings::Fitting;
use crate::layout::building::remodel::{Alteration, NO_BUILDING, Remodel, planned};
use crate::level::layout::floorplan::Part;
use crate::level::{Draft, Level, Plan, Refusal, Skipped};
use crate::tool::Frame;
use glam::DVec3;

/// Changes each building that is selected, or has a selected piece. `edit` is given a point in the room of each such piece.
fn remodelling<Id: Key>(
    title: &str,
    frame: &Frame<Id>,
    level: &dyn Level<Id = Id>,
    edit: impl Fn(&mut Remodel<Id>, &[DVec3]) -> Result<(), String>,
) -> Effect<Id> {
    let (mut draft, buildings) = (Draft::new(level), super::layouts::layouts_of(frame.selection, level));
    for &building in &buildings {
        let plan = planned(title, Remodel::open(&draft, building), |remodel| {
            let room = |&id: &Id| {
                let member = level.layout_member(id).filter(|_| level.layout_of(id) == Some(building))?;
                let (storey, cell) = remodel.plan.place_of(Part::of(member.mark.key))?;
                Some(remodel.plan.in_world(cell.middle() + DVec3::Y * 0.5, storey as i32))
            };
            let rooms: Vec<DVec3> =
                frame.selection.iter().filter(|_| !frame.selection.contains(&building)).filter_map(room).collect();
            edit(remodel, &rooms)
        });
        if let ([], [Skipped { refusal: Refusal::Rule(why), .. }]) = (&plan.layouts[..], &plan.skipped[..]) {
            return Effect::Declined(why.clone());
        }
        draft.follow(plan);
    }
    if buildings.is_empty() { Effect::Declined(NO_BUILDING.into()) } else { draft.into_plan(title).into() }
}

/// A spin of one door, window or flight of stairs, which stays in its building. `None` for any other selection.
pub fn spun<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
    let &[prop] = frame.selection else { return None };
    let Fitting { building, number } = Fitting::of(prop, level)?;
    let mut plan = planned("Turn", Remodel::open(level, building), |remodel| remodel.turn_fitting(number));
    plan.layouts.iter_mut().for_each(|record| record.is_the_subject = false);
    Some(plan)
}

pub fn alter<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, alteration: &Alteration) -> Effect<Id> {
    remodelling("Change", frame, level, |remodel, _| remodel.make(alteration))
}

pub fn add_storey<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    remodelling("Add a Storey to", frame, level, |remodel, _| remodel.make(&Alteration::AddStorey))
}

pub fn remove_storey<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    remodelling("Take a Storey from", frame, level, |remodel, _| remodel.make(&Alteration::RemoveStorey))
}

pub fn add_roof<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    remodelling("Roof", frame, level, |remodel, _| remodel.make(&Alteration::AddRoof))
}

pub fn remove_roof<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    remodelling("Take the Roof off", frame, level, |remodel, _| remodel.make(&Alteration::RemoveRoof))
}

pub fn restyle<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, entry: &str) -> Effect<Id> {
    restyling(frame, level, entry, None)
}

/// A swap of a building's wall or floor, which keeps to the selected rooms. `None` for any other swap.
pub fn swap<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, old: &str, new: &str) -> Option<Effect<Id>> {
    let building = Remodel::open(level, level.layout_of(*frame.selection.first()?)?).ok()?;
    building.is_a_style(old).then(|| restyling(frame, level, new, Some(old)))
}

fn restyling<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, new: &str, old: Option<&str>) -> Effect<Id> {
    remodelling("Restyle", frame, level, |remodel, rooms| match rooms {
        [] => remodel.restyle(new, old, None),
        _ => rooms.iter().try_for_each(|&room| remodel.restyle(new, old, Some(room))),
    })
}
