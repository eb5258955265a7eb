//! Changing a building from code.

use super::inspector::Inspector;
use super::kits::{TIDY, block, made_up, prop};
use dragger_core::recipe::{Furnisher, Item, Recipe};
use dragger_core::*;
use glam::{DAffine3, DVec3, dvec3};

const FLOOR: f64 = 0.12;

/// A building of 2 m cells and 3 m storeys, whose first room is 8 m by 6 m.
#[derive(Clone)]
struct House {
    level: PropSet<u32>,
    id: u32,
}

impl House {
    fn new() -> Self {
        let mut level = made_up(super::kits::Recipe { extras: 0b1111_1001, ..TIDY });
        let kit = Kit::of(&level, &[]).unwrap();
        level.apply(&ops::building(&level, &kit, DVec3::ZERO, dvec3(8.0, 0.0, 6.0), &Settings::default()));
        Self { id: level.layouts()[0], level }
    }

    #[track_caller]
    fn alter(&mut self, alteration: Alteration) -> Plan<u32> {
        let plan = ops::alter(&self.level, self.id, &alteration);
        assert!(plan.skipped.is_empty(), "{:?}", plan.skipped);
        self.level.apply(&plan);
        plan
    }

    #[track_caller]
    fn fit(&mut self, piece: &str, at: [f64; 3]) -> u32 {
        let before = self.named(piece);
        self.alter(Alteration::Fit { piece: piece.to_owned(), at: at.into(), turns: 0 });
        self.named(piece).into_iter().find(|id| !before.contains(id)).unwrap()
    }

    fn named(&self, name: &str) -> Vec<u32> {
        self.level.props().into_iter().filter(|&id| self.level.name(id) == Some(name)).collect()
    }

    fn put(&mut self, id: u32, from: [f64; 3], to: [f64; 3]) {
        self.level.insert(prop(id, &block(from, to), DAffine3::IDENTITY));
    }

    fn middle(&self, id: u32) -> DVec3 {
        self.level.bounds(id).centre()
    }

    /// The name of the first piece that a ray meets, and how far that is.
    fn sees(&self, from: [f64; 3], direction: DVec3) -> Option<(&str, f64)> {
        let met = *Inspector::of(&self.level).cast(from.into(), direction).first()?;
        Some((self.level.name(met.id)?, (met.distance * 100.0).round() / 100.0))
    }

    fn findings(&self) -> Vec<Finding<u32>> {
        Audit::of(&self.level, &Settings::default(), 0.001).run()
    }

    fn errors(&self) -> Vec<Finding<u32>> {
        self.findings().into_iter().filter(|finding| finding.severity == Severity::Error).collect()
    }

    fn pieces(&self) -> Vec<(String, [i64; 3])> {
        let piece = |id: u32| {
            (self.level.name(id).unwrap().to_owned(), (self.middle(id) * 1e4).round().as_i64vec3().to_array())
        };
        let mut pieces: Vec<_> = self.level.props().into_iter().map(piece).collect();
        pieces.sort();
        pieces
    }
}

#[test]
fn a_wall_takes_along_what_is_in_it_on_it_against_it_and_over_it() {
    let mut house = House::new();
    house.alter(Alteration::AddStorey);
    house.alter(Alteration::AddRoof);
    let [door, window] = [("door", 1.0), ("window", 4.0)].map(|(piece, height)| house.fit(piece, [8.0, height, 3.0]));
    let [cupboard, jar, picture, table] = [9000, 9001, 9002, 9003];
    house.put(cupboard, [7.3, FLOOR, 0.5], [7.9, 1.5, 1.5]);
    house.put(jar, [7.35, 1.5, 0.9], [7.5, 1.7, 1.1]);
    house.put(picture, [7.87, 1.5, 4.5], [7.9, 2.1, 5.3]);
    house.put(table, [3.0, FLOOR, 2.0], [5.0, 0.9, 3.0]);
    let before = house.clone();
    house.alter(Alteration::MoveWall(dvec3(8.0, 1.0, 5.0), dvec3(10.1, 1.0, 5.0)));
    for id in [door, window, cupboard, jar, picture] {
        assert!((house.middle(id) - before.middle(id)).abs_diff_eq(DVec3::X * 2.0, 1e-6), "{id}");
    }
    assert_eq!(house.middle(table), before.middle(table));
    assert_eq!([1.0, 4.0].map(|height| house.sees([9.0, height, 3.0], DVec3::NEG_Y)), [Some(("floor", 0.88)); 2]);
    assert_eq!(house.sees([9.0, 4.0, 3.0], DVec3::Y), Some(("roof", 2.0)));
    assert!(before.named("wall").iter().all(|wall| house.named("wall").contains(wall)), "a wall was made anew");
    assert_eq!((house.named("door").len(), house.errors()), (1, vec![]));

    house.alter(Alteration::MoveWall(dvec3(10.0, 1.0, 5.0), dvec3(8.0, 1.0, 5.0)));
    house.level.remove(cupboard);
    [jar, picture, table].into_iter().for_each(|id| _ = house.level.remove(id));
    let mut before = before;
    [cupboard, jar, picture, table].into_iter().for_each(|id| _ = before.level.remove(id));
    assert_eq!(house.pieces(), before.pieces());
}

