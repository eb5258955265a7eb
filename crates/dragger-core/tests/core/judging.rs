//! What any tool places with no warning stands for the audit too, and for a judge that shares no code with either.

use crate::shapes::block;
use dragger_core::glam::{DAffine3, DQuat, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, dvec3};
use dragger_core::*;
use parry3d::math::Pose as At;
use parry3d::query::{distance, intersection_test};
use parry3d::shape::{ConvexPolyhedron, Shape, TriMesh};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A crate, a tall post, a pole that lies, a plank and a coaster.
const SIZES: [[f64; 3]; 5] = [[0.6, 0.5, 0.6], [0.1, 1.5, 0.1], [2.5, 0.08, 0.08], [1.8, 0.04, 0.3], [0.2, 0.01, 0.2]];
const LAND: u32 = 0;
const BENCH: u32 = 1;

#[derive(Clone, Copy, Debug)]
enum Land {
    Level,
    Ramp,
    Hills,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Add,
    Drag,
    Paint,
    Path,
    Ring,
    Fill,
    Pour,
    Drop,
    Turn,
    Tip,
    Tilt,
}

impl Land {
    fn height(self, x: f32, z: f32) -> f32 {
        match self {
            Self::Level => 3.0,
            Self::Ramp => 6.0 + 0.3 * x,
            Self::Hills => 3.0 + 0.8 * (x / 2.0).sin() * (z / 2.5).cos(),
        }
    }

    /// The land with a bench set into it, and the land for the judge.
    fn level(self) -> (PropSet<u32>, TriMesh) {
        let point = |x: f32, z: f32| Vec3::new(x, self.height(x, z), z);
        let vertices: Vec<Vec3> = (0..25 * 25).map(|at| point((at % 25 - 12) as f32, (at / 25 - 12) as f32)).collect();
        let cells = (0..24 * 25).filter(|at| at % 25 < 24);
        let faces: Vec<[u32; 3]> = cells.flat_map(|at| [[at, at + 25, at + 1], [at + 1, at + 25, at + 26]]).collect();
        let (mut level, mut locked) = (PropSet::default(), Profile::default());
        locked.locked = Some(true);
        let mesh = Mesh::new(vertices.clone(), faces.clone());
        level.insert(
            Prop::new(LAND, DAffine3::IDENTITY).with_mesh(mesh.into(), DAffine3::IDENTITY).with_profile(locked),
        );
        let place = DAffine3::from_translation(point(0.0, 0.0).as_dvec3());
        level.insert(block(BENCH, dvec3(1.5, 1.2, 0.8), place).with_profile(locked));
        (level, TriMesh::new(vertices, faces).unwrap())
    }
}

fn plan(work: Work, level: &mut PropSet<u32>, point: DVec3, degrees: f64, settings: &Settings) -> Plan<u32> {
    let (picks, beyond) = ([Pick::new("thing", 1.0)], point + dvec3(3.0, 0.0, 2.0));
    let mut site = Site::at(point);
    site.heading = degrees;
    let first = ops::add(level, "thing", &site, settings);
    let subject = level.spare_id(0);
    if matches!(work, Work::Drag | Work::Drop | Work::Turn | Work::Tip | Work::Tilt) {
        level.apply(&first);
        // What is wrong to begin with is no tool's doing.
        if first.steps.iter().all(|step| step.placement().unwrap().flaw.is_some()) {
            return Plan::new("", []);
        }
    }
    match work {
        Work::Add => first,
        Work::Drag => {
            let (prop, target) = (level.remove(subject).unwrap(), point.with_y(3.0) * dvec3(-0.5, 1.0, 0.5));
            let lens = Lens::Perspective { fov: 1.0 };
            let view = View::looking_at(dvec3(2.0, 16.0, 9.0), target, lens, DVec2::new(1280.0, 720.0));
            let mut drag = Drag::grab(prop.clone(), prop.bounds().centre(), &view, settings, level);
            let input = Input::new(view, view.project(target).unwrap() - drag.aim_offset());
            let placement = drag.update(&input, settings, level).clone();
            level.insert(prop);
            Plan::new("", [Step::Move(placement)])
        }
        Work::Paint => ops::paint(level, &picks, &[Site::at(point), Site::at(beyond)], settings),
        Work::Path => ops::path(level, &picks, &Route::new([point, beyond, point + DVec3::X * 7.0]), settings),
        Work::Ring => ops::ring(level, &picks, point, &Site::at(beyond), settings),
        Work::Fill => ops::fill(level, &picks, &Site::at(point), point + dvec3(2.0, 0.0, 1.0), settings),
        Work::Pour => ops::pour(level, &picks, &Site::at(point), settings),
        Work::Drop => {
            let raised = level.prop(subject).unwrap().shifted(&DAffine3::from_translation(dvec3(0.3, 2.0, 0.2)));
            level.insert(raised);
            ops::drop_all(level, &[subject], settings)
        }
        Work::Turn => ops::turn(level, &[subject], degrees, settings),
        Work::Tip => ops::tip(level, &[subject], settings),
        Work::Tilt => ops::tilt(level, &[subject], DVec3::X, degrees / 5.0, settings),
    }
}

