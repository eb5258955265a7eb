//! The palette's operations on hills, judged with parry's own queries.

use crate::shapes::block;
use dragger_core::glam::{DAffine3, DQuat, DVec3, Vec3, Vec3Swizzles, dvec3};
use dragger_core::*;
use parry3d::math::Pose as At;
use parry3d::query::{Ray as Beam, RayCast, distance, intersection_test};
use parry3d::shape::{ConvexPolyhedron, TriMesh};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() }
}

/// Rolling land of 60 m each way, with some prefabs, and the same land for the judge.
fn hills(height: f32) -> (PropSet<u32>, TriMesh) {
    let point = |x: f32, z: f32| Vec3::new(x, height * ((x / 7.0).sin() * (z / 9.0).cos() + 2.0), z);
    let vertices: Vec<Vec3> = (0..61 * 61).map(|at| point((at % 61 - 30) as f32, (at / 61 - 30) as f32)).collect();
    let cells = (0..60 * 61).filter(|at| at % 61 < 60);
    let faces: Vec<[u32; 3]> = cells.flat_map(|at| [[at, at + 61, at + 1], [at + 1, at + 61, at + 62]]).collect();
    let mut level = PropSet::default();
    level.insert(
        Prop::new(0, DAffine3::IDENTITY)
            .with_mesh(Mesh::new(vertices.clone(), faces.clone()).into(), DAffine3::IDENTITY),
    );
    for (name, size) in [
        ("panel", dvec3(2.0, 1.2, 0.1)),
        ("post", dvec3(0.2, 1.4, 0.2)),
        ("stone", dvec3(0.4, 0.2, 0.3)),
        ("slab", dvec3(0.3, 0.2, 0.4)),
    ] {
        level.insert_prefab(name, block(0, size, DAffine3::IDENTITY));
    }
    (level, TriMesh::new(vertices, faces).unwrap())
}

fn picks(names: &[&str]) -> Vec<Pick> {
    names.iter().map(|name| Pick::new(name, 1.0)).collect()
}

