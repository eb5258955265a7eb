//! Seeded random input. `MONKEY_EVENTS` sets how much each test sends.

use crate::support::{CAMERA, CRATE, SLAB, copy_folder, repository, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::recipe::{LoadedRecipe, RecipeFile};
use dragger_fyrox::{Action, Keys, ToolKind};
use dragger_test::{Driver, Error, Harness, Host, Report};
use fyroxed_base::Message;
use fyroxed_base::scene::GameScene;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::time::Duration;

const NODES: &str = r#"(name: "Ball", shape: Sphere(0.5), position: (2, 0.5, 2)), (name: "Lamp", shape: Light(3), position: (1, 2, -2)),
    (name: "Group", position: (-2, 0, 0), scale: (1, 2, 1)), (name: "Post", parent: "Group", shape: Cylinder(0.4, 1), position: (0, 0.5, 0)),
    (name: "Wall", shape: Box(8, 3, 0.5), position: (2, 1.5, -4), rotation: (axis: (0, 1, 0), degrees: 10))"#;
const BUILD: &str = r#"build: (catalogue: [(name: "Block", shape: Box(1, 1, 1), physics: Static),
    (name: "Panel", shape: Box(2, 1, 0.2), sockets: [("end", (1, 0, 0)), ("end", (-1, 0, 0))])])"#;
const PALETTE: &str = r#"settings: (brush_radius: 1),
    palette: [(name: "Brick", shape: Box(0.6, 0.3, 0.3)), (name: "Panel", shape: Box(2, 1, 0.1))]"#;
const RECIPE: &str = r#"(items: [(name: "Wine", models: ["data/props/bottle.rgs"], count: 2, rules: [On("Slab")])])"#;
const COMMANDS: &[&str] = &[
    r#"Type("0.3")"#,
    "Do(Align(X, Min))",
    "Do(Distribute(Z))",
    "Do(Resize(0.7))",
    "Do(Turn(30))",
    "Do(Settle)",
    "Do(FixAll)",
];
/// Everything is undone this often, which keeps the scene small and the history within its limit.
const ROUND: usize = 100;

/// The key of every action that is tapped, so that a new tool is played too. Undo and the held keys have steps of their own.
fn keys() -> Vec<String> {
    let others = [Action::Undo, Action::Redo, Action::InvertSnap, Action::KeepOrientation];
    let actions = Action::ALL.iter().filter(|action| !others.contains(action) && action.listing().key.is_some());
    actions.map(|&action| Keys::default().get(action).to_string()).chain(["Delete".to_owned()]).collect()
}