#[test]
fn props_come_up_onto_a_new_floor_and_out_of_a_new_wall() {
    let mut house = House::new();
    house.put(9000, [9.0, 0.0, 1.0], [10.0, 1.0, 2.0]);
    house.put(9001, [3.7, FLOOR, 2.5], [4.7, 1.0, 3.5]);
    house.put(9002, [4.3, 1.0, 2.8], [4.5, 1.2, 3.0]);
    house.alter(Alteration::Extend(dvec3(8.0, 0.0, 0.0), dvec3(12.0, 0.0, 4.0)));
    house.alter(Alteration::Extend(dvec3(4.0, 0.0, 0.0), dvec3(4.0, 0.0, 6.0)));
    assert!((house.level.bounds(9000).min.y - FLOOR).abs() < 2e-3);
    assert!((house.level.bounds(9001).min.x - 4.1).abs() < 5e-3 && (house.level.bounds(9002).min.x - 4.7).abs() < 5e-3);
    assert_eq!(house.errors(), []);
}

#[test]
fn a_wall_pushes_what_it_would_pass_and_nothing_changes_sides() {
    let mut house = House::new();
    let [table, cup, chair, picture, barrel] = [9000, 9001, 9002, 9003, 9004];
    house.put(table, [5.0, FLOOR, 2.0], [6.4, 0.9, 3.0]);
    house.put(cup, [5.5, 0.9, 2.4], [5.6, 1.0, 2.5]);
    house.put(chair, [4.2, FLOOR, 2.2], [4.7, 0.6, 2.7]);
    house.put(picture, [5.5, 1.5, 0.1], [6.3, 2.1, 0.13]);
    house.put(barrel, [2.0, 0.0, 7.0], [2.6, 0.9, 7.6]);
    let before = house.clone();
    house.alter(Alteration::MoveWall(dvec3(8.0, 1.0, 5.0), dvec3(4.0, 1.0, 5.0)));
    house.alter(Alteration::MoveWall(dvec3(1.0, 1.0, 6.0), dvec3(1.0, 1.0, 8.0)));
    let room = Bounds::of([dvec3(0.099, 0.0, 0.099), dvec3(3.901, 3.0, 7.9)]);
    for id in [table, cup, chair, picture] {
        let own = house.level.bounds(id);
        assert!(own.min.cmpge(room.min).all() && own.max.cmple(room.max).all(), "{id}: {own:?}");
        assert!((own.min.y - before.level.bounds(id).min.y).abs() < 2e-3, "{id}: {own:?}");
    }
    let on_the_table = |house: &House| house.middle(cup) - house.middle(table);
    assert!(on_the_table(&house).abs_diff_eq(on_the_table(&before), 2e-3));
    assert!((house.level.bounds(barrel).min.z - 8.1).abs() < 5e-3);
    assert_eq!(house.errors(), []);
}