/// A step's box, smaller all round by about `skin`.
fn hull(step: &Step<u32>, skin: f64) -> ConvexPolyhedron {
    let corners = step.placement().unwrap().corners;
    let inward =
        |at: usize| [1, 2, 4].map(|axis| (corners[at ^ axis] - corners[at]).normalize()).into_iter().sum::<DVec3>();
    ConvexPolyhedron::from_convex_hull(
        &(0..8).map(|at| (corners[at] + inward(at) * skin).as_vec3()).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn gap(a: &dyn parry3d::shape::Shape, b: &dyn parry3d::shape::Shape) -> f32 {
    distance(&At::IDENTITY, a, &At::IDENTITY, b).unwrap()
}

fn assert_apart_and_grounded(plan: &Plan<u32>, land: &TriMesh) {
    let hulls: Vec<_> = plan.steps.iter().map(|step| hull(step, 0.002)).collect();
    for (index, own) in hulls.iter().enumerate() {
        assert!(
            hulls[..index].iter().all(|other| !intersection_test(&At::IDENTITY, own, &At::IDENTITY, other).unwrap()),
            "{index} is in another"
        );
        let held = || hulls.iter().filter(|other| gap(own, *other) <= 0.008).count() > 1;
        assert!(gap(own, land) <= 0.005 || held(), "{index} floats");
    }
}

fn findings(mut level: PropSet<u32>, plan: &Plan<u32>) -> Vec<Finding<u32>> {
    level.apply(plan);
    Audit::of(&level, &Settings::default(), 1e-3).run()
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn a_fence_has_no_hole_and_no_piece_stretched_by_over_a_tenth(
        radii in prop::collection::vec(7.0..20.0, 3..7),
        (closed, smooth, posts) in any::<(bool, bool, bool)>(),
        height in prop::sample::select(vec![0.0, 0.6, 2.0]),
    ) {
        let ((level, land), mut settings) = (hills(height), Settings::default());
        let corner = |(at, radius): (usize, &f64)| DQuat::from_rotation_y(at as f64 * std::f64::consts::TAU / radii.len() as f64) * dvec3(*radius, 20.0, 0.0);
        let mut route = Route::new(radii.iter().enumerate().map(corner));
        (route.closed, settings.path_smooth) = (closed, smooth);
        let plan = ops::path(&level, &picks(&["panel", "post"][..1 + usize::from(posts)]), &route, &settings);
        prop_assert_eq!(&plan.skipped, &[]);
        assert_apart_and_grounded(&plan, &land);
        let is_panel = |step: &&Step<u32>| matches!(step, Step::Add { prefab: Some(name), .. } if name == "panel");
        let stretches: Vec<f64> = plan.steps.iter().filter(is_panel).map(|step| step.placement().unwrap().poses[0].stretch.x).collect();
        prop_assert!(stretches.len() > 4 && stretches.iter().all(|stretch| (0.9..=1.1).contains(stretch)), "{:?}", stretches);
        // Each piece but those at the ends has a neighbour within 2 cm at both of its ends.
        let hulls: Vec<_> = plan.steps.iter().map(|step| hull(step, 0.0)).collect();
        let ends = hulls.iter().filter(|own| hulls.iter().filter(|other| gap(*own, *other) <= 0.02).count() < 3).count();
        prop_assert_eq!(ends, if closed { 0 } else { 2 });
        prop_assert_eq!(findings(level, &plan), []);
    }

    #[test]
    fn painted_props_keep_their_spacing_and_stand(seed in 0..1000_u32, spacing in prop::sample::select(vec![0.0, 0.7]), tilt in prop::sample::select(vec![0.0, 15.0])) {
        let ((level, land), mut settings) = (hills(2.0), Settings::default());
        (settings.vary_seed, settings.brush_spacing, settings.brush_spin, settings.brush_scale, settings.brush_tilt) = (f64::from(seed), spacing, 180.0, 0.3, tilt);
        let line = [Site::at(dvec3(0.0, 9.0, 0.0)), Site::at(dvec3(3.0, 9.0, 2.0))];
        let plan = ops::paint(&level, &picks(&["stone"]), &line, &settings);
        // A stone's pivot is in its middle, and leans away from its foot.
        let least = spacing - 2.0 * 0.13 * tilt.to_radians().sin();
        let pivots: Vec<DVec3> = plan.steps.iter().map(|step| step.placement().unwrap().pivot).collect();
        prop_assert!(pivots.len() > 20 && pivots.iter().enumerate().all(|(at, own)| pivots[..at].iter().all(|other| own.distance(*other) >= least)));
        assert_apart_and_grounded(&plan, &land);
        prop_assert_eq!(&plan, &ops::paint(&level, &picks(&["stone"]), &line, &settings));
        prop_assert_eq!(findings(level, &plan), []);
    }

    #[test]
    fn a_settled_pile_touches_and_is_clear(turns in prop::collection::vec(prop::array::uniform3(-1.0..1.0), 12)) {
        let (mut level, land) = hills(0.6);
        for (id, turn) in (1..).zip(&turns) {
            let place = DAffine3::from_rotation_translation(DQuat::from_scaled_axis((*turn).into()), dvec3(turn[0] * 0.3, 2.0 + 0.5 * f64::from(id), turn[2] * 0.3));
            level.insert(block(0, dvec3(0.7, 0.2, 0.4), place).renamed(id));
        }
        let plan = ops::settle(&level, &(1..=12).collect::<Vec<u32>>(), &Settings::default());
        prop_assert_eq!((plan.steps.len(), &plan.skipped), (12, &vec![]));
        assert_apart_and_grounded(&plan, &land);
        prop_assert!(plan.steps.iter().all(|step| !intersection_test(&At::IDENTITY, &hull(step, 0.002), &At::IDENTITY, &land).unwrap()));
        prop_assert_eq!(findings(level, &plan), []);
    }
}

#[test]
fn the_brush_follows_the_weights_and_keeps_to_its_slopes() {
    let ((level, land), mut settings) = (hills(2.0), Settings::default());
    (settings.brush_radius, settings.brush_max_slope) = (20.0, 10.0);
    let plan = ops::paint(
        &level,
        &[Pick::new("stone", 3.0), Pick::new("slab", 1.0), Pick::new("post", 0.0)],
        &[Site::at(DVec3::Y * 9.0)],
        &settings,
    );
    let share = |wanted: &str| {
        plan.steps.iter().filter(|step| matches!(step, Step::Add { prefab: Some(name), .. } if name == wanted)).count()
            as f64
            / plan.steps.len() as f64
    };
    assert!(
        plan.steps.len() > 200 && (share("stone") - 0.75).abs() < 0.07 && share("post") == 0.0,
        "{}",
        share("stone")
    );
    for pivot in plan.steps.iter().map(|step| step.placement().unwrap().pivot) {
        let hit = land.cast_local_ray_and_get_normal(&Beam::new(pivot.as_vec3(), Vec3::NEG_Y), 1.0, false).unwrap();
        assert!(hit.normal.y.abs() > 12_f32.to_radians().cos() && pivot.xz().length() < 20.1, "{pivot}");
    }
}

#[test]
fn a_ring_of_bars_falls_round_a_peg() {
    let mut level = PropSet::default();
    level.insert(block(0, dvec3(0.2, 1.0, 0.2), DAffine3::from_translation(DVec3::Y * 0.5)));
    let hoop = [[0.5, 0.0], [0.7, 0.0], [0.7, 0.2], [0.5, 0.2], [0.5, 0.0]].map(Into::into);
    let place = DAffine3::from_translation(DVec3::Y * 2.0);
    level.insert(Prop::new(1, place).with_mesh(Mesh::lathe(&hoop, 16).into(), place));
    let plan = ops::settle(&level, &[1], &Settings::default());
    assert!(plan.steps[0].placement().unwrap().pivot.y.abs() < 0.03, "{plan:?}");
}

#[test]
fn a_stroke_past_its_limit_stops_and_says_so() {
    let (mut level, far) = (PropSet::default(), dvec3(1e6, 0.0, 1e6));
    level.insert_prefab("tile", block(0, dvec3(1.0, 0.1, 1.0), DAffine3::IDENTITY));
    let (picks, settings) = (picks(&["tile"]), Settings::default());
    let fill = ops::fill(&level, &picks, &Site::at(DVec3::ZERO), far, &settings);
    let path = ops::path(&level, &picks, &Route::new([DVec3::ZERO, far]), &settings);
    for (plan, most, steps) in [(fill, 10_000, 10_000), (path, 2000, 0)] {
        assert_eq!(plan.steps.len(), steps);
        assert_eq!(
            Label::line(&Label::skipped_by(&plan), |_| String::new()),
            format!("Stopped at {most} props, the most for one step")
        );
    }
}

#[test]
fn a_pour_of_bricks_leaves_none_out() {
    let mut level = PropSet::default();
    level.insert_prefab("brick", block(0, dvec3(0.4, 0.1, 0.2), DAffine3::IDENTITY));
    let mut settings = Settings::default();
    (settings.pour_count, settings.brush_radius) = (15.0, 0.5);
    let pour = |x: u32| ops::pour(&level, &picks(&["brick"]), &Site::at(DVec3::X * f64::from(x)), &settings);
    let poured: usize = (0..20).map(|x| pour(x).steps.len()).sum();
    assert_eq!(poured, 300);
}

#[test]
fn a_large_heap_is_bedded_in_over_frames_with_the_result_of_one_go() {
    let (mut level, _) = hills(0.6);
    for id in 1..=60 {
        let [across, up] = [id % 4, id / 4].map(f64::from);
        let turn = DQuat::from_scaled_axis(dvec3(f64::from(id).sin(), up, across));
        let place = DAffine3::from_rotation_translation(turn, dvec3(0.8 * across, 2.0 + 0.8 * up, 0.0));
        level.insert(block(0, dvec3(0.7, 0.2, 0.4), place).renamed(id));
    }
    let (roots, settings) = ((1..=60).collect::<Vec<u32>>(), Settings::default());
    let view = View::looking_at(DVec3::ONE, DVec3::ZERO, Lens::Perspective { fov: 1.0 }, [800.0; 2].into());
    let mut frame = Frame::new(Input::new(view, Default::default()), &settings);
    frame.selection = &roots;
    let Effect::Stroke { stroke: mut tumble, .. } = Command::Settle.effect(&frame, &level) else { panic!() };
    let mut progress = Vec::new();
    while tumble.preview().phase != Phase::Done {
        frame.time += 1.0 / 60.0;
        tumble.update(&frame, &level);
        let line = Label::line(&tumble.preview().labels, |_| String::new());
        progress.extend(line.split_once("Bedding in: ").map(|(_, rest)| rest.to_owned()));
    }
    assert!(progress.len() > 1 && progress.is_sorted_by(|a, b| a != b), "{progress:?}");
    assert_eq!(tumble.plan(), ops::settle(&level, &roots, &settings));
    assert_eq!(findings(level, &tumble.plan()), []);
}