/// A box, smaller all round by `skin`.
fn hull(corners: [DVec3; 8], skin: f64) -> ConvexPolyhedron {
    let inward =
        |at: usize| [1, 2, 4].map(|axis| (corners[at ^ axis] - corners[at]).normalize()).into_iter().sum::<DVec3>();
    let points: Vec<Vec3> = (0..8).map(|at| (corners[at] + inward(at) * skin).as_vec3()).collect();
    ConvexPolyhedron::from_convex_hull(&points).unwrap()
}

/// What is wrong with a box among some shapes, if anything.
fn fault(corners: [DVec3; 8], is_bedded: bool, others: &[&dyn Shape]) -> Option<&'static str> {
    let (whole, core) = (hull(corners, 0.0), hull(corners, 0.002));
    let gap = |other: &&dyn Shape| distance(&At::IDENTITY, &whole, &At::IDENTITY, *other).unwrap();
    let near: Vec<&dyn Shape> = others.iter().copied().filter(|other| gap(other) <= 0.025).collect();
    if near.iter().all(|other| gap(other) > 0.002) {
        return Some("touches nothing");
    }
    if is_bedded {
        return None;
    }
    if near.iter().any(|other| intersection_test(&At::IDENTITY, &core, &At::IDENTITY, *other).unwrap()) {
        return Some("is inside something");
    }
    // Points all over its faces, which are contacts where something is within 2 cm.
    let [x, y, z] = [1, 2, 4].map(|axis| corners[axis] - corners[0]);
    let shares = |side: DVec3| {
        let count = (side.length() / 0.015).ceil() as u32;
        (0..=count).map(move |step| side * f64::from(step) / f64::from(count))
    };
    let faces = [[x, y, z], [y, z, x], [z, x, y]]
        .into_iter()
        .flat_map(|[u, v, across]| shares(u).flat_map(move |u| shares(v).flat_map(move |v| [u + v, u + v + across])));
    let is_near = |point: &Vec3| near.iter().any(|other| other.distance_to_local_point(*point, true) <= 0.025);
    let contacts: Vec<Vec3> = faces.map(|offset| (corners[0] + offset).as_vec3()).filter(is_near).collect();
    let centre = (corners[0] + corners[7]).as_vec3() * 0.5;
    let reaches = |way: Vec2| contacts.iter().any(|&contact| (contact - centre).xz().dot(way) >= -0.02);
    let is_balanced = (0..32).all(|step| reaches(Vec2::from_angle(step as f32 * std::f32::consts::TAU / 32.0)));
    // What is kept upright on a slope touches it with one edge.
    let is_upright = [x, y, z].iter().any(|side| side.normalize().y.abs() > 1.0 - 1e-6);
    let is_on_a_slope = others[0].project_local_point(centre, false).point.xz().distance(centre.xz()) > 1e-4;
    (!(is_balanced || (is_upright && is_on_a_slope && gap(&others[0]) <= 0.002))).then_some("would topple")
}

