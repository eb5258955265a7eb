//! A recipe's room as a layout.

use super::{Furnisher, Furnishing, Furniture};
use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::layout::entry::{frame_near, salt_of};
use crate::layout::item::{Item, Repacking, Settled, Wanted, key_of};
use crate::layout::laying::stamp;
use crate::level::layout::Bed;
use crate::level::recipe::Recipe;
use crate::level::{
    Draft, Identity, Key, Layout, Level, Mark, Member, Pick, Record, Refusal, Room, Settings, Shape, Step, Target,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The layout that a recipe's props will belong to.
pub fn describe<L: Level + ?Sized>(
    level: &L,
    recipe: &Recipe,
    selection: &[L::Id],
    settings: &Settings,
) -> Option<Layout> {
    let mut models: Vec<&String> = recipe.items.iter().flat_map(|item| &item.models).collect();
    models.sort();
    models.dedup();
    let picks: Vec<Pick> = models.into_iter().map(|model| Pick::new(model, 1.0)).collect();
    let props = crate::level::props_of(level, selection);
    let targets = props.into_iter().filter_map(|id| level.name(id)).map(str::to_owned).collect();
    let (room, settings) = (Room { recipe: recipe.clone(), targets }, Settings { vary_seed: 0.0, ..*settings });
    Layout::new(level, Shape::Room(room), &picks, Bed::PLANE, &settings).ok()
}

fn key(item: &str, ordinal: usize) -> Key {
    key_of([salt_of(item).cast_signed(), ordinal as i64])
}

impl<Id: Identity> Furnishing<Id> {
    /// Has the plan store the room as a layout, under a spare id.
    pub(super) fn record(&mut self, id: Id, mut layout: Layout, seed: u64) {
        let Some(first) = self.plan.steps.first().and_then(Step::placement) else { return };
        layout.frame = frame_near(first.pivot);
        if let Shape::Room(room) = &mut layout.shape {
            room.recipe.seed = seed;
        }
        let names: Vec<String> = layout.entries.iter().map(|entry| entry.pick.prefab.clone()).collect();
        let items = self.items(&names, &FxHashSet::default());
        let mark =
            |(prop, item): (&Furniture<Id>, &Item)| (prop.id, Mark { key: item.key, stamp: stamp(&layout, item) });
        let marks = self.furniture.iter().zip(&items).map(mark).collect();
        layout.laid = items.iter().map(|item| item.key).collect();
        layout.laid.sort_unstable();
        self.plan.layouts = vec![Record {
            id,
            name: Some(layout.title()),
            layout: Some(Arc::new(layout)),
            marks,
            cells: Vec::new(),
            is_the_subject: true,
        }];
    }

    /// An item for each prop, with the next of its item's keys that is not `taken`. `models` are the entries' names.
    fn items(&self, models: &[String], taken: &FxHashSet<Key>) -> Vec<Item> {
        let mut next: FxHashMap<&str, std::ops::RangeFrom<usize>> = FxHashMap::default();
        let mut items = Vec::new();
        for (prop, step) in self.furniture.iter().zip(&self.plan.steps) {
            let Step::Add { placement, profile, .. } = step else { continue };
            let (ordinals, pose) = (next.entry(&prop.item).or_insert(0..), placement.poses[0]);
            let key =
                ordinals.map(|ordinal| key(&prop.item, ordinal)).find(|key| !taken.contains(key)).unwrap_or_default();
            let wish = Wish {
                rotation: pose.turn,
                scale: pose.scale,
                stretch: pose.stretch,
                is_exact: true,
                ..Wish::at(pose.position)
            };
            let entry = models.iter().position(|model| *model == prop.model).unwrap_or_default();
            let settled = Settled { name: Some(prop.item.clone()), profile: **profile };
            items.push(Item { settled: Some(settled.into()), ..Item::new(key, entry, wish) });
        }
        items
    }
}

/// The room round what has been edited `by_hand`. Those, and the others that are `taken`, count toward their items.
pub fn items<L: Level + ?Sized>(
    layout: &Layout,
    room: &Room,
    models: &[Model<L::Id>],
    level: &Draft<L>,
    by_hand: &[Member<L::Id>],
    taken: &FxHashSet<Key>,
) -> Result<Wanted<L::Id>, Refusal<L::Id>> {
    let keys_of = |item: &str| -> FxHashSet<Key> {
        (0..Recipe::MOST_PROPS)
            .take_while(|_| !taken.is_empty())
            .map(|ordinal| key(item, ordinal))
            .filter(|key| taken.contains(key))
            .collect()
    };
    let mut recipe = room.recipe.clone();
    for item in &mut recipe.items {
        for model in &mut item.models {
            let entry = layout.entries.iter().position(|entry| entry.pick.prefab == *model);
            model.clone_from(&models[entry.ok_or_else(|| Refusal::Rule(format!("The recipe needs {model}")))?].name);
        }
        item.count -= if item.each { 0 } else { (keys_of(&item.name).len() as u32).min(item.count) };
    }
    let is_a_target = |id: &L::Id| level.name(*id).is_some_and(|name| room.targets.iter().any(|target| target == name));
    let selection: Vec<L::Id> = match room.targets.is_empty() {
        true => Vec::new(),
        false => level.props().into_iter().filter(is_a_target).chain(by_hand.iter().map(|member| member.id)).collect(),
    };
    if selection.is_empty() && !room.targets.is_empty() {
        return Err(Refusal::Rule("What the recipe was run on has gone, or has another name".to_owned()));
    }
    let furnisher =
        Furnisher::new(level, &recipe, &selection, &layout.settings).map_err(|error| Refusal::Rule(error.message))?;
    let furnishing = furnisher.run(recipe.seed.wrapping_add(layout.settings.vary_seed as u64));
    let names: Vec<String> = models.iter().map(|model| model.name.clone()).collect();
    let holders: FxHashSet<L::Id> = furnishing
        .furniture
        .iter()
        .filter_map(|prop| if let Target::Prop(on) = prop.on { Some(on) } else { None })
        .collect();
    let mut items: Vec<(Item, &Furniture<L::Id>)> =
        furnishing.items(&names, taken).into_iter().zip(&furnishing.furniture).collect();

    // A count that is for each of something cannot be lowered, so the one that is nearest to each edited prop is left out.
    for line in recipe.items.iter().filter(|item| item.each) {
        for key in keys_of(&line.name).into_iter().collect::<std::collections::BTreeSet<Key>>() {
            let at =
                by_hand.iter().find(|member| member.mark.key == key).map(|member| level.bounds(member.id).centre());
            let distance = |item: &Item| at.map_or(0.0, |at| at.distance(item.wish.point));
            let spare =
                items.iter().enumerate().filter(|(_, (_, prop))| prop.item == line.name && !holders.contains(&prop.id));
            let nearest = spare.min_by(|a, b| distance(&a.1.0).total_cmp(&distance(&b.1.0))).map(|(place, _)| place);
            nearest.into_iter().for_each(|place| _ = items.remove(place));
        }
    }
    // What is thinned out takes along what is on it, which comes later in the list.
    let mut gone: FxHashSet<L::Id> = FxHashSet::default();
    items.retain(|(item, prop)| {
        let stays = layout.keeps(item.entry, item.key) && !matches!(prop.on, Target::Prop(on) if gone.contains(&on));
        gone.extend((!stays).then_some(prop.id));
        stays
    });
    Ok(Wanted {
        considered: None,
        repacking: Repacking::default(),
        items: items.into_iter().map(|(item, _)| item).collect(),
        refusals: furnishing
            .shortfalls
            .iter()
            .flat_map(|shortfall| vec![Refusal::Rule(shortfall.to_string()); shortfall.count])
            .collect(),
    })
}
