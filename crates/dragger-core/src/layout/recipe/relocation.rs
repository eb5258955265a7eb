//! Moving props that are in the level already to where some rules say.

use super::Furnisher;
use crate::layout::building::contents::rooms_of;
use crate::layout::revise::carried_by;
use crate::level::recipe::{Item, Recipe, RecipeError, Rule};
use crate::level::{Draft, Identity, Level, Plan, Refusal, Settings, Step};
use crate::support::{MOST_CARRIED, Supports};

/// Each prop takes along what is on it. A piece of a building's floor in the selection stays, and names the room to keep to.
pub fn relocate<Id: Identity>(
    level: &dyn Level<Id = Id>,
    selection: &[Id],
    rules: &[Rule],
    settings: &Settings,
) -> Result<Plan<Id>, RecipeError> {
    let (floors, props): (Vec<Id>, Vec<Id>) = selection.iter().partition(|&&id| !rooms_of(level, &[id]).is_empty());
    let mut draft = Draft::new(level);
    for id in props {
        let plan = relocated(&draft, id, &floors, rules, settings)?;
        match plan {
            Ok(plan) => draft.follow(plan),
            Err(refusal) => draft.skip(Some(id), refusal),
        }
    }
    Ok(draft.into_plan("Move"))
}

/// The outer error is a fault in the rules, and the inner one is about this prop.
fn relocated<Id: Identity>(
    level: &dyn Level<Id = Id>,
    id: Id,
    floors: &[Id],
    rules: &[Rule],
    settings: &Settings,
) -> Result<Result<Plan<Id>, Refusal<Id>>, RecipeError> {
    let Some(prop) = level.prop(id) else { return Ok(Err(Refusal::Missing)) };
    if prop.profile.locked == Some(true) {
        return Ok(Err(Refusal::Locked));
    }
    let Some(load) = Supports::new(level, settings).carried(&[id]) else {
        return Ok(Err(Refusal::Overloaded(MOST_CARRIED)));
    };
    let moving = [vec![id], load].concat();
    let rest = Draft::hiding(level, moving.iter().flat_map(|&root| level.members(root)));
    let name = level.name(id).filter(|name| !name.trim().is_empty()).unwrap_or("Prop");
    let recipe = Recipe::default().with(Item { rules: rules.to_vec(), ..Item::new(name, [name]) });
    let furnishing =
        Furnisher::with_models(&rest, &recipe, floors, settings, &|_| Some(prop.clone().renamed(0)))?.run(0);
    Ok(match furnishing.plan.steps.first().and_then(Step::placement) {
        Some(placement) => Ok(carried_by(level, &[], &moving, &prop.roots[0].shift(&placement.poses[0]))),
        None => Err(furnishing.shortfalls.first().map_or(Refusal::Unsupported, |why| Refusal::Rule(why.to_string()))),
    })
}
