//! Whole rooms, on real art.

use super::judge::{Shapes, Thing, faults, out_of_reach};
use crate::support::repository;
use dragger_fyrox::core::Target;
use dragger_fyrox::recipe::{LoadedRecipe, RecipeFile};
use dragger_test::{Error, Harness, Host, Scenario};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::futures::executor::block_on;
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::Plugin;
use fyrox::scene::graph::Graph;
use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use std::collections::HashSet;

#[derive(Clone, Debug, Default, Visit, Reflect)]
struct Game;

impl Plugin for Game {}

/// Furnishes as a game does, reads the room, and takes it out again.
fn furnished(recipe: &LoadedRecipe, graph: &mut Graph, seed: u64, shapes: &mut Shapes) -> Vec<Thing> {
    let is_part = |name: &str| ["Floor ", "Wall ", "Door"].iter().any(|stem| name.starts_with(stem));
    let level: Vec<_> = graph.pair_iter().filter(|(_, node)| is_part(node.name())).map(|(node, _)| node).collect();
    let mut things: Vec<Thing> = level
        .into_iter()
        .map(|node| shapes.thing(graph, node, graph[node].name_owned(), None, String::new()))
        .collect();
    let mut room = recipe.furnish(graph, seed).unwrap();
    assert_eq!(room.shortfalls, [], "seed {seed}");
    for prop in &room.furniture {
        let Target::Prop(on) = prop.on else { panic!("{} is outside", prop.name) };
        let item = recipe.file().recipe().items.iter().position(|item| item.name == prop.item);
        things.push(shapes.thing(
            graph,
            prop.id,
            format!("{} {}", prop.item, prop.model),
            item,
            graph[on].name_owned(),
        ));
    }
    room.change.undo(graph, &mut Vec::new());
    room.change.discard(graph);
    things
}

fn in_the_restaurant(test: impl FnOnce(&LoadedRecipe, &mut Graph) + Send + 'static) -> Result<(), Error> {
    let folder = repository().join("tests/recipes");
    let harness =
        Harness::new(Host::Game, Scenario::load(folder.join("empty-room.ron"))?).without_dragger().game_plugin(Game);
    harness.run(move |driver| {
        let resources: ResourceManager =
            driver.with_plugin(|_: &mut Game, context| context.resource_manager.clone())?;
        let recipe = block_on(LoadedRecipe::new(RecipeFile::read(folder.join("restaurant.ron"))?, &resources))?;
        driver.with_scene(move |scene| test(&recipe, &mut scene.graph))
    })
}

fn unreached(things: &[Thing]) -> Vec<String> {
    out_of_reach(things, Vec2::new(14.0, 23.0), Aabb::new(Vec3::ZERO, Vec3::splat(24.0)), "Table*")
}

#[test]
#[ignore = "needs ../shared"]
fn fifty_restaurants_stand_meet_every_rule_and_can_be_walked() -> Result<(), Error> {
    in_the_restaurant(|recipe, graph| {
        let (items, mut shapes, mut seen) = (&recipe.file().recipe().items, Shapes::default(), HashSet::new());
        let kinds: HashSet<_> = items.iter().flat_map(|item| &item.rules).map(std::mem::discriminant).collect();
        assert!(items.len() <= 25 && kinds.len() == 8);
        for seed in 0..50 {
            let things = furnished(recipe, graph, seed, &mut shapes);
            assert!(things.iter().filter(|thing| thing.item.is_some()).count() >= 150);
            assert_eq!((faults(&things, items), unreached(&things)), Default::default(), "seed {seed}");
            let tables = things.iter().filter(|thing| thing.name.starts_with("Table"));
            assert!(
                seen.insert(format!("{:?}", tables.map(|table| table.bounds).collect::<Vec<Aabb>>())),
                "seed {seed}"
            );
        }
    })
}

#[test]
#[ignore = "needs ../shared"]
fn the_judge_sees_each_kind_of_harm() -> Result<(), Error> {
    in_the_restaurant(|recipe, graph| {
        let (items, room) = (&recipe.file().recipe().items, furnished(recipe, graph, 0, &mut Shapes::default()));
        let find = |name: &str| room.iter().position(|thing| thing.name == name).unwrap();
        let outward =
            (room[find("Plate")].bounds.center() - room[find("Table")].bounds.center()).with_y(0.0).normalize();
        for (name, by, fault) in [
            ("Menu", Vec3::Y * 0.01, "Menu: does not touch"),
            ("Menu", Vec3::Y * -0.01, "Menu: collides with Table"),
            ("Plate", outward * 0.6, "Plate: is off balance"),
            ("Stove", Vec3::Z * 0.05, "Stove: breaks Against"),
            ("Hood", Vec3::Y * 0.1, "Hood: breaks Hang"),
            ("Chair", room[find("Chair")].front * -0.5, "Chair: breaks Around"),
        ] {
            let mut harmed = room.clone();
            harmed[find(name)].shift(by);
            let found = faults(&harmed, items);
            assert!(found.iter().any(|found| found.starts_with(fault)), "{fault} is not in {found:?}");
        }
        let mut barred = room.clone();
        barred
            .iter_mut()
            .filter(|thing| thing.name.starts_with("Wall Back"))
            .for_each(|wall| wall.shift(Vec3::Z * 22.2));
        assert_eq!(unreached(&barred).len(), 8);
    })
}
