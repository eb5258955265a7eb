//! A layout depends on its description, the level and its hand edits, and on nothing else.

use dragger_core::glam::{DAffine3, DVec3, Vec3, Vec3Swizzles, dvec3};
use dragger_core::layouts::{Given, Revision};
use dragger_core::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(29), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// A box whose pivot is at its foot.
fn block(size: DVec3) -> Prop<u32> {
    let middle = DAffine3::from_translation(DVec3::Y * 0.5 * size.y);
    Prop::new(0, DAffine3::IDENTITY).with_mesh(Mesh::cuboid(size).into(), middle)
}

fn land(height: f32) -> Prop<u32> {
    let point = |x: f32, z: f32| Vec3::new(x, height * (x / 7.0).sin() * (z / 9.0).cos(), z);
    let vertices: Vec<Vec3> = (0..61 * 61).map(|at| point((at % 61 - 30) as f32, (at / 61 - 30) as f32)).collect();
    let cells = (0..60 * 61).filter(|at| at % 61 < 60);
    let faces: Vec<[u32; 3]> = cells.flat_map(|at| [[at, at + 61, at + 1], [at + 1, at + 61, at + 62]]).collect();
    Prop::new(0, DAffine3::IDENTITY).with_mesh(Mesh::new(vertices, faces).into(), DAffine3::IDENTITY)
}

/// A wood with flowers, a fenced road through it, and a hut to put down.
#[derive(Clone)]
struct Country {
    level: PropSet<u32>,
    wood: u32,
    road: u32,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Density(f64),
    Pines(f64),
    Seed(u8),
    RoadCorner(usize, f64, f64),
    WoodCorner(usize, f64, f64),
    Hut(f64, f64),
}

const WOOD: [[f64; 2]; 4] = [[-14.0, -12.0], [14.0, -12.0], [14.0, 12.0], [-14.0, 12.0]];
const ROAD: [[f64; 2]; 3] = [[-18.0, -3.0], [0.0, 2.0], [18.0, -1.0]];

fn above([x, z]: [f64; 2]) -> DVec3 {
    dvec3(x, 0.3, z)
}

fn changes() -> impl Strategy<Value = Change> {
    prop_oneof![
        (0.1..1.0).prop_map(Change::Density),
        (0.0..1.0).prop_map(Change::Pines),
        (0..4_u8).prop_map(Change::Seed),
        (0..3_usize, -4.0..4.0, -6.0..6.0).prop_map(|(place, x, z)| Change::RoadCorner(place, x, z)),
        (0..4_usize, -5.0..5.0, -5.0..5.0).prop_map(|(place, x, z)| Change::WoodCorner(place, x, z)),
        (-12.0..12.0, -10.0..10.0).prop_map(|(x, z)| Change::Hut(x, z)),
    ]
}

impl Country {
    fn new(height: f32) -> Self {
        let (mut level, mut settings) = (PropSet::default(), Settings::default());
        level.insert(land(height));
        for (name, size) in [
            ("pine", dvec3(0.8, 3.0, 0.8)),
            ("oak", dvec3(1.0, 2.2, 1.0)),
            ("birch", dvec3(0.7, 2.8, 0.7)),
            ("flower", dvec3(0.15, 0.2, 0.15)),
            ("paving", dvec3(1.5, 0.08, 1.5)),
            ("panel", dvec3(2.0, 1.0, 0.1)),
            ("hut", dvec3(3.0, 2.0, 3.0)),
        ] {
            level.insert_prefab(name, block(size));
        }
        (settings.brush_spacing, settings.brush_spin, settings.brush_scale) = (2.5, 180.0, 0.15);
        let mut flower = Pick::new("flower", 1.0);
        (flower.variation.spacing, flower.near) = (Some(0.9), Some(("pine".to_owned(), 1.5).into()));
        level.apply(&ops::area(
            &level,
            &[Pick::new("pine", 1.0), Pick::new("oak", 1.0), flower],
            &WOOD.map(above),
            &settings,
        ));
        let wood = level.layouts()[0];
        let lanes = [Pick::new("paving", 1.0), Pick::new("panel", 1.0)];
        level.apply(&ops::path(&level, &lanes, &Route::new(ROAD.map(above)), &settings));
        let road = level.layouts().into_iter().find(|&id| id != wood).unwrap();
        Self { level, wood, road }
    }

    fn layout(&self, id: u32) -> Layout {
        (*self.level.layout(id).unwrap().layout()).clone()
    }

