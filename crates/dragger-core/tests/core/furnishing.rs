//! Recipes on blocks, where the right answer can be worked out by hand.

use dragger_core::glam::{DAffine3, DVec3, dvec3};
use dragger_core::recipe::{Furnisher, Furnishing, Item, Obstacle, Recipe};
use dragger_core::{Bounds, Front, Level, Mesh, Profile, Prop, PropSet, Settings};

fn blocks(id: u32, parts: &[([f64; 3], [f64; 3])]) -> Prop<u32> {
    parts.iter().fold(Prop::new(id, DAffine3::IDENTITY), |prop, &(min, max)| {
        let bounds = Bounds { min: min.into(), max: max.into() };
        prop.with_mesh(Mesh::cuboid(bounds.size()).into(), DAffine3::from_translation(bounds.centre()))
    })
}

fn add(level: &mut PropSet<u32>, name: &str, parts: &[([f64; 3], [f64; 3])]) {
    let id = level.spare_id(0);
    level.insert(blocks(id, parts));
    level.set_name(id, name);
}

/// A floor from the origin with a wall along each side, a door at its near end, and prefabs that are named by their sizes.
fn room(width: f64, length: f64) -> PropSet<u32> {
    let mut level = PropSet::default();
    add(&mut level, "Floor", &[([0.0, -0.2, 0.0], [width, 0.0, length])]);
    add(&mut level, "Wall", &[([-0.2, 0.0, 0.0], [0.0, 3.0, length])]);
    add(&mut level, "Wall 2", &[([width, 0.0, 0.0], [width + 0.2, 3.0, length])]);
    add(&mut level, "Door", &[([0.5 * width - 0.5, 0.0, -0.1], [0.5 * width + 0.5, 2.0, 0.0])]);
    for (name, [x, y, z]) in
        [("cube", [1.0; 3]), ("stool", [0.4, 0.5, 0.4]), ("cup", [0.1; 3]), ("chest", [1.0, 0.6, 0.5])]
    {
        level.insert_prefab(name, blocks(0, &[([-0.5 * x, 0.0, -0.5 * z], [0.5 * x, y, 0.5 * z])]));
    }
    level
}

fn furnish(level: &PropSet<u32>, items: &[Item], seed: u64) -> (Furnishing<u32>, Vec<Bounds>) {
    let recipe = items.iter().cloned().fold(Recipe::default(), Recipe::with);
    let room = Furnisher::new(level, &recipe, &[], &Settings::default()).unwrap().run(seed);
    let boxes = room.plan.steps.iter().map(|step| Bounds::of(step.placement().unwrap().corners)).collect();
    (room, boxes)
}

#[test]
fn every_shelf_that_has_headroom_is_used() {
    let mut level = room(6.0, 6.0);
    let boards = [0.2, 0.6, 0.67, 1.2].map(|height| ([2.0, height - 0.02, 3.0], [3.0, height, 3.3]));
    add(&mut level, "Bookcase", &[&boards[..], &[([2.0, 0.0, 3.3], [3.0, 1.2, 3.32])]].concat());
    let (_, boxes) = furnish(&level, &[Item::new("Cup", ["cup"]).count(24).on("Bookcase")], 1);
    let mut heights: Vec<i64> = boxes.iter().map(|cup| (cup.min.y * 1000.0).round() as i64).collect();
    heights.sort();
    heights.dedup();
    assert_eq!((boxes.len(), heights), (24, vec![200, 670, 1200]));
}

#[test]
fn a_corridor_is_never_closed_and_the_rest_is_reported() {
    for seed in 0..10 {
        // A cube leaves 0.7 m at most, which is less than a walkway.
        let mut level = room(1.7, 12.0);
        add(&mut level, "Door 2", &[([0.3, 0.0, 12.0], [1.4, 2.0, 12.1])]);
        let (room, _) = furnish(&level, &[Item::new("Cube", ["cube"]).on("Floor")], seed);
        assert_eq!((room.furniture.len(), room.shortfalls[0].obstacle), (0, Obstacle::Walkway));
    }
    let (room, boxes) = furnish(&room(2.2, 12.0), &[Item::new("Cube", ["cube"]).count(5).against("Wall")], 0);
    assert!(
        room.shortfalls.is_empty() && boxes.iter().all(|cube| cube.min.x.abs() < 1e-3 && cube.min.z >= 1.0),
        "{boxes:?}"
    );
}