#[test]
fn the_judge_of_these_tests_finds_each_fault() {
    let (_, land) = Land::Level.level();
    let post = |degrees: f64, height: f64| {
        let place = DAffine3::from_rotation_translation(
            DQuat::from_rotation_x(degrees.to_radians()),
            DVec3::Y * (3.0 + height),
        );
        fault(block(9, dvec3(0.1, 1.5, 0.1), place).placement().corners, false, &[&land])
    };
    assert_eq!(
        [post(0.0, 0.75), post(0.0, 0.76), post(0.0, 0.74), post(70.0, 0.3035)],
        [None, Some("touches nothing"), Some("is inside something"), Some("would topple")]
    );
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(27), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn what_is_placed_with_no_warning_stands_for_everybody(
        land in prop::sample::select(vec![Land::Level, Land::Ramp, Land::Hills]),
        work in prop::sample::select(vec![
            Work::Add, Work::Drag, Work::Paint, Work::Path, Work::Ring, Work::Fill,
            Work::Pour, Work::Drop, Work::Turn, Work::Tip, Work::Tilt,
        ]),
        size in prop::sample::select(SIZES.to_vec()),
        (x, z, degrees) in (-2.5..2.5, -2.5..2.5, 1.0..359.0),
        (grid_snap, surface_align) in any::<(bool, bool)>(),
    ) {
        let ((mut level, land), mut settings) = (land.level(), Settings::default());
        level.insert_prefab("thing", block(0, size.into(), DAffine3::IDENTITY));
        (settings.grid_snap, settings.surface_align, settings.brush_spin) = (grid_snap, surface_align, 180.0);
        settings.pour_count = if matches!(work, Work::Pour) { 4.0 } else { 0.0 };
        let plan = plan(work, &mut level, dvec3(x, 12.0, z), degrees, &settings);
        level.apply(&plan);
        let findings = Audit::of(&level, &settings, 1e-3).run();
        let boxes: Vec<(u32, ConvexPolyhedron)> =
            level.props()[1..].iter().map(|&id| (id, hull(level.prop(id).unwrap().placement().corners, 0.0))).collect();
        for step in plan.steps.iter().filter(|step| step.placement().is_some_and(|placement| placement.flaw.is_none())) {
            let id = if let Step::Add { ids, .. } = step { ids[0] } else { step.subject().unwrap() };
            let (prop, mut without) = (level.prop(id).unwrap(), level.clone());
            without.remove(id);
            // Paving overlaps on a bend, to close the wedge.
            let is_lapped = |id: u32| level.prop(id).unwrap().profile().rest_on == Some(RestOn::Grid);
            let others = boxes.iter().filter(|(other, _)| *other != id && !is_lapped(id) && !is_lapped(*other)).map(|(_, shape)| shape as &dyn Shape);
            let others: Vec<&dyn Shape> = [&land as &dyn Shape].into_iter().chain(others).collect();
            let corners = prop.placement().corners;
            // What was aimed at a wall is fixed to that.
            let is_on_a_wall = step.placement().unwrap().contact.is_some_and(|contact| contact.normal.y.abs() < 0.5);
            let fault = fault(corners, prop.profile().bedded == Some(true), &others);
            prop_assert_eq!(fault.filter(|fault| !(is_on_a_wall && *fault == "would topple")), None, "{} at {:.3?}", id, corners);
            prop_assert_eq!(findings.iter().find(|finding| finding.prop == id), None);
            prop_assert!(stands(&prop, &settings, &without), "{}", id);
        }
    }
}

fn on_a_floor(props: impl IntoIterator<Item = Prop<u32>>) -> PropSet<u32> {
    let mut level = PropSet::default();
    level.insert(block(u32::MAX - 1, dvec3(200.0, 1.0, 200.0), DAffine3::from_translation(DVec3::Y * -0.5)));
    props.into_iter().for_each(|prop| level.insert(prop));
    level
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(dvec3(x, y, z))
}

#[test]
fn a_table_over_thousands_of_tufts_carries_its_cup() {
    let legs = [-2.0, 2.0].into_iter().map(|x| (dvec3(0.1, 1.0, 4.0), at(x, 0.5, 0.0)));
    let parts = legs.chain([(dvec3(4.0, 0.1, 4.0), at(0.0, 1.05, 0.0))]);
    let table = parts.fold(Prop::new(0, at(0.0, 0.0, 0.0)), |table, (size, place)| {
        table.with_mesh(Mesh::cuboid(size).into(), place)
    });
    let tuft = |id: u32| {
        block(id, DVec3::splat(0.04), at(f64::from(id % 50) * 0.06 - 1.5, 0.02, f64::from(id / 50) * 0.06 - 1.5))
    };
    let level =
        on_a_floor([table, block(1, DVec3::splat(0.1), at(0.0, 1.15, 0.0))].into_iter().chain((2..2500).map(tuft)));
    assert_eq!(Supports::new(&level, &Settings::default()).carried(&[0]), Some(vec![1]));
}