/// In the editor the room is only proposed, and what comes next rolls, keeps or drops it.
fn furnish(driver: &mut Driver, host: Host) -> Result<(), Error> {
    driver.play(r#"Release, Tap("Escape"), Select([])"#)?;
    if driver.node("Slab").is_err() {
        return Ok(());
    }
    if host == Host::Game {
        return driver.play(r#"Do(Furnish("data/wine.ron"))"#);
    }
    driver.with_editor(|editor| {
        let loading = LoadedRecipe::new(RecipeFile::parse(RECIPE).unwrap(), &editor.engine.resource_manager);
        let recipe = fyrox::core::futures::executor::block_on(loading).unwrap();
        DraggerPlugin::edit(editor, |dragger, context| dragger.propose(&recipe, context).map(|()| None).unwrap());
    })
}

fn tool_step(random: &mut StdRng) -> String {
    let tool = ToolKind::ALL.choose(random).unwrap();
    let chosen = [r#""Brick""#, r#""Panel""#, r#""Brick", "Panel""#].choose(random).unwrap();
    let (pours, smooth): (u8, bool) = (random.gen_range(0..2) * 4, random.r#gen());
    let replace = if random.gen_ratio(1, 5) { r#"Do(Replace("Brick")), "# } else { "" };
    format!("{replace}Tool({tool:?}), Choose([{chosen}]), Settings(pour_count: {pours}, path_smooth: {smooth})")
}

/// Paints bricks and packs them, so that what comes next meets packed members.
fn packing_step(random: &mut StdRng) -> String {
    let x: f32 = random.gen_range(-3.0..3.0);
    format!(
        r#"KeyUp("Shift"), KeyUp("Alt"), Release, Tap("1"), Tool(Brush), Choose(["Brick"]), Settings(pour_count: 0),
        Press({x}, 0, 2), MoveTo({x}, 0, 4), Release, Tool(Select)"#
    )
}

fn step(random: &mut StdRng, building: bool) -> String {
    let (x, y) = (random.gen_range(400..900), random.gen_range(200..500));
    let choice = random.gen_range(0..if building { 30 } else { 26 });
    let key = keys().choose(random).unwrap().clone();
    let mut any = |words: &[&'static str]| *words.choose(random).unwrap();
    match choice {
        0..4 => format!("PressPixel({x}, {y})"),
        4..11 => format!("MoveToPixel({x}, {y})"),
        11..14 => "Release".to_owned(),
        14..19 => format!("Tap({key:?})"),
        // No press goes to the stock tools, whose gizmos lose a move that another press interrupts.
        19 if x % 2 == 0 => format!(r#"Tap({:?}), MoveToPixel({x}, {y}), Tap("1")"#, any(&["2", "3", "4"])),
        19 if building || y % 2 == 0 => r#"Tap("Ctrl+D")"#.to_owned(),
        19 => any(COMMANDS).to_owned(),
        20 => format!("{}({:?})", any(&["KeyDown", "KeyUp", "KeyUp"]), any(&["Shift", "Alt"])),
        21..25 => any(&["Undo", "Redo", "LoseFocus", "RightClick"]).to_owned(),
        25 => any(&["Wheel(1)", "Wheel(-1)", "ButtonDown(Left), Release, ButtonDown(Left), Release"]).to_owned(),
        26..28 => format!("Hold({:?})", any(&["Block", "Panel"])),
        _ => any(&["Pad(South)", "Pad(West)", "TouchDown(1, (4, 0.5, 1))", "TouchDown(2, (0, 1, 0))", "TouchUp(1)"])
            .to_owned(),
    }
}

/// The poses in a fixed order, and how many nodes the graph has in all.
fn scene(driver: &mut Driver) -> Result<(Vec<String>, usize), Error> {
    let mut nodes: Vec<String> = driver.report()?.nodes.iter().map(|node| format!("{node:?}")).collect();
    nodes.sort();
    Ok((nodes, driver.with_scene(|scene| scene.graph.linear_iter().count())?))
}

fn open_a_copy(driver: &mut Driver) -> Result<(), Error> {
    driver.with_editor(|editor| {
        let open = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().unwrap();
        let scene = open.make_purified_scene(&mut editor.engine);
        editor.message_sender.send(Message::AddScene { scene, path: "copy.rgs".into() });
    })
}

fn switch_scene(driver: &mut Driver) -> Result<(), Error> {
    driver.with_editor(|editor| {
        let current = editor.scenes.current_scene_entry_ref().id;
        let other = editor.scenes.iter().find(|entry| entry.id != current && entry.path.is_some()).unwrap();
        editor.message_sender.send(Message::SetCurrentScene(other.id));
    })
}

/// What must hold after any event.
fn check(driver: &mut Driver, host: Host) -> Result<Report, Error> {
    let report = driver.report()?;
    assert!(report.nodes.iter().flat_map(|node| node.world).all(f32::is_finite), "{report:?}");
    if host == Host::Editor {
        let shown = driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().hud().unwrap().clone())?;
        assert!(
            shown.readout == report.readout && (shown.readout.is_some() || !report.dragging),
            "{shown:?} {:?}",
            report.readout
        );
    }
    Ok(report)
}

fn play(host: Host, fields: &str, events: usize) -> Result<(), Error> {
    let (events, building) =
        (std::env::var("MONKEY_EVENTS").map_or(events, |text| text.parse().unwrap()), fields == BUILD);
    let project = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("assets/data/props"), &project.path().join("data/props"));
    std::fs::write(project.path().join("data/wine.ron"), RECIPE).unwrap();
    let all = if fields == PALETTE { format!("project: {:?}, {fields}", project.path()) } else { fields.to_owned() };
    let harness = Harness::new(host, stage(&format!("{CRATE}, {SLAB}, {NODES}"), &all));
    harness.timeout(Duration::from_secs(300 + events as u64)).run(|driver| {
        let (scenes, mut random, mut edited) = (if host == Host::Editor { 2 } else { 1 }, StdRng::seed_from_u64(8), 0);
        let camera = CAMERA.replace("camera: ", "Camera");
        if scenes > 1 {
            open_a_copy(driver)?;
            driver.play(&camera)?;
        }
        if host == Host::Game {
            driver.with_scene(|scene| dragger_fyrox::internal::add_ballast(&mut scene.graph))?;
        }
        let (start, mut packed) = (scene(driver)?, 0);
        for round in 0..events / ROUND {
            for _ in 0..ROUND / 5 {
                let steps = [(); 5].map(|()| step(&mut random, building)).join(", ");
                // A failure shows the steps that led to it.
                eprintln!("{steps}");
                driver.play(&steps)?;
                if fields == PALETTE && random.gen_ratio(1, 3) {
                    driver.play(&tool_step(&mut random))?;
                }
                if fields == PALETTE && random.gen_ratio(1, 4) {
                    driver.play(&packing_step(&mut random))?;
                    // It is an error where the stroke has laid nothing.
                    packed += usize::from(driver.play("Change(form: Batches), Select([])").is_ok());
                }
                if fields == PALETTE && random.gen_ratio(1, 12) {
                    furnish(driver, host)?;
                }
                if scenes > 1 && random.gen_ratio(1, 6) {
                    switch_scene(driver)?;
                }
                check(driver, host)?;
            }
            for _ in 0..scenes {
                driver.play(r#"KeyUp("Shift"), KeyUp("Alt"), Release, Tap("1")"#)?;
                driver.play(if building { r#"LoseFocus, Tap("Escape"), Wait(3)"# } else { "Tool(Select)" })?;
                let report = check(driver, host)?;
                assert!(
                    !report.dragging
                        && report.readout.as_ref().is_none_or(|note| ["This layout is", "A game needs", "Storey "]
                            .iter()
                            .any(|start| note.starts_with(start))),
                    "round {round}: {report:?}"
                );
                edited += usize::from(scene(driver)? != start);
                (0..report.undo_depth).try_for_each(|_| driver.play("Undo"))?;
                assert_eq!(scene(driver)?, start, "round {round}: {:?}", driver.report()?.readout);
                driver.play(&camera)?;
                if scenes > 1 {
                    switch_scene(driver)?;
                }
            }
        }
        assert!(fields != PALETTE || packed * 2 >= events / ROUND, "only {packed} strokes were packed");
        assert!(edited * 3 >= events / ROUND, "only {edited} rounds changed a scene");
        Ok(())
    })
}

#[test]
fn the_game_host_survives() -> Result<(), Error> {
    play(Host::Game, "", 3000)
}

#[test]
fn the_palettes_tools_survive() -> Result<(), Error> {
    play(Host::Game, PALETTE, 2000).and_then(|()| play(Host::Editor, PALETTE, 300))
}

#[test]
fn build_mode_survives() -> Result<(), Error> {
    play(Host::Game, BUILD, 2000)
}

#[test]
fn the_editor_host_survives() -> Result<(), Error> {
    play(Host::Editor, "", 400)
}