#[test]
fn what_is_in_the_way_is_moved_for_a_later_item() {
    // The chest can go only in the 1.3 m by the post, and five cubes leave that free by chance only now and then.
    let mut level = room(8.0, 9.0);
    add(&mut level, "Post", &[([0.4, 2.0, 4.0], [0.5, 2.1, 4.1])]);
    let items = [
        Item::new("Cube", ["cube"]).count(5).against("Wall"),
        Item::new("Chest", ["chest"]).against("Wall").near("Post", 1.41),
    ];
    for seed in 0..10 {
        assert_eq!(furnish(&level, &items, seed).0.shortfalls, [], "seed {seed}");
    }
}

#[test]
fn a_table_against_a_wall_has_its_seats_on_the_free_sides() {
    let mut level = room(8.0, 8.0);
    add(&mut level, "Table", &[([0.0, 0.0, 3.0], [1.0, 0.8, 5.0])]);
    let (room, boxes) = furnish(&level, &[Item::new("Stool", ["stool"]).count(4).around("Table")], 0);
    assert!(room.shortfalls.is_empty() && boxes.iter().all(|stool| stool.min.x >= 0.0), "{room:?}");
    let (room, _) = furnish(&level, &[Item::new("Stool", ["stool"]).count(40).around("Table")], 0);
    assert!((4..=10).contains(&room.furniture.len()) && room.furniture.len() + room.shortfalls[0].count == 40);
}

#[test]
fn a_profile_says_which_side_is_the_front() {
    let (mut level, mut profile) = (room(6.0, 6.0), Profile::default());
    profile.front = Some(Front::PlusX);
    level.insert_prefab("bed", level.prefab("chest").unwrap().with_profile(profile));
    let (room, boxes) =
        furnish(&level, &[Item::new("Chest", ["chest"]).against("Wall"), Item::new("Bed", ["bed"]).against("Wall")], 0);
    assert!(
        boxes[0].size().abs_diff_eq(dvec3(0.5, 0.6, 1.0), 1e-6)
            && boxes[1].size().abs_diff_eq(dvec3(1.0, 0.6, 0.5), 1e-6)
    );
    assert!((room.plan.steps[1].placement().unwrap().rotation * DVec3::X).abs_diff_eq(DVec3::X, 1e-6));
}

#[test]
fn an_item_goes_after_a_later_one_that_it_needs_and_another_thread_gets_the_same() {
    let (level, items) = (
        room(6.0, 6.0),
        [Item::new("Cup", ["cup"]).each(2).on("Cube*"), Item::new("Cube", ["cube"]).count(2).on("Floor")],
    );
    let furnisher =
        Furnisher::new(&level, &items.iter().cloned().fold(Recipe::default(), Recipe::with), &[], &Settings::default())
            .unwrap();
    let elsewhere = std::thread::spawn(move || furnisher.run(9)).join().unwrap();
    let names: Vec<&str> = elsewhere.furniture.iter().map(|prop| prop.name.as_str()).collect();
    assert_eq!(names, ["Cube", "Cube 2", "Cup", "Cup 2", "Cup 3", "Cup 4"]);
    assert_eq!(elsewhere, furnish(&level, &items, 9).0);
}

#[test]
fn what_is_only_near_something_stays_in_its_room() {
    let mut level = room(6.0, 6.0);
    add(&mut level, "Porch", &[([6.2, -0.2, 0.0], [12.0, 0.0, 6.0])]);
    add(&mut level, "Keg", &[([5.0, 0.0, 5.0], [6.0, 1.0, 6.0])]);
    let (room, boxes) = furnish(&level, &[Item::new("Stool", ["stool"]).count(12).near("Keg", 2.5)], 0);
    assert!(
        room.shortfalls.is_empty() && boxes.iter().all(|stool| stool.max.x <= 6.0 && stool.centre().z <= 6.0),
        "{boxes:?}"
    );
}
