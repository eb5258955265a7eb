//! A player builds, pays, and comes back.

use super::project::{Level, SAVE, choose, game, project, restart, saved, write_palette};
use crate::support::desktop::Desktop;
use crate::support::{CAMERA, copy_folder, repository, run, shared};
use dragger_fyrox::GamePlugin;
use dragger_fyrox::build::Proposal;
use dragger_test::{Driver, Error, ErrorKind};
use fyrox::core::algebra::Vector3;
use fyrox::scene::graph::physics::RayCastOptions;

/// Two cells by two, with a door and a gabled roof. Then the roof loses every wall.
fn build_a_house(driver: &mut Driver, [door, roof]: [&str; 2], cell: f64, storey: f64, face: f64) -> Result<(), Error> {
    let click = |driver: &mut Driver, [x, y, z]: [f64; 3]| {
        driver.play(&format!("Press({}, {}, {}), Release", x * cell, y * storey, z * cell))
    };
    choose(driver, &["Room"])?;
    driver.play(&format!("Press(0, 0, 0), MoveTo({0}, 0, {0})", 2.0 * cell))?;
    driver.play(r#"Expect(readout_contains: "84 coins"), Release, Expect(pieces: 12, purse: 916)"#)?;
    choose(driver, &["Walls", door])?;
    click(driver, [0.5, 0.5, 2.0 + face])?;
    driver.play(r#"Expect(pieces: 12, purse: 901, refusal: "")"#)?;
    choose(driver, &["Roofs", roof])?;
    [[0.5, 1.0, 0.05], [1.5, 1.0, 0.05], [0.5, 1.0, 1.95], [1.5, 1.0, 1.95]]
        .into_iter()
        .try_for_each(|top| click(driver, top))?;
    driver.play("Expect(pieces: 16, purse: 881)")?;

    restart(driver)?;
    driver.play("Expect(pieces: 16, purse: 881, undo_depth: 0)")?;
    driver.wait(0.1)?;
    let stops_a_ray = driver.with_scene(move |scene| {
        let (ray_origin, mut hits) = ([1.5 * cell, 0.5 * storey, cell].map(|metres| metres as f32).into(), Vec::new());
        let (ray_direction, max_len, groups) = (Vector3::z(), 2.0 * cell as f32, Default::default());
        scene
            .graph
            .physics
            .cast_ray(RayCastOptions { ray_origin, ray_direction, max_len, groups, sort_results: true }, &mut hits);
        hits.first().map(|hit| f64::from(hit.toi) / cell)
    })?;
    assert!(stops_a_ray.is_some_and(|cells| (0.85..1.0).contains(&cells)), "{stops_a_ray:?}");
    let pieces = saved().built.pieces;
    let roofs = pieces.iter().filter(|piece| piece.prefab == roof);
    assert!(
        roofs.map(|piece| f64::from(piece.pose.position[1])).all(|height| (height - storey).abs() < 0.01),
        "{pieces:?}"
    );

    while let Some(wall) = saved().built.pieces.into_iter().find(|piece| piece.prefab.starts_with("wall")) {
        driver.play(&format!(r#"Damage("{}#1", 100), Wait(0.6)"#, wall.prefab))?;
    }
    driver.play("Expect(pieces: 4, purse: 901)")
}

#[test]
fn a_house_is_built_paid_for_found_again_and_brought_down() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| build_a_house(driver, ["wall_door", "roof"], 2.0, 2.6, 0.05))
}

#[test]
#[ignore = "needs ../shared"]
fn so_is_one_of_the_town_kit() -> Result<(), Error> {
    let project = project(Level { scale: 0.5, ..Level::default() });
    copy_folder(&shared("assets/kenney-town"), &project.path().join("data/town"));
    let prices = [("planks", 1), ("wall", 10), ("wallDoor", 25), ("roof", 5), ("cart", 7)];
    let entries = prices.map(|(name, price)| format!(r#"(model: "data/town/{name}.glb", price: {price}),"#));
    write_palette(project.path(), &entries.concat());
    game(project.path(), "").run(|driver| build_a_house(driver, ["wallDoor", "roof"], 1.0, 1.0, 0.0))
}

#[test]
#[ignore = "needs ../shared"]
fn a_door_fits_the_smallest_room_of_a_kit_that_has_corner_pieces() -> Result<(), Error> {
    let project = project(Level { scale: 2.0, ..Level::default() });
    copy_folder(&shared("assets/kaykit-dungeon"), &project.path().join("data/dungeon"));
    let models = ["floor_tile_large.gltf", "wall.gltf", "wall_half.gltf", "wall_corner.gltf", "wall_doorway"];
    write_palette(project.path(), &models.map(|name| format!(r#"(model: "data/dungeon/{name}.glb"),"#)).concat());
    game(project.path(), "").run(|driver| {
        choose(driver, &["Room"])?;
        driver.play("Press(0, 0, 0), MoveTo(8, 0, 8), Release, Expect(pieces: 12)")?;
        choose(driver, &["Walls", "wall_doorway"])?;
        driver.play(r#"Press(2, 2, 8.4), Release, Expect(refusal: "", pieces: 12, node: "wall_doorway#1", position: (2, 0, 8), within: 0.003)"#)
    })
}

#[test]
fn a_scenario_plays_the_site_of_its_scene_and_a_failure_says_what_was_tried() {
    let project = project(Level::default().with_site(|site| *site.purse = "15".to_owned()));
    let file = project.path().join("play.ron");
    let steps = r#"Hold("wall"), Press(1, 0, 0), Release, Expect(pieces: 1, purse: 5),
        Press(5, 0, 3), Release, Expect(refusal: "5 more coins needed"), Expect(pieces: 2)"#;
    std::fs::write(&file, format!(r#"(scene: "data/scene.rgs", build: Site, {CAMERA}, steps: [{steps}])"#)).unwrap();
    let output = run(&file, &[]);
    let has = |words: &str| output.stderr.contains(words);
    assert!(output.code == 1 && has("pieces: expected 2, got 1"), "{}", output.stderr);
    assert!(
        has(r#"last placed: "wall" at (1, 0, 0)"#) && has(r#"last refusal: "5 more coins needed""#),
        "{}",
        output.stderr
    );
    assert!(!project.path().join(SAVE).exists(), "the run has saved into the project");
}

#[test]
fn a_piece_that_the_game_puts_in_hand_ends_the_menus_tool() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        choose(driver, &["Remove"])?;
        driver.play(r#"Hold("floor"), Press(0, 0, 0), Release, Tap("Escape"), Wait(1)"#)?;
        driver.play("Press(0, 0.1, 0), Release, Expect(pieces: 1, dragging: true)")
    })
}

#[test]
fn a_game_adds_a_rule_of_its_own() -> Result<(), Error> {
    let project = project(Level::default());
    let keep_west = |proposal: &Proposal| if proposal.point.x > 3.0 { Err("Too far east".to_owned()) } else { Ok(()) };
    game(project.path(), "").game_plugin(GamePlugin::default().with_rule(keep_west)).run(|driver| {
        driver.play(r#"Hold("floor"), Press(6, 0, 0), Release, Expect(refusal: "Too far east", pieces: 0)"#)?;
        driver.play(r#"Press(0, 0, 0), Release, Expect(refusal: "", pieces: 1)"#)
    })
}

#[test]
fn a_save_that_another_game_has_written_is_kept_and_so_is_this_world() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        driver.play(r#"Hold("floor"), Press(0, 0, 0), Release, Wait(0.6)"#)?;
        let others = std::fs::read(repository().join("tests/samples/site-v1/save.ron")).unwrap();
        std::fs::write(SAVE, &others).unwrap();
        driver.play(r#"Press(4, 0, 0), Release, Wait(0.6), Expect(readout_contains: "now saves to save-")"#)?;
        assert_eq!(std::fs::read(SAVE).unwrap(), others);
        let beside = std::fs::read_dir(".").unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let own: Vec<String> = beside.filter(|name| name.starts_with("save-")).collect();
        assert_eq!(
            dragger_fyrox::build::read_save::<dragger_fyrox::build::SavedSite>(&own[0]).unwrap().built.pieces.len(),
            2
        );
        Ok(())
    })
}

#[test]
fn a_scene_and_a_save_of_the_first_version_open_whole() -> Result<(), Error> {
    let (project, samples) = (project(Level::default()), repository().join("tests/samples/site-v1"));
    std::fs::copy(samples.join("scene.rgs"), project.path().join("data/scene.rgs")).unwrap();
    game(project.path(), "").run(|driver| {
        std::fs::copy(samples.join("save.ron"), SAVE).unwrap();
        restart(driver)?;
        driver.play(r#"Expect(pieces: 2, purse: 989), MoveTo(1, 1.3, 0.1), Expect(readout_contains: "Health 60%")"#)
    })
}

#[test]
fn a_damaged_save_is_named_and_left_alone() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        std::fs::write(SAVE, "(version: 1, built: (version: 3, pieces: [(id").unwrap();
        let error = restart(driver).unwrap_err();
        assert!(error.kind() == ErrorKind::Unusable && error.to_string().contains("save.ron: line 1"), "{error}");
        driver.wait(1.0)?;
        assert!(std::fs::read_to_string(SAVE).unwrap().ends_with("(id"));
        Ok(())
    })
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_test_takes_a_screenshot_of_the_game_and_its_menu() -> Result<(), Error> {
    const PICTURE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/site.png");
    if std::env::var_os("HAS_A_DESKTOP").is_some() {
        let project = project(Level::default());
        return game(project.path(), "viewport: (800, 600)").with_window().run(|driver| {
            driver.play(r#"Hold("roof"), Press(2, 0, 1), Release, Tap("Esc"), MoveTo(8, 0, 0)"#)?;
            driver.screenshot(PICTURE)
        });
    }
    _ = std::fs::remove_file(PICTURE);
    let (desktop, mut itself) =
        (Desktop::open("900x700"), std::process::Command::new(std::env::current_exe().unwrap()));
    itself.args(["--exact", std::thread::current().name().unwrap()]).env("HAS_A_DESKTOP", "1");
    let output = desktop.on_display(&mut itself).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let picture = image::open(PICTURE).unwrap().to_rgb8();
    let [roof, ground, tool] = [[400, 255], [300, 255], [22, 572]].map(|[x, y]| picture.get_pixel(x, y).0);
    assert!(roof[2].abs_diff(ground[2]) > 30 && tool == [52, 120, 190], "{roof:?} {ground:?} {tool:?}");
    Ok(())
}