    fn lay(&mut self, id: u32, layout: Layout) {
        self.level.apply(&ops::lay(&self.level, Some(id), layout));
    }

    fn revise(&mut self, revision: Revision) {
        self.lay(self.wood, self.layout(self.wood).revised(&revision).unwrap());
    }

    /// Carries a plan out as a host does, with what layouts do about it.
    fn by_hand(&mut self, plan: &Plan<u32>) {
        let before = plan.steps.iter().filter_map(Step::subject).map(|id| self.level.bounds(id));
        let after = plan.steps.iter().filter_map(Step::placement).map(|placement| Bounds::of(placement.corners));
        let boxes: Vec<Bounds> = before.chain(after).collect();
        self.level.apply(plan);
        self.level.apply(&ops::follow(&self.level, &boxes));
    }

    fn make(&mut self, change: Change) {
        let (road, wood) = (self.road, self.wood);
        let mut move_corner = |id: u32, place: usize, to: DVec3| {
            let mut layout = self.layout(id);
            layout.shape.move_corner(place, to);
            self.lay(id, layout);
        };
        match change {
            Change::RoadCorner(place, x, z) => move_corner(road, place, above(ROAD[place]) + dvec3(x, 0.0, z)),
            Change::WoodCorner(place, x, z) => move_corner(wood, place, above(WOOD[place]) + dvec3(x, 0.0, z)),
            Change::Density(share) => self.revise(Revision::default().with("density", share)),
            Change::Pines(share) => self.revise(Revision::of_entry("pine").with("density", share)),
            Change::Seed(seed) => self.revise(Revision::default().with("seed", f64::from(seed))),
            Change::Hut(x, z) => {
                const HUT: u32 = 1_000_000;
                let before = self.level.prop(HUT).map(|_| self.level.bounds(HUT));
                let place = DAffine3::from_translation(dvec3(x, 0.0, z));
                self.level.remove(HUT);
                self.level.insert(Prop::new(HUT, place).with_mesh(Mesh::cuboid(dvec3(3.0, 6.0, 3.0)).into(), place));
                let boxes: Vec<Bounds> = before.into_iter().chain([self.level.bounds(HUT)]).collect();
                self.level.apply(&ops::follow(&self.level, &boxes));
            }
        }
    }

    fn called(&self, name: &str) -> Vec<u32> {
        self.level.props().into_iter().filter(|&id| self.level.name(id) == Some(name)).collect()
    }

    fn corners(&self, id: u32) -> [DVec3; 8] {
        self.level.prop(id).unwrap().placement().corners
    }

    fn pivot(&self, id: u32) -> DVec3 {
        self.level.prop(id).unwrap().placement().pivot
    }

    /// The props that another country has no like of, by name and pivot.
    fn unlike(&self, other: &Self) -> Vec<(String, DVec3)> {
        let all = |country: &Self| -> Vec<(String, [DVec3; 8], DVec3)> {
            let named = |id| Some((country.level.name(id)?.to_owned(), country.corners(id), country.pivot(id)));
            country.level.props().into_iter().filter_map(named).collect()
        };
        let (ours, theirs) = (all(self), all(other));
        let lacks = |list: &[(String, [DVec3; 8], DVec3)], (name, corners, _): &(String, [DVec3; 8], DVec3)| {
            !list.iter().any(|other| other.0 == *name && (0..8).all(|at| other.1[at].distance(corners[at]) < 1e-4))
        };
        let unlike = ours.iter().filter(|own| lacks(&theirs, own)).chain(theirs.iter().filter(|own| lacks(&ours, own)));
        unlike.map(|(name, _, pivot)| (name.clone(), *pivot)).collect()
    }

    fn errors(&self) -> Vec<Finding<u32>> {
        let mut findings = Audit::of(&self.level, &Settings::default(), 1e-3).run();
        findings.retain(|finding| self.level.name(finding.prop).is_some());
        findings
    }
}