#[test]
fn a_load_that_is_too_great_is_named_and_not_left_behind() {
    let crates = (1..=2001)
        .map(|id| block(id, DVec3::ONE, at(f64::from(id % 50) * 2.0 - 50.0, 1.5, f64::from(id / 50) * 2.0 - 50.0)));
    let level = on_a_floor([block(0, dvec3(120.0, 1.0, 120.0), at(0.0, 0.5, 0.0))].into_iter().chain(crates));
    let plan = ops::turn(&level, &[0], 90.0, &Settings::default());
    assert_eq!((plan.steps.len(), &plan.skipped[0].refusal), (0, &Refusal::Overloaded(2000)));
}

#[test]
fn crossed_beams_are_no_twins() {
    let beam = |id: u32, degrees: f64| {
        block(id, dvec3(3.0, 0.2, 0.2), at(0.0, 0.1, 0.0) * DAffine3::from_rotation_y(degrees.to_radians()))
    };
    let reasons = |degrees: f64| -> Vec<Reason> {
        let findings = Audit::of(&on_a_floor([beam(0, 45.0), beam(1, degrees)]), &Settings::default(), 1e-3).run();
        findings.iter().map(|finding| finding.reason).collect()
    };
    assert_eq!([reasons(-45.0), reasons(45.0)], [[Reason::InItsSupport], [Reason::Twin]]);
}

#[test]
fn every_one_of_a_thousand_twins_is_listed() {
    let level = on_a_floor((0..1000).map(|id| block(id, DVec3::ONE, at(0.0, 0.5, 0.0))));
    let findings = Audit::of(&level, &Settings::default(), 1e-3).run();
    let twins: Vec<u32> =
        findings.iter().filter(|finding| finding.reason == Reason::Twin).map(|finding| finding.prop).collect();
    assert_eq!(twins, (1..1000).collect::<Vec<u32>>());
}

#[test]
fn a_beam_through_many_posts_is_held_by_all_of_them() {
    let posts = (1..=30).map(|id| block(id, dvec3(0.2, 9.0, 2.0), at(f64::from(id) * 0.25 - 4.0, 4.5, 0.0)));
    let level = on_a_floor([block(0, dvec3(8.5, 0.1, 0.1), at(0.0, 2.0, 0.0))].into_iter().chain(posts));
    assert_eq!(Supports::new(&level, &Settings::default()).holders(0).len(), 30);
}

#[test]
fn what_holds_a_prop_follows_the_level() {
    let mut level =
        on_a_floor([block(0, DVec3::ONE, at(0.0, 0.5, 0.0)), block(1, DVec3::splat(0.2), at(0.0, 1.1, 0.0))]);
    let holders = |level: &PropSet<u32>| Supports::new(level, &Settings::default()).holders(1);
    assert_eq!([holders(&level), holders(&level)], [[Target::Prop(0)]; 2]);
    level.insert(block(0, DVec3::ONE, at(0.0, 0.49, 0.0)));
    assert_eq!(holders(&level), []);
}

fn from_above(height: f64) -> View {
    View::looking_at(dvec3(0.0, height, 0.01), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, DVec2::new(1280.0, 720.0))
}

fn no_snapping() -> Settings {
    let mut settings = Settings::default();
    (settings.grid_snap, settings.soft_snap) = (false, false);
    settings
}

#[test]
fn a_slow_drag_passes_a_sliver_and_stops_on_what_is_wider() {
    let (view, settings) = (from_above(6.0), no_snapping());
    // The pointer crosses a ridge of steep facets, which would tip the coaster over.
    let tips = |width: f64| {
        let ridge = at(0.0, 0.0, 0.0) * DAffine3::from_rotation_z(0.6);
        let level = on_a_floor([block(0, dvec3(width, 0.5 * width, 4.0), ridge)]);
        let mut drag = Drag::hold_new(block(1, dvec3(0.02, 0.002, 0.02), at(0.0, 0.0, 0.0)), &view);
        let tipped = |x: &u32| {
            drag.update(&Input::new(view, DVec2::new(f64::from(*x), 360.0)), &settings, &level).rotation
                != DQuat::IDENTITY
        };
        (600..680).filter(tipped).count()
    };
    assert!(tips(0.035) == 0 && tips(0.3) > 10, "{} and {}", tips(0.035), tips(0.3));
}

