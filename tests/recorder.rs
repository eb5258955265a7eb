//! Recording in the editor and in a game, and replaying what was recorded.

use crate::site::project::{Level, game, project as site_project};
use crate::support::{CRATE, SLAB, copy_folder, repository, run, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::recipe::{LoadedRecipe, RecipeFile};
use dragger_fyrox::{GamePlugin, Palette, PaletteEntry, Preferences};
use dragger_test::{Driver, Error, GameRecorder, Harness, Host, NodeReport, RecorderPlugin};
use fyrox::gui::message::MouseButton;
use fyroxed_base::scene::commands::graph::{LinkNodesCommand, MoveNodeCommand};
use glam::{DVec2, dvec2};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

const HIGH: &str = r#"(name: "High", shape: Box(1, 1, 1), position: (0, 2, -4))"#;
const RECIPE: &str = r#"(items: [(name: "Wine", models: ["data/props/bottle.rgs"], count: 2, rules: [On("Slab")])])"#;

/// `RECORDED_SESSIONS` sets how many a property test records.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("RECORDED_SESSIONS").map_or(2, |text| text.parse().unwrap())
}

fn in_the_editor(test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) {
    let (project, mut preferences) = (tempfile::tempdir().unwrap(), Preferences::default());
    for folder in ["props", "kit"] {
        copy_folder(&repository().join("assets/data").join(folder), &project.path().join("data").join(folder));
    }
    preferences.palettes.push(Palette::new("Cellar"));
    let models = ["props/barrel", "props/fence", "props/rock", "kit/floor", "kit/wall", "kit/wall_door", "kit/roof"];
    preferences.palettes[0].entries = models.map(|model| PaletteEntry::new(&format!("data/{model}.rgs"))).into();
    preferences.palettes[0].entries[0].scale = 0.5;
    let scenario = stage(&format!("{SLAB}, {CRATE}, {HIGH}"), &format!("project: {:?}", project.path()));
    let harness = Harness::new(Host::Editor, scenario).without_dragger().editor_plugin(RecorderPlugin::default());
    harness.editor_plugin(DraggerPlugin::with_preferences(preferences)).run(test).unwrap();
}

/// Replays a recording, which ends in its own expectations, and compares every node with the scene's. Returns its text.
fn replay(number: u32, hosts: &[&str], wanted: &[NodeReport], is_compared: fn(&NodeReport) -> bool) -> String {
    let path = std::path::absolute(format!("recordings/recording-{number}.ron")).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    for host in hosts {
        let output = run(&path, &["--host", host, "--json"]);
        assert_eq!(output.code, 0, "{text}\n{}", output.stderr);
        let replayed = output.reports().pop().unwrap().nodes;
        let [wanted, got] =
            [wanted, &replayed].map(|nodes| nodes.iter().filter(|node| is_compared(node)).collect::<Vec<_>>());
        assert_eq!(wanted.len(), got.len(), "{text}");
        for (wanted, got) in wanted.into_iter().zip(got) {
            let is_near = wanted.world.iter().zip(got.world).all(|(a, b)| (a - b).abs() < 1e-3);
            assert!(wanted.name == got.name && is_near, "{text}\n{wanted:?}\n{got:?}");
        }
    }
    text
}