fn is_the_same_knob(a: &Change, b: &Change) -> bool {
    match (a, b) {
        (Change::RoadCorner(a, ..), Change::RoadCorner(b, ..))
        | (Change::WoodCorner(a, ..), Change::WoodCorner(b, ..)) => a == b,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn the_order_of_changes_and_any_detour_leave_no_trace(
        height in prop::sample::select(vec![0.0, 1.0]),
        history in prop::collection::vec(changes(), 2..7),
    ) {
        let mut winding = Country::new(height);
        let mut direct = winding.clone();
        history.iter().for_each(|&change| winding.make(change));
        for (place, change) in history.iter().enumerate().rev() {
            if !history[place + 1..].iter().any(|later| is_the_same_knob(later, change)) {
                direct.make(*change);
            }
        }
        prop_assert!(winding.level.props().len() > 40);
        prop_assert_eq!(winding.unlike(&direct), []);
        prop_assert_eq!(winding.errors(), []);
    }

    #[test]
    fn a_corner_changes_only_what_it_reaches(height in prop::sample::select(vec![0.0, 1.0]), x in -3.0..3.0, z in 2.0..6.0) {
        let before = Country::new(height);
        let mut after = before.clone();
        after.make(Change::RoadCorner(2, x, z));
        let unlike = after.unlike(&before);
        prop_assert!(unlike.iter().any(|(name, _)| name == "paving") && unlike.iter().any(|(name, _)| name == "pine" || name == "oak"));
        let is_distant = |pivot: DVec3| pivot.x < -9.0 || !(-6.0..10.0).contains(&pivot.z);
        prop_assert_eq!(unlike.iter().find(|(_, pivot)| is_distant(*pivot)), None);
        for id in before.level.props().into_iter().filter(|&id| is_distant(before.pivot(id))) {
            prop_assert_eq!(after.corners(id), before.corners(id));
        }
    }

    #[test]
    fn hand_edits_outlast_any_changes(history in prop::collection::vec(changes(), 1..5)) {
        let mut country = Country::new(0.0);
        let (pines, settings) = (country.called("pine"), Settings::default());
        let (moved, deleted, place) = (pines[0], pines[1], country.pivot(pines[1]));
        country.by_hand(&ops::put(&country.level, &[moved], &Site::at(dvec3(25.0, 5.0, 25.0)), &settings));
        country.level.apply(&ops::delete(&country.level, &[deleted], &settings));
        let (edited, wood, road) = (country.clone(), country.layout(country.wood), country.layout(country.road));
        for &change in history.iter().filter(|change| !matches!(change, Change::Hut(..))) {
            country.make(change);
            prop_assert_eq!(country.corners(moved), edited.corners(moved));
        }
        for (id, old) in [(country.road, road), (country.wood, wood)] {
            let mut now = country.layout(id);
            (now.shape, now.entries, now.density, now.settings) = (old.shape, old.entries, old.density, old.settings);
            country.lay(id, now);
        }
        prop_assert_eq!(country.unlike(&edited), []);
        prop_assert!(country.called("pine").into_iter().all(|pine| country.pivot(pine).distance(place) > 1.0));
    }
}

#[test]
fn half_the_density_takes_props_away_and_moves_none() {
    let before = Country::new(1.0);
    let mut after = before.clone();
    after.make(Change::Pines(0.5));
    let share = after.called("pine").len() as f64 / before.called("pine").len() as f64;
    assert!((0.35..0.65).contains(&share), "{share}");
    assert_eq!(after.called("oak"), before.called("oak"));
    assert!(after.called("pine").into_iter().all(|pine| after.corners(pine) == before.corners(pine)));
}

#[test]
fn flowers_stay_near_pines_whatever_becomes_of_those() {
    let mut country = Country::new(1.0);
    for change in [
        Change::Pines(1.0),
        Change::Pines(0.4),
        Change::RoadCorner(1, 0.0, 5.0),
        Change::Hut(-6.0, -7.0),
        Change::Seed(2),
    ] {
        country.make(change);
        let (pines, flowers) = (country.called("pine"), country.called("flower"));
        let is_near = |flower: u32| {
            pines.iter().any(|&pine| country.pivot(pine).xz().distance(country.pivot(flower).xz()) <= 1.5)
        };
        assert!(flowers.len() > pines.len() && flowers.iter().copied().all(is_near), "{change:?}");
    }
}

#[test]
fn a_new_species_takes_some_places_and_a_swap_keeps_them_all() {
    let mut before = Country::new(0.0);
    before.revise(Revision::of_entry("flower").with("near", Given::Unset).with("density", 0.0));
    let (mut added, mut swapped, mut wood) = (before.clone(), before.clone(), before.layout(before.wood));
    swapped.lay(before.wood, wood.clone().swapped(&before.level, "pine", "birch").unwrap());
    for pine in before.called("pine") {
        assert!(
            swapped.called("birch").into_iter().any(|birch| swapped.pivot(birch).distance(before.pivot(pine)) < 1e-4)
        );
    }
    assert_eq!(swapped.called("pine"), []);

    assert!(wood.add(&before.level, &Pick::new("birch", 1.0)));
    added.lay(before.wood, wood);
    let (old, kept) = (before.called("pine"), added.called("pine"));
    assert!(kept.len() > old.len() / 2 && kept.len() < old.len() && !added.called("birch").is_empty());
    assert!(kept.into_iter().all(|pine| old.contains(&pine) && added.corners(pine) == before.corners(pine)));
}

#[test]
fn it_rests_again_on_sculpted_ground() {
    let mut country = Country::new(0.0);
    let before = country.called("pine").len();
    country.level.remove(0);
    country.level.insert(land(1.5));
    country.level.apply(&ops::follow(&country.level, &[country.level.bounds(0)]));
    assert_eq!(country.errors(), []);
    let height = |at: DVec3| 1.5 * (at.x / 7.0).sin() * (at.z / 9.0).cos();
    let pines: Vec<DVec3> = country.called("pine").into_iter().map(|pine| country.pivot(pine)).collect();
    assert!(pines.len() > before * 9 / 10 && pines.iter().all(|at| (at.y - height(*at)).abs() < 0.2));
}

/// The level after a wood of these entries has been laid on it, and how many of each that has.
fn planted(mut level: PropSet<u32>, picks: &[Pick]) -> (PropSet<u32>, Vec<usize>) {
    let (mut settings, outline) = (Settings::default(), WOOD.map(|corner| above(corner) * dvec3(2.0, 1.0, 2.0)));
    (settings.brush_spacing, settings.brush_spin) = (2.0, 180.0);
    level.apply(&ops::area(&level, picks, &outline, &settings));
    let count = |pick: &Pick| level.props().into_iter().filter(|&id| level.name(id) == Some(&pick.prefab)).count();
    let counts = picks.iter().map(count).collect();
    (level, counts)
}

#[test]
fn a_rule_gives_an_entry_no_more_and_no_less_than_its_share_of_the_places() {
    let mut level = PropSet::default();
    level.insert(land(0.0));
    let mut picks = [Pick::new("pine", 2.0), Pick::new("oak", 1.0), Pick::new("birch", 1.0)];
    picks.iter().for_each(|pick| level.insert_prefab(&pick.prefab, block(dvec3(0.5, 3.0, 0.5))));
    let total: usize = planted(level.clone(), &picks).1.into_iter().sum();

    picks[1].variation.slope_to = Some(30.0);
    picks[2].clear_of = Some(("pine".to_owned(), 1.0).into());
    let counts = planted(level.clone(), &picks).1;
    assert_eq!(counts.iter().sum::<usize>(), total);
    for (count, share) in counts.iter().zip([0.5, 0.25, 0.25]) {
        assert!((*count as f64 / total as f64 - share).abs() < 0.06, "{counts:?}");
    }

    // Where an entry may not grow, the others have its places.
    picks[1].variation.height_from = Some(100.0);
    let counts = planted(level, &picks).1;
    assert_eq!((counts[1], counts[0] + counts[2]), (0, total));
}

#[test]
fn a_low_bush_that_is_bedded_in_a_steep_hill_is_no_finding_until_it_is_pushed_deeper() {
    let (mut level, mut plant) = (PropSet::default(), Profile::default());
    plant.kind = Some(Kind::Planted);
    level.insert(land(4.0));
    level.insert_prefab("bush", block(dvec3(1.2, 0.5, 1.2)).with_profile(plant));
    let (mut level, counts) = planted(level, &[Pick::new("bush", 1.0)]);
    let found = |level: &PropSet<u32>| -> Vec<u32> {
        let findings = Audit::of(level, &Settings::default(), 1e-3).run();
        findings.iter().map(|finding| finding.prop).filter(|&prop| level.name(prop).is_some()).collect()
    };
    assert!(counts[0] > 300, "{counts:?}");
    assert_eq!(found(&level), []);

    let last = level.props().into_iter().filter(|&id| level.name(id).is_some()).max().unwrap();
    let pushed = level.prop(last).unwrap().shifted(&DAffine3::from_translation(DVec3::NEG_Y * 0.4));
    level.insert(pushed);
    let findings = Audit::of(&level, &Settings::default(), 1e-3).run();
    assert!(findings.iter().any(|finding| finding.prop == last));
}