#[test]
fn trees_that_would_fall_if_they_leaned_are_painted_upright() {
    let (mut level, _) = Land::Ramp.level();
    level.insert_prefab("tree", block(0, dvec3(0.2, 3.0, 0.2), DAffine3::IDENTITY));
    let plan = ops::paint(&level, &[Pick::new("tree", 1.0)], &[Site::at(dvec3(5.0, 12.0, 5.0))], &Settings::default());
    let is_upright = |step: &Step<u32>| (step.placement().unwrap().rotation * DVec3::Y).y > 0.999;
    assert!(plan.steps.len() > 3 && plan.steps.iter().all(is_upright), "{plan:?}");
}

#[test]
fn a_banner_hangs_just_above_the_floor_and_a_cabinet_does_not() {
    let wall = on_a_floor([block(0, dvec3(8.0, 5.0, 0.5), at(0.0, 2.5, -0.25))]);
    let hangs = |parts: &[(DVec3, DAffine3)]| {
        let add =
            |prop: Prop<u32>, &(size, place): &(DVec3, DAffine3)| prop.with_mesh(Mesh::cuboid(size).into(), place);
        stands(&parts.iter().fold(Prop::new(1, at(0.0, 0.2, 0.0)), add), &Settings::default(), &wall)
    };
    assert!(hangs(&[(dvec3(1.5, 3.0, 0.02), at(0.0, 1.7, 0.01)), (dvec3(1.5, 0.05, 0.3), at(0.0, 3.2, 0.15))]));
    assert!(!hangs(&[(dvec3(1.5, 3.0, 0.3), at(0.0, 1.7, 0.15))]));
}

#[test]
fn a_prop_of_a_thousand_meshes_is_moved_clear_of_a_rail_as_one_mesh_is() {
    let (view, settings) = (from_above(9.0), no_snapping());
    let level = on_a_floor([block(1, dvec3(0.1, 1.0, 8.0), at(0.6, 0.5, 0.0))]);
    let brick = |place: u32| at(f64::from(place % 10), f64::from(place / 100), f64::from(place / 10 % 10));
    let scale = DAffine3::from_scale(DVec3::splat(0.1)) * at(-4.5, -4.5, -4.5);
    let add = |stack: Prop<u32>, place: u32| stack.with_mesh(Mesh::cuboid(DVec3::ONE).into(), scale * brick(place));
    for prop in [block(2, DVec3::ONE, DAffine3::IDENTITY), (0..1000).fold(Prop::new(2, DAffine3::IDENTITY), add)] {
        let mut drag = Drag::hold_new(prop, &view);
        let input = Input::new(view, view.project(dvec3(0.4, 0.0, 0.0)).unwrap() - drag.aim_offset());
        let Placement { stands, pivot, .. } = *drag.update(&input, &settings, &level);
        // The rail's face is at x = 0.55.
        assert!(stands == Some(true) && (-0.05..0.051).contains(&pivot.x) && (pivot.y - 0.5).abs() < 1e-3, "{pivot}");
    }
}

#[test]
fn a_drag_says_when_it_has_too_many_meshes_to_judge() {
    let tile = |place: u32, y: f64| at(f64::from(place % 15) - 7.0, y, f64::from(place / 15) - 7.0);
    let level = on_a_floor((0..225).map(|id| block(id, dvec3(1.0, 0.2, 1.0), tile(id, 0.1))));
    let drag = |meshes: u32, rest_on: RestOn| {
        let add = |prop: Prop<u32>, place: u32| prop.with_mesh(Mesh::cuboid(DVec3::ONE).into(), tile(place, 0.5));
        let (view, mut settings) = (from_above(30.0), no_snapping());
        settings.rest_on = rest_on;
        let mut drag = Drag::hold_new((0..meshes).fold(Prop::new(999, DAffine3::IDENTITY), add), &view);
        let stands = drag.update(&Input::new(view, DVec2::new(640.0, 360.0)), &settings, &level).stands;
        (stands, drag.readout(|id| id.to_string()).contains("Too many meshes"))
    };
    assert_eq!(drag(90, RestOn::Shape), (Some(true), false));
    assert_eq!(drag(225, RestOn::Shape), (None, true));
    assert_eq!(drag(225, RestOn::Bounds), (None, false), "it would not be judged with fewer");
}