fn stop_and_replay(driver: &mut Driver, number: u32, hosts: &[&str]) -> Result<String, Error> {
    driver.play(r#"Click("Record")"#)?;
    Ok(replay(number, hosts, &driver.report()?.nodes, |_| true))
}

#[track_caller]
fn has(text: &str, steps: &[&str]) {
    assert!(steps.iter().all(|step| text.contains(step)), "{steps:?} in {text}");
}

/// As a hand does it, through many pixels.
fn glide(driver: &mut Driver, from: DVec2, to: DVec2) -> Result<(), Error> {
    let bend = (to - from).perp() * 0.2;
    (1..=20)
        .map(|step| f64::from(step) / 20.0)
        .try_for_each(|share| driver.move_to((from.lerp(to, share) + bend * share * (1.0 - share)).round()))
}

fn sweep(driver: &mut Driver, from: DVec2, to: DVec2) -> Result<(), Error> {
    driver.play(&format!("PressPixel({}, {})", from.x.round(), from.y.round()))?;
    glide(driver, from, to)
}

fn propose(driver: &mut Driver) -> Result<(), Error> {
    driver.with_editor(|editor| {
        let loading = LoadedRecipe::new(RecipeFile::parse(RECIPE).unwrap(), &editor.engine.resource_manager);
        let recipe = fyrox::core::futures::executor::block_on(loading).unwrap();
        DraggerPlugin::edit(editor, |dragger, context| dragger.propose(&recipe, context).ok().and(None));
    })
}

/// What the stock gizmo and the Inspector do.
fn lift(driver: &mut Driver, name: &str) -> Result<(), Error> {
    let Ok(node) = driver.node(name) else { return Ok(()) };
    let old = driver.with_scene(move |scene| **scene.graph[node].local_transform().position())?;
    driver.with_editor(move |editor| {
        editor.message_sender.do_command(MoveNodeCommand::new(node, old, old.add_scalar(0.3)))
    })
}

#[test]
fn a_drag_through_many_pixels_is_a_few_steps_at_points_of_the_world() {
    in_the_editor(|driver| {
        driver.play(r#"Click("Record")"#)?;
        sweep(driver, driver.pixel([0.2, 1.0, -0.1].into())?, driver.pixel([-3.0, 1.0, 3.0].into())?)?;
        driver.play("Release, Do(Resize(2))")?;
        let text = stop_and_replay(driver, 1, &["game", "editor"])?;
        has(&text, &["Press(0.", r#"Expect(node: "Crate", position: "#, "scale: (2.0, 2.0, 2.0)"]);
        assert!(!text.contains("Pixel") && text.len() < 800, "{text}");
        Ok(())
    });
}

#[test]
fn keys_settings_camera_moves_and_undo_replay() {
    in_the_editor(|driver| {
        driver.play(
            r#"Select(["Slab"]), Click("Record"), Click("DraggerGrid"),
            Press(0.2, 1, -0.1), AimAt(4.3, 0.5, 1.2), Tap("R"), Tap("Ctrl+D"), Wheel(3), KeyDown("Shift"), AimAt(-1, 0, 2), Release, KeyUp("Shift"),
            Camera(eye: (0, 15, 0), target: (0, 0, 0), up: (1, 0, 1)), Press(-1, 1, 2), MoveBy(80, 10), RightClick, Release,
            DoubleClick(3, 0.5, -1), Pick(["Crate 2"]), Press(-1, 1, 2), MoveBy(-50, 70), Tap("T"), Release, Undo, Undo, Redo, Redo"#,
        )?;
        has(&stop_and_replay(driver, 1, &["game", "editor"])?, &[r#"Expect(node: "Crate 2""#, "undo_depth: 5"]);
        Ok(())
    });
}

#[test]
fn the_palettes_tools_the_menus_commands_and_a_fall_replay() {
    in_the_editor(|driver| {
        driver.play(
            r#"Click("DraggerTool.Place"), Wait(0.2), Click("DraggerPalette.barrel"), Click("Record"),
            MoveTo(3, 0, 3), Tap("R"), Press(3, 0, 3), Release,
            Click("DraggerTool.Brush"), Press(-1, 0, 3), MoveTo(2, 0, 3), Release,
            Click("DraggerTool.Ring"), Press(4, 0, -4), MoveTo(5.5, 0, -4), Release, Tap("Escape"),
            Pick(["Crate"]), Click("DraggerArrange"), Click("Spin 90"),
            Pick(["High"]), Click("DraggerArrange"), Click("Settle")"#,
        )?;
        while driver.report()?.dragging {
            driver.wait(0.5)?;
        }
        has(&stop_and_replay(driver, 1, &["game", "editor"])?, &["Tool(Brush)", "Do(Spin)", "undo_depth: 7"]);
        Ok(())
    });
}

#[test]
fn an_asset_a_recipe_a_panels_edit_and_the_editors_own_commands_replay() {
    in_the_editor(|driver| {
        driver.play(r#"Click("Record"), MoveTo(-3, 0, 1), DragAsset("data/props/chair.rgs"), MoveTo(-3, 0, 2), Tap("R"), Release, Pick([])"#)?;
        propose(driver)?;
        driver.play(r#"Tap("N"), Tap("Enter"), Change(density: 0.5), Pick(["Crate"]), Do(Replace("rock"))"#)?;
        lift(driver, "High")?;
        driver.play(r#"Pick(["High"]), Tap("Delete"), Undo, Redo"#)?;
        let text = stop_and_replay(driver, 1, &["editor"])?;
        has(
            &text,
            &[
                "DragAsset(",
                "Furnish(seed: 1, ",
                "Change(density: 0.5)",
                "Palette([",
                r#"Set([(node: "High", position: "#,
                "removed: true",
            ],
        );
        Ok(())
    });
}

#[test]
fn an_edit_that_has_no_step_begins_the_next_scenario() {
    in_the_editor(|driver| {
        driver.play(r#"Click("Record"), Press(0.2, 1, -0.1), AimAt(4, 0.5, 1), Release"#)?;
        let (node, slab, before) = (driver.node("Crate")?, driver.node("Slab")?, driver.report()?.nodes);
        driver.with_editor(move |editor| editor.message_sender.do_command(LinkNodesCommand::new(node, slab)))?;
        driver.play("Wait(0.1), Press(0, 2.5, -4), AimAt(-2, 0, 2), Release")?;
        has(&stop_and_replay(driver, 2, &["game"])?, &[r#"Expect(node: "High""#]);
        replay(1, &["game"], &before, |_| true);
        Ok(())
    });
}

fn anywhere(random: &mut StdRng) -> DVec2 {
    dvec2(random.gen_range(350..950).into(), random.gen_range(220..480).into())
}

fn any<'a>(random: &mut StdRng, choices: &[&'a str]) -> &'a str {
    choices.choose(random).unwrap()
}

fn design_something(driver: &mut Driver, random: &mut StdRng) -> Result<(), Error> {
    let (from, to, third) = (anywhere(random), anywhere(random), anywhere(random));
    let click = |at: DVec2| format!("PressPixel({}, {}), Release", at.x, at.y);
    let entry = any(random, &["barrel", "fence", "rock"]);
    match random.gen_range(0..12) {
        0..4 => {
            let nodes = driver.report()?.nodes;
            let grip = driver.pixel(glam::Vec3::from_slice(&nodes.choose(random).unwrap().world[12..]).as_dvec3());
            sweep(driver, grip.ok().filter(|grip| grip.distance(from) < 300.0).unwrap_or(from), to)?;
            driver.play(any(
                random,
                &[r#"Tap("R")"#, r#"Tap("T")"#, r#"Tap("Ctrl+D")"#, r#"KeyDown("Shift")"#, "Wait(0)", "RightClick"],
            ))?;
            glide(driver, to, third)?;
            driver.play(r#"Release, KeyUp("Shift")"#)
        }
        4 => driver.play(&format!(
            r#"Tool(Place), Choose(["{entry}"]), {}, Tap("R"), {}, Tool(Select)"#,
            click(from),
            click(to)
        )),
        5 => {
            driver.play(&format!(r#"Tool({}), Choose(["{entry}"])"#, any(random, &["Brush", "Ring", "Fill"])))?;
            sweep(driver, from, from.lerp(to, 0.4))?;
            driver.play("Release, Tool(Select)")
        }
        6 => {
            let tool = any(random, &["Path", "Area"]);
            driver.play(&format!(
                r#"Tool({tool}), Choose(["{entry}"]), {}, {}, {}, Tap("Enter"), Tool(Select)"#,
                click(from),
                click(to),
                click(third)
            ))?;
            // It is an error where nothing has been laid.
            driver.play("Change(density: 0.7)").or(Ok(()))
        }
        7 => {
            driver.play(r#"Tool(Room), Choose(["floor", "wall"])"#)?;
            sweep(driver, from, from.lerp(to, 0.5))?;
            driver
                .play(&format!("Release, Tool(Select), {}", any(random, &["Do(AddRoof)", "Do(AddStorey)", "Wait(0)"])))
        }
        8 => {
            let steps = [
                r#"Tap("R")"#,
                r#"Tap("Left")"#,
                r#"Tap("End")"#,
                "Do(Resize(1.2))",
                "Do(Mirror)",
                r#"Do(Replace("rock"))"#,
                "Do(Delete)",
                "Do(Group)",
            ];
            driver.play(&format!("{}, {}", click(from), any(random, &steps)))
        }
        9 => lift(driver, any(random, &["Crate", "High"])),
        10 => driver.play(any(random, &["Undo", "Undo, Redo", "Undo, Undo, Redo"])),
        _ => driver.play(&format!("Camera(eye: ({}, 9, 10), target: (2, 0, 0))", random.gen_range(-3..7))),
    }
}

#[test]
fn random_work_in_the_editor_replays_to_the_same_scene() {
    for seed in seeds() {
        in_the_editor(|driver| {
            let mut random = StdRng::seed_from_u64(seed);
            driver.play(r#"Click("Record")"#)?;
            (0..16).try_for_each(|_| design_something(driver, &mut random))?;
            let text = stop_and_replay(driver, 1, &["editor"])?;
            assert!(
                text.contains("Expect(node: ") && !std::path::Path::new("recordings/recording-2.ron").exists(),
                "{text}"
            );
            Ok(())
        });
    }
}

fn build_something(driver: &mut Driver, random: &mut StdRng) -> Result<(), Error> {
    let (from, to) = (anywhere(random), anywhere(random));
    let click = |driver: &mut Driver, button: &str| driver.click(&format!("DraggerMenu.{button}"));
    match random.gen_range(0..8) {
        0..4 => {
            let [tab, piece] = *[["Floors", "floor"], ["Walls", "wall"], ["Walls", "wall_door"], ["Roofs", "roof"]]
                .choose(random)
                .unwrap();
            ["Place", tab, piece].into_iter().try_for_each(|button| click(driver, button))?;
            glide(driver, from, to)?;
            driver.play(any(random, &[r#"Tap("R")"#, "Wait(0)", r#"Tap("1")"#]))?;
            driver.button_down(MouseButton::Left)?;
            driver.play("Release")
        }
        4 | 5 => {
            click(driver, any(random, &["Room", "Line", "Fill"]))?;
            sweep(driver, from, from.lerp(to, 0.5))?;
            driver.play(r#"Release, Tap("Enter")"#)
        }
        6 => click(driver, any(random, &["Remove", "Upgrade"]))
            .and_then(|()| driver.play(&format!("PressPixel({}, {}), Release", to.x, to.y))),
        _ => driver.play(any(random, &["Undo", r#"Click("DraggerMenu.Undo")"#, "Undo, Redo"])),
    }
}

#[test]
fn random_building_in_a_game_replays_to_the_same_pieces_and_purse() {
    for seed in seeds() {
        let (project, plugin) = (site_project(Level::default()), GamePlugin::default());
        let recorder = GameRecorder::new(plugin.site(), "data/scene.rgs");
        let run = game(project.path(), "").game_plugin(plugin).game_plugin(recorder).run(|driver| {
            let mut random = StdRng::seed_from_u64(seed);
            // The recording starts from a world that has something in it.
            driver.play(r#"Hold("floor"), Press(0, 0, 0), Release, Tap("F9")"#)?;
            (0..14).try_for_each(|_| build_something(driver, &mut random))?;
            driver.play(r#"Tap("F9")"#)?;
            let text = replay(1, &["game"], &driver.report()?.nodes, |node| node.parent.as_deref() == Some("Built"));
            has(&text, &["Expect(node: ", "purse: "]);
            Ok(())
        });
        run.unwrap();
    }
}
