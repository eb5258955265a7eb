//! Placement over many seeded aims, judged by `support::judge`.
//!
//! With `--nocapture`, each sweep prints the figures that `docs/internals/placement.md` gives.

use crate::support::{NO_SNAP, judge, shared, stage};
use dragger_test::{Driver, Error, Harness, Host};
use glam::{Mat4, Vec3, vec3};
use parry3d::{math::Pose, shape::TriMesh};
use rand::{Rng, SeedableRng, rngs::StdRng};
use std::ops::RangeInclusive;

const AIMS_FOR_EACH_CAMERA: usize = 50;

#[derive(Clone)]
struct Sweep {
    prop: &'static str,
    target: &'static str,
    x: f32,
    /// Along Z, or up a wall.
    along: RangeInclusive<f32>,
    /// The aims' height, or `None` for the target's own at each.
    height: Option<f32>,
    up: Vec3,
    /// The most degrees that the prop may lean, the least percentage of good poses, and the most of wrong ones that are not amber.
    tilt: f32,
    good: usize,
    wrong: usize,
}

fn on_top(prop: &'static str, target: &'static str, x: f32, along: RangeInclusive<f32>, height: Option<f32>) -> Sweep {
    Sweep { prop, target, x, along, height, up: Vec3::Y, tilt: 1.0, good: 95, wrong: 2 }
}

/// One mesh with this outline of (y, z), 4 m wide.
fn extruded(outline: &[[f32; 2]]) -> String {
    let quad = |pair: &[[f32; 2]]| {
        let ([y0, z0], [y1, z1]) = (pair[0], pair[1]);
        format!(
            "(-2, {y0}, {z0}), (2, {y0}, {z0}), (2, {y1}, {z1}), (-2, {y0}, {z0}), (2, {y1}, {z1}), (-2, {y1}, {z1})"
        )
    };
    format!("Triangles([{}])", outline.windows(2).map(quad).collect::<Vec<String>>().join(", "))
}

/// The shapes that are made here, or else a model.
fn shape(name: &str) -> String {
    let steps = |count: u8, rise: f32, run: f32| {
        let corners = |step: u8| [0.0, 1.0].map(|up| [(f32::from(step) + up) * rise, 4.2 - f32::from(step) * run]);
        (0..=count).flat_map(corners).take(2 * usize::from(count) + 1).collect::<Vec<[f32; 2]>>()
    };
    let bars =
        |bar: u8| [[0.5, 0.0], [0.6, 0.0], [0.6, 0.1], [0.5, 0.1]].map(|[y, z]| [y, 4.0 - f32::from(bar) * 0.7 - z]);
    match name {
        "cube" => "Box(1, 1, 1)".to_owned(),
        "drum" => "Cylinder(0.5, 1)".to_owned(),
        "staircase" => extruded(&steps(7, 0.2, 0.6)),
        "steep_staircase" => extruded(&steps(14, 0.2, 0.3)),
        "counter" => extruded(&[[0.0, 2.0], [1.0, 2.0], [1.0, 0.1], [1.2, 0.1], [1.2, 0.0], [0.0, 0.0]]),
        "grate" => extruded(&(0..6).flat_map(bars).collect::<Vec<[f32; 2]>>()),
        model => format!("Model(\"{model}.gltf.glb\")"),
    }
}

fn grab(driver: &mut Driver, eye: Vec3, target: Vec3) -> Result<(), Error> {
    driver.play(
        r#"Tap("Escape"), Release, Camera(eye: (20, 6, 6), target: (20, 0, 0)), Press(20, 0.1, 0), MoveBy(9, 0)"#,
    )?;
    driver.play(&format!(
        "Camera(eye: {:?}, target: {:?}), Expect(dragging: true)",
        <(f32, f32, f32)>::from(eye),
        <(f32, f32, f32)>::from(target)
    ))
}

fn aim(driver: &mut Driver, at: Vec3) -> Result<Mat4, Error> {
    driver.play(&format!("AimAt({}, {}, {})", at.x, at.y, at.z))?;
    Ok(Mat4::from_cols_array(&driver.report()?.nodes[1].world))
}