#[test]
fn what_is_across_a_new_door_moves_aside() {
    let mut house = House::new();
    let [chest, banner, rug, bench] = [9000, 9001, 9002, 9003];
    house.put(chest, [2.5, FLOOR, 0.1], [3.5, 0.8, 0.6]);
    house.put(banner, [2.7, 1.2, 0.1], [3.3, 2.6, 0.13]);
    house.put(rug, [2.4, FLOOR, 0.7], [3.6, FLOOR + 0.02, 2.0]);
    house.put(bench, [6.4, FLOOR, 0.1], [7.6, 0.6, 0.5]);
    let before = house.clone();
    house.fit("door", [3.0, 1.0, 0.0]);
    house.fit("window", [7.0, 1.0, 0.0]);
    for (x, height) in [(2.6, 0.5), (3.0, 0.5), (3.4, 0.5), (2.6, 1.8), (3.0, 1.8), (3.4, 1.8)] {
        let met = Inspector::of(&house.level).distance(dvec3(x, height, -1.0), DVec3::Z);
        assert!(met > 2.1, "{met} at {x}, {height}");
    }
    let [slid, stayed] = [banner, rug].map(|id| house.middle(id) - before.middle(id));
    assert!(slid.y.abs() + slid.z.abs() < 1e-6 && stayed == DVec3::ZERO, "{slid} {stayed}");
    assert_eq!((house.middle(bench), house.findings()), (before.middle(bench), vec![]));
}

#[test]
fn the_audit_finds_a_building_in_another_and_a_wall_through_a_prop() {
    let mut house = House::new();
    house.put(9000, [4.5, 0.0, -12.0], [5.7, 1.4, 0.05]);
    assert_eq!(house.errors().len(), 1, "{:?}", house.findings());

    let mut house = House::new();
    let (kit, corners) = (Kit::of(&house.level, &[]).unwrap(), (dvec3(25.0, 0.0, 3.0), dvec3(31.0, 0.0, 9.0)));
    house.level.apply(&ops::building(&house.level, &kit, corners.0, corners.1, &Settings::default()));
    let other = house.level.layouts().into_iter().find(|&id| id != house.id).unwrap();
    assert_eq!(house.errors(), []);
    let moved = (*house.level.layout(other).unwrap().layout()).clone();
    house.level.apply(&ops::lay(
        &house.level,
        Some(other),
        moved.shifted(&DAffine3::from_translation(DVec3::X * -20.0)),
    ));
    assert!(house.errors().iter().any(|error| error.other == Some(Target::Prop(house.id))));
}

#[test]
fn a_door_is_a_way_in_only_with_ground_before_it() {
    let mut house = House::new();
    house.alter(Alteration::AddStorey);
    house.fit("door", [3.0, 1.0, 0.0]);
    house.fit("door", [7.0, 4.0, 0.0]);
    assert_eq!(house.findings().iter().map(|finding| finding.fault).collect::<Vec<_>>(), [Fault::Shut]);
    house.put(9000, [6.0, 0.0, -2.0], [8.0, 2.9, -0.25]);
    assert_eq!(house.findings(), []);
}

#[test]
fn rooms_join_or_have_one_wall_between_them() {
    let (corners, eye) = ((dvec3(8.0, 0.0, 2.0), dvec3(12.0, 0.0, 6.0)), [1.0, 1.0, 3.0]);
    let (mut joined, mut apart) = (House::new(), House::new());
    joined.alter(Alteration::Extend(corners.0, corners.1));
    apart.alter(Alteration::AddRoom(corners.0, corners.1));
    assert_eq!((joined.sees(eye, DVec3::X), joined.named("wall").len()), (Some(("wall", 10.9)), 18));
    assert_eq!((apart.sees(eye, DVec3::X), apart.named("wall").len()), (Some(("wall", 6.9)), 20));

    // A partition moves too, and stops before it would close a room up.
    apart.alter(Alteration::MoveWall(dvec3(8.0, 1.0, 3.0), dvec3(30.0, 1.0, 3.0)));
    assert_eq!((apart.sees(eye, DVec3::X), apart.named("floor").len()), (Some(("wall", 8.9)), 16));
    apart.alter(Alteration::Cut(dvec3(10.0, 0.0, 2.0), dvec3(10.0, 0.0, 6.0)));
    assert_eq!(apart.pieces(), joined.pieces());
    joined.alter(Alteration::Cut(corners.0, corners.1));
    assert_eq!(joined.pieces(), House::new().pieces());
}