/// How many aims came to what.
#[derive(Debug, Default)]
struct Tally {
    /// Near the aim, level, touching, not sunk and balanced.
    good: usize,
    /// Resting near the aim but not good, and shown as not standing.
    amber: usize,
    /// Good for the prop upright with its foot at the hit, which is what other editors do.
    rival: usize,
    faults: Vec<String>,
}

fn tally(driver: &mut Driver, sweep: &Sweep) -> Result<Tally, Error> {
    let (target, prop) = (driver.node("Target")?, driver.node("Prop")?);
    let target = driver.with_scene(move |scene| judge::triangles(&scene.graph, target))?;
    let upright = driver.with_scene(move |scene| judge::triangles(&scene.graph, prop))?;
    let (mut random, mut tally) = (StdRng::seed_from_u64(4), Tally::default());
    let (centre, on_top) = (target.local_aabb().center(), sweep.up == Vec3::Y);
    for eye in [vec3(1.0, 8.0, 9.0), vec3(-4.0, 9.0, 7.0)] {
        let eye = centre + if on_top { eye } else { eye.with_y(eye.y - 6.0) };
        grab(driver, eye, centre)?;
        let spots =
            std::iter::repeat_with(|| (random.gen_range(-sweep.x..=sweep.x), random.gen_range(sweep.along.clone())));
        // Between open treads there is nothing to aim at.
        let aims = spots.filter_map(|(x, along)| {
            let height = sweep.height.or_else(|| judge::height(&target, x, along))?;
            Some(if on_top { vec3(x, height, along) } else { vec3(x, along, height) })
        });
        for at in aims.take(AIMS_FOR_EACH_CAMERA) {
            let world = aim(driver, at)?;
            // The target may hide the point that was aimed at.
            let hit = judge::first_hit(&target, eye, at).unwrap_or(at);
            let rests = |shape: &TriMesh| judge::touches(shape, &target) && !judge::is_sunk(shape, &target);
            let stands = |shape: &TriMesh| rests(shape) && (!on_top || judge::is_balanced(shape, &target));
            let shape = driver.with_scene(move |scene| judge::triangles(&scene.graph, prop))?;
            let tilt = world.y_axis.truncate().angle_between(sweep.up).to_degrees();
            let offset = hit - hit.clamp(shape.local_aabb().mins, shape.local_aabb().maxs);
            // On narrow treads it lies on a higher one.
            let (away, aside) = (offset.length(), offset.with_y(0.0).length());
            if tilt <= sweep.tilt && away <= 0.251 && stands(&shape) {
                tally.good += 1;
            } else if driver.report()?.placement.unwrap().stands == Some(false) && aside <= 0.251 && rests(&shape) {
                tally.amber += 1;
            } else {
                tally.faults.push(format!("at {at}: tilt {tilt:.1}°, {away:.2} away, stands {}", stands(&shape)));
            }
            let (mut rival, bounds) = (upright.clone(), upright.local_aabb());
            rival.transform_vertices(&Pose::from_translation(hit - bounds.center().with_y(bounds.mins.y)));
            tally.rival += usize::from(stands(&rival));
        }
    }
    Ok(tally)
}

fn holds(sweep: Sweep) {
    let needs_art = shape(sweep.prop).starts_with("Model");
    let project = if needs_art { shared("assets/kaykit-dungeon") } else { ".".into() };
    let height = if needs_art { 0.0 } else { 0.5 };
    let nodes = format!(
        "(name: \"Target\", shape: {}), (name: \"Prop\", shape: {}, position: (20, {height}, 0))",
        shape(sweep.target),
        shape(sweep.prop)
    );
    let figures = format!("{}/sweep-{}-on-{}.txt", env!("CARGO_TARGET_TMPDIR"), sweep.prop, sweep.target);
    let fields = format!("project: {project:?}, settings: (grid_snap: false, soft_snap: false, use_ground: false)");
    let run = Harness::new(Host::Game, stage(&nodes, &fields)).run(|driver| {
        let Tally { good, amber, rival, faults } = tally(driver, &sweep)?;
        let [good, amber, rival, silent] =
            [good, amber, rival, faults.len()].map(|count| count * 50 / AIMS_FOR_EACH_CAMERA);
        std::fs::write(&figures, format!("| {} | {} | {good}% | {amber}% | {rival}% |", sweep.prop, sweep.target))
            .unwrap();
        assert!(
            good >= sweep.good.max(rival) && silent <= sweep.wrong,
            "{good}% good, {amber}% amber, {silent}% wrong: {:#?}",
            &faults[..faults.len().min(4)]
        );
        Ok(())
    });
    run.unwrap();
    println!("{}", std::fs::read_to_string(figures).unwrap_or_default());
}