#[test]
fn a_corridor_makes_one_building_of_two() {
    let mut house = House::new();
    let kit = Kit::of(&house.level, &[]).unwrap();
    house.level.apply(&ops::building(
        &house.level,
        &kit,
        dvec3(14.0, 0.0, 0.0),
        dvec3(18.0, 0.0, 4.0),
        &Settings::default(),
    ));
    let door = Alteration::Fit { piece: "door".to_owned(), at: dvec3(18.0, 1.0, 1.0), turns: 0 };
    let other = house.level.layouts().into_iter().find(|&id| id != house.id).unwrap();
    house.level.apply(&ops::alter(&house.level, other, &door));
    house.alter(Alteration::Extend(dvec3(8.0, 0.0, 0.0), dvec3(14.0, 0.0, 2.0)));
    assert_eq!((house.level.layouts().len(), house.named("floor").len()), (1, 12 + 3 + 4));
    assert_eq!(house.sees([1.0, 2.5, 1.0], DVec3::X), Some(("door", 16.9)));
    assert_eq!(house.findings(), []);
}

#[test]
fn no_wall_is_doubled_where_two_buildings_meet() {
    let mut house = House::new();
    let kit = Kit::of(&house.level, &[]).unwrap();
    house.level.apply(&ops::building(
        &house.level,
        &kit,
        dvec3(10.0, 0.0, 0.0),
        dvec3(14.0, 0.0, 4.0),
        &Settings::default(),
    ));
    let (mut edited, wider) = (house.clone(), Alteration::MoveWall(dvec3(8.0, 1.0, 1.0), dvec3(10.0, 1.0, 1.0)));
    house.alter(wider.clone());
    assert_eq!((house.level.layouts().len(), house.named("wall").len(), house.errors()), (1, 16 + 6, vec![]));

    // One with a hand edit is not made anew.
    let wall = Inspector::of(&edited.level).cast(dvec3(11.0, 1.0, 1.0), DVec3::X)[0].id;
    edited.level.apply(&ops::delete(&edited.level, &[wall], &Settings::default()));
    let plan = ops::alter(&edited.level, edited.id, &wider);
    assert!(plan.steps.is_empty() && matches!(plan.skipped[0].refusal, Refusal::Blocked(_)));
}

#[test]
fn a_deleted_door_gives_the_wall_back_and_a_deleted_wall_stays_away() {
    let mut house = House::new();
    let door = house.fit("door", [3.0, 1.0, 0.0]);
    assert_eq!((house.sees([3.0, 1.0, 3.0], DVec3::NEG_Z), house.findings()), (None, vec![]));
    house.level.apply(&ops::delete(&house.level, &[door], &Settings::default()));
    assert_eq!(house.pieces(), House::new().pieces());
    assert_eq!(house.findings().iter().map(|finding| finding.fault).collect::<Vec<_>>(), [Fault::Shut]);

    let wall = Inspector::of(&house.level).cast(dvec3(3.0, 1.0, 3.0), DVec3::Z)[0].id;
    house.level.apply(&ops::delete(&house.level, &[wall], &Settings::default()));
    house.alter(Alteration::AddRoof);
    assert_eq!((house.sees([3.0, 1.0, 3.0], DVec3::Z), house.findings()), (None, vec![]));
}

#[test]
fn stairs_open_the_floor_and_are_the_way_up() {
    let mut house = House::new();
    house.fit("door", [3.0, 1.0, 0.0]);
    house.alter(Alteration::AddStorey);
    let shut: Vec<f64> = house.findings().iter().map(|finding| house.middle(finding.prop).y.round()).collect();
    assert_eq!(shut, [3.0]);

    // In the last column they can only go along it.
    let stairs = house.fit("stairs", [7.0, 0.0, 3.0]);
    assert_eq!((house.named("floor").len(), house.findings()), (23, vec![]));
    let [near, far] = [2.2, 3.8].map(|z| house.sees([7.0, 5.0, z], DVec3::NEG_Y).unwrap());
    assert_eq!((near.0, far.0, near.1.min(far.1)), ("stairs", "stairs", 2.0));
    house.level.apply(&ops::delete(&house.level, &[stairs], &Settings::default()));
    assert_eq!(house.named("floor").len(), 24);
}