macro_rules! sweeps {
    ($($(#[$ignore:meta])? $name:ident: $sweep:expr;)+) => {$(
        #[test]
        $(#[$ignore])?
        fn $name() {
            holds($sweep);
        }
    )+};
}

sweeps! {
    #[ignore = "needs ../shared"]
    barrel_on_tiles: on_top("barrel_small", "floor_tile_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    box_on_tiles: on_top("box_small", "floor_tile_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    bottle_on_tiles: on_top("bottle_A_green", "floor_tile_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    barrel_on_planks: on_top("barrel_small", "floor_wood_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    box_on_planks: on_top("box_small", "floor_wood_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    bottle_on_planks: on_top("bottle_A_green", "floor_wood_large", 1.4, -1.4..=1.4, Some(0.05));
    #[ignore = "needs ../shared"]
    bottle_on_table: on_top("bottle_A_green", "table_long", 0.9, -1.9..=1.9, Some(1.0));
    #[ignore = "needs ../shared"]
    plate_on_table: on_top("plate", "table_long", 0.9, -1.9..=1.9, Some(1.0));
    #[ignore = "needs ../shared"]
    bottle_on_box: on_top("bottle_A_green", "box_large", 0.65, -0.65..=0.65, None);
    #[ignore = "needs ../shared"]
    plate_on_box: on_top("plate", "box_large", 0.65, -0.65..=0.65, None);
    #[ignore = "needs ../shared"]
    box_on_stairs: Sweep { good: 10, tilt: 25.0, ..on_top("box_small", "stairs", 1.1, 0.05..=3.95, None) };
    #[ignore = "needs ../shared"]
    barrel_on_stairs: Sweep { good: 10, tilt: 25.0, ..on_top("barrel_small", "stairs", 1.1, 0.05..=3.95, None) };
    #[ignore = "needs ../shared"]
    box_on_wooden_stairs: on_top("box_small", "stairs_wood", 0.9, 0.05..=5.95, None);
    #[ignore = "needs ../shared"]
    barrel_on_wooden_stairs: on_top("barrel_small", "stairs_wood", 0.9, 0.05..=5.95, None);
    #[ignore = "needs ../shared"]
    box_on_rocky_dirt: Sweep { tilt: 25.0, ..on_top("box_small", "floor_dirt_large_rocky", 1.4, -1.4..=1.4, None) };
    drum_on_a_counter: on_top("drum", "counter", 1.9, 0.0..=2.0, None);
    cube_on_a_grate: on_top("cube", "grate", 1.4, 0.5..=4.0, None);
    // No tread is half as deep as the cube.
    cube_on_a_steep_staircase: Sweep { good: 10, tilt: 25.0, ..on_top("cube", "steep_staircase", 1.4, 0.05..=4.15, None) };
    cube_on_a_staircase: on_top("cube", "staircase", 1.4, 0.05..=4.15, None);
    #[ignore = "needs ../shared"]
    box_on_a_wall: Sweep { up: Vec3::Z, ..on_top("box_small", "wall", 1.4, 0.6..=2.8, Some(0.25)) };
}

#[test]
fn a_cube_follows_terrain_smoothly() {
    let height = |x: f32, z: f32| 0.6 * (0.7 * x).sin() * (0.5 * z).cos();
    let row =
        |z: i32| format!("{:?}", (-32..=32).map(|x| height(x as f32 * 0.25, z as f32 * 0.25)).collect::<Vec<_>>());
    let heights: Vec<String> = (-32..=32).map(row).collect();
    let terrain = format!(
        "(name: \"Target\", shape: Terrain(size: (16, 16), heights: [{}]), position: (-8, 0, -8))",
        heights.join(", ")
    );
    let nodes = format!("{terrain}, (name: \"Prop\", shape: Box(1, 1, 1), position: (20, 0.5, 0))");
    let figures = format!("{}/sweep-terrain.txt", env!("CARGO_TARGET_TMPDIR"));
    let worst = |driver: &mut Driver| {
        let (mut random, mut error, mut jump) = (StdRng::seed_from_u64(4), 0.0_f32, 0.0_f32);
        for eye in [vec3(1.0, 12.0, 12.0), vec3(-12.0, 11.0, -3.0)] {
            grab(driver, eye, Vec3::ZERO)?;
            for _ in 0..4 * AIMS_FOR_EACH_CAMERA {
                let (x, z, way): (f32, f32, f32) = (
                    random.gen_range(-6.0..6.0),
                    random.gen_range(-6.0..6.0),
                    random.gen_range(0.0..std::f32::consts::TAU),
                );
                let [first, second] = [(x, z), (x + 0.02 * way.cos(), z + 0.02 * way.sin())]
                    .map(|(x, z)| aim(driver, vec3(x, height(x, z), z)));
                let (first, second) = (first?, second?);
                let normal =
                    vec3(-0.42 * (0.7 * x).cos() * (0.5 * z).cos(), 1.0, 0.3 * (0.7 * x).sin() * (0.5 * z).sin());
                error = error.max(first.y_axis.truncate().angle_between(normal).to_degrees());
                let turn = glam::Quat::from_mat4(&first).inverse() * glam::Quat::from_mat4(&second);
                jump = jump.max(2.0 * turn.xyz().length().asin().to_degrees());
            }
        }
        Ok::<_, Error>((error, jump))
    };
    let run = Harness::new(Host::Game, stage(&nodes, NO_SNAP)).run(|driver| {
        let default = worst(driver)?;
        std::fs::write(&figures, format!("terrain, worst error and turn: {default:.2?}")).unwrap();
        assert!(default.0 <= 1.5 && default.1 <= 0.5, "{default:?}");
        Ok(())
    });
    run.unwrap();
    println!("{}", std::fs::read_to_string(&figures).unwrap_or_default());
}

#[test]
fn a_thousand_drags_do_not_drift() {
    let nodes = r#"(name: "Ramp", shape: Box(6, 0.5, 4), position: (5, 1, 0), rotation: (axis: (0.3, 0.5, 1), degrees: 30)),
        (name: "Prop", shape: Box(1, 1, 1), position: (0, 0.35, 0), scale: (1.3, 0.7, 0.9), rotation: (axis: (0, 1, 0), degrees: 20))"#;
    let run = Harness::new(Host::Game, stage(nodes, NO_SNAP)).run(|driver| {
        let mut random = StdRng::seed_from_u64(1);
        for round in 0..1000 {
            let (at, jitter) = (driver.position("Prop")?, random.gen_range(-0.3..0.3));
            let (x, y) = if round % 2 == 0 { (5.0, 1.3) } else { (-1.0, 0.0) };
            driver.play(&format!("Press({}, {}, {}), AimAt({x}, {y}, {jitter}), Release", at.x, at.y, at.z))?;
        }
        driver.play(r#"Expect(node: "Prop", scale: (1.3, 0.7, 0.9), within: 0, undo_depth: 1000)"#)?;
        driver.play(r#"Expect(node: "Prop", rotation: (axis: (0, 1, 0), degrees: 20), within: 0.0001, resting: true)"#)
    });
    run.unwrap();
}