#[test]
fn an_l_has_five_hips_and_a_valley() {
    let mut house = House::new();
    house.alter(Alteration::Cut(dvec3(0.0, 0.0, 4.0), dvec3(8.0, 0.0, 6.0)));
    house.alter(Alteration::Extend(dvec3(0.0, 0.0, 4.0), dvec3(4.0, 0.0, 8.0)));
    house.alter(Alteration::AddRoof);
    assert_eq!(["roof", "roof_hip", "roof_valley"].map(|name| house.named(name).len()), [6, 5, 1]);
    // It rises by 0.6 m in each metre from the nearest wall.
    for (x, z, inward) in [(0.5, 3.0, 0.5), (7.7, 1.5, 0.3), (3.5, 3.2, 0.8), (1.9, 1.9, 1.9), (3.0, 7.0, 1.0)] {
        let height = 20.0 - house.sees([x, 20.0, z], DVec3::NEG_Y).unwrap().1;
        assert!((height - 3.1 - 0.6 * inward).abs() < 0.011, "{height} at {x}, {z}");
    }
}

#[test]
fn one_room_takes_another_style() {
    let mut house = House::new();
    house.alter(Alteration::AddRoom(dvec3(8.0, 0.0, 0.0), dvec3(12.0, 0.0, 2.0)));
    house.alter(Alteration::Restyle { piece: "wall_brick".to_owned(), room: Some(dvec3(9.0, 1.0, 1.0)) });
    assert_eq!(["wall", "wall_brick"].map(|name| house.named(name).len()), [13, 6]);
    house.alter(Alteration::Restyle { piece: "wall_brick".to_owned(), room: None });
    assert_eq!(["wall", "wall_brick"].map(|name| house.named(name).len()), [0, 19]);
}

#[test]
fn a_recipe_keeps_to_the_selected_room_and_away_from_its_doors_and_windows() {
    let mut house = House::new();
    house.alter(Alteration::AddRoom(dvec3(8.0, 0.0, 0.0), dvec3(14.0, 0.0, 6.0)));
    house.alter(Alteration::Restyle { piece: "wall_brick".to_owned(), room: None });
    house.alter(Alteration::AddRoof);
    house.fit("door", [8.0, 1.0, 3.0]);
    house.fit("window", [3.0, 1.0, 0.0]);
    house.level.insert_prefab("chest", prop(0, &block([-0.4, 0.0, -0.25], [0.4, 1.2, 0.25]), DAffine3::IDENTITY));
    let recipe = Recipe::default().with(Item::new("Chest", ["chest"]).count(40).against("Wall"));
    let tile = Inspector::of(&house.level).cast(dvec3(1.0, 1.0, 1.0), DVec3::NEG_Y)[0].id;
    let room = Furnisher::new(&house.level, &recipe, &[tile], &Settings::default()).unwrap().run(1);
    house.level.apply(&room.plan);
    let keep_out = [[7.0, 2.5, 8.0, 3.5], [2.5, 0.0, 3.5, 0.7]]
        .map(|[x0, z0, x1, z1]| Bounds::of([dvec3(x0, 0.0, z0), dvec3(x1, 3.0, z1)]));
    assert!(room.furniture.len() >= 16, "{}", room.furniture.len());
    for own in room.furniture.iter().map(|chest| house.level.bounds(chest.id)) {
        assert!(own.min.cmpgt(DVec3::ZERO).all() && own.max.cmplt(dvec3(8.0, 3.0, 6.0)).all(), "{own:?}");
        assert!(!keep_out.iter().any(|space| space.intersects(&own)), "{own:?}");
    }
}

#[test]
fn a_wood_makes_room_for_a_building_and_closes_behind_it() {
    let mut house = House::new();
    house.level.insert_prefab("shrub", prop(0, &block([-0.2, 0.0, -0.2], [0.2, 0.5, 0.2]), DAffine3::IDENTITY));
    let outline = [[-4.0, -4.0], [20.0, -4.0], [20.0, 10.0], [-4.0, 10.0]].map(|[x, z]| dvec3(x, 0.0, z));
    house.level.apply(&ops::area(&house.level, &[Pick::new("shrub", 1.0)], &outline, &Settings::default()));
    let (before, wing) = (house.pieces(), (dvec3(8.0, 0.0, 0.0), dvec3(16.0, 0.0, 6.0)));
    let indoors = |house: &House| {
        house
            .named("shrub")
            .into_iter()
            .filter(|&id| Bounds::of([DVec3::ZERO, wing.1 + DVec3::Y]).intersects(&house.level.bounds(id)))
            .count()
    };
    assert!(indoors(&house) > 5);
    house.alter(Alteration::Extend(wing.0, wing.1));
    assert_eq!(indoors(&house), 0);
    house.alter(Alteration::Cut(wing.0, wing.1));
    assert_eq!(house.pieces(), before);
}

#[test]
fn an_edit_of_a_large_building_touches_only_what_it_changes() {
    let mut house = House::new();
    house.alter(Alteration::Extend(DVec3::ZERO, dvec3(220.0, 0.0, 200.0)));
    house.alter(Alteration::AddRoof);
    assert_eq!(house.named("floor").len(), 11_000);
    assert_eq!(
        house.alter(Alteration::Fit { piece: "door".to_owned(), at: dvec3(3.0, 1.0, 0.0), turns: 0 }).steps.len(),
        2
    );
    assert!(house.alter(Alteration::Extend(dvec3(100.0, 0.0, 0.0), dvec3(104.0, 0.0, -2.0))).steps.len() < 40);

    for too_much in [Alteration::AddStorey, Alteration::Extend(DVec3::ZERO, DVec3::splat(1e9))] {
        let plan = ops::alter(&house.level, house.id, &too_much);
        assert!(
            plan.steps.is_empty()
                && plan.skipped[0].refusal.describe(|_| String::new()).contains("at most 20000 cells")
        );
    }
}

#[test]
fn a_cutaway_finds_the_storeys_of_what_was_built_by_hand() {
    let mut house = House { level: PropSet::default(), id: 0 };
    for (first, base) in [(0, 0.0), (10, 3.0)] {
        house.put(first, [0.0, base - 0.2, 0.0], [6.0, base, 6.0]);
        house.put(first + 1, [0.0, base, 0.0], [6.0, base + 2.8, 0.2]);
        house.put(first + 2, [0.0, base, 5.8], [6.0, base + 2.8, 6.0]);
        house.put(first + 3, [0.0, base, 0.2], [0.2, base + 2.8, 5.8]);
        house.put(first + 4, [5.8, base, 0.2], [6.0, base + 2.8, 5.8]);
        house.put(first + 5, [2.0, base, 2.0], [3.0, base + 0.8, 3.0]);
    }
    house.put(20, [-0.5, 5.8, -0.5], [6.5, 7.0, 6.5]);
    house.put(30, [20.0, 8.0, 0.0], [21.0, 9.0, 1.0]);
    let sorted = |ids: &[u32]| {
        ids.iter().copied().collect::<std::collections::BTreeSet<u32>>().into_iter().collect::<Vec<u32>>()
    };
    let [ground, upper] = [0, 1].map(|storey| Cutaway::of(&house.level, storey));
    assert_eq!(
        (ground.storeys(), sorted(ground.above()), sorted(upper.above())),
        (2, vec![10, 11, 12, 13, 14, 15, 20], vec![20])
    );
    let view = View::looking_at(
        dvec3(14.0, 12.0, 16.0),
        dvec3(3.0, 0.0, 3.0),
        Lens::Perspective { fov: 1.0 },
        [800.0, 600.0].into(),
    );
    assert_eq!(sorted(&ground.near_walls(&house.level, &view)), [2, 4]);

    // From over the room and a little to one side, the near wall is the one at the bottom of the picture.
    let (eye, lens) = (dvec3(7.0, 30.0, 5.0), Lens::Perspective { fov: 1.0 });
    let steep = View::looking_at(eye, dvec3(7.0, 0.0, 3.0), lens, [800.0, 600.0].into());
    assert_eq!(sorted(&ground.near_walls(&house.level, &steep)), [2]);
}
