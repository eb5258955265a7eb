//! Layouts in levels: saved and opened, edited by the editor's own commands, and changed in the panel.

use crate::support::played;
use crate::support::{command, copy_folder, output, pivot, places, repository, run};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::internal::subtree;
use dragger_test::{Driver, Error, Harness, Host, Report, Scenario};
use fyrox::core::algebra::Vector3;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::PropertyValue;
use fyroxed_base::Message;
use fyroxed_base::command::Command;
use fyroxed_base::scene::commands::graph::MoveNodeCommand;
use glam::{Mat4, Vec3, Vec3Swizzles};
use std::path::Path;

const FLOOR: &str = r#"(name: "Floor", shape: Box(40, 1, 40), position: (0, -0.5, 0), profile: (locked: true))"#;
const VIEW: &str = "camera: (eye: (0, 22, 14), target: (0, 0, 0))";
const PALETTE: &str = r#"palette: [(name: "Pine", shape: Model("pine.rgs"), spacing: 2), (name: "Oak", shape: Model("oak.rgs"), spacing: 2),
    (name: "Tile", shape: Model("tile.rgs"))]"#;
const WOOD: &str = "Area of Pine and 1 more";
const LAY: &str = r#"Tool(Area), Choose(["Pine", "Oak"]), Press(-8, 0, -6), Release, Press(8, 0, -6), Release, Press(8, 0, 6), Release,
    DoubleClick(-8, 0, 6), Tool(Path), Choose(["Tile"]), Press(-10, 0, 0), Release, DoubleClick(10, 0, 0), Tool(Select)"#;
const REVISE: &str = r#"Select(["Line of Tile"]), Press(10, 0, 0), MoveTo(10, 0, 5), Release,
    Select(["Area of Pine and 1 more"]), Change(entry: "Oak", density: 0.8), Change(brush_spin: 90), Expect(errors: 0)"#;

/// A copy of the sample's project, which has three prefabs.
fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("tests/samples/layouts-v1"), folder.path());
    folder
}

fn wood(project: &Path, more: &str) -> String {
    format!("project: {project:?}, nodes: [{FLOOR}, {more}], {PALETTE}, {VIEW}")
}

/// With no palette.
fn opened(project: &Path, level: &str) -> String {
    format!("project: {project:?}, scene: {level:?}, {VIEW}")
}

fn harness(host: Host, fields: String) -> Harness {
    Harness::new(host, Scenario::parse(&format!("({fields}, steps: [])")).unwrap())
}

/// Where the members whose names start so are, in the order of their places.
fn members(report: &Report, stem: &str) -> Vec<Mat4> {
    let is_a_layout = |name: &str| name.contains(" of ") || name.starts_with("Part ");
    places(report, stem, is_a_layout)
}

#[track_caller]
fn assert_alike(a: &Report, b: &Report) {
    for stem in ["Pine", "Oak", "Tile"] {
        let (a, b) = (members(a, stem), members(b, stem));
        assert!(a.len() == b.len() && a.len() > 1, "{stem}: {} and {}", a.len(), b.len());
        assert!(a.iter().all(|own| b.iter().any(|other| own.abs_diff_eq(*other, 1e-4))), "{stem}");
    }
}

#[test]
fn saving_and_opening_make_no_difference_to_any_later_change() {
    let project = project();
    let changes = [
        REVISE,
        r#"Select(["Oak 6"]), Do(Delete), Select(["Pine 2"]), Tap("R"), Do(SelectLayout), Change(seed: 1)"#,
        r#"Select(["Line of Tile"]), Do(Turn(30))"#,
        r#"Select(["Area of Pine and 1 more"]), Tap("ArrowLeft"), Change(density: 0.8)"#,
    ];
    let at_one_go = played(Host::Game, wood(project.path(), ""), &format!("{LAY}, {}", changes.join(", ")));
    let mut saved = played(Host::Editor, wood(project.path(), ""), &format!(r#"{LAY}, Save("saved.rgs")"#));
    for (change, host) in changes.into_iter().zip([Host::Editor, Host::Game].into_iter().cycle()) {
        assert_alike(&saved, &played(host, opened(project.path(), "saved.rgs"), "Wait(0.2), Expect(undo_depth: 0)"));
        saved = played(host, opened(project.path(), "saved.rgs"), &format!(r#"{change}, Save("saved.rgs")"#));
    }
    assert_alike(&saved, &at_one_go);
}

#[test]
fn a_level_of_the_first_version_opens_without_dragger_and_can_be_changed_after_that() -> Result<(), Error> {
    let project = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("layouts-without-dragger");
    copy_folder(&repository().join("tests/samples/layouts-v1"), project);
    let before = played(Host::Game, opened(project, "level.rgs"), "Expect(errors: 0, props: 29)");
    for host in [Host::Game, Host::Editor] {
        harness(host, opened(project, "level.rgs")).without_dragger().run(|driver| {
            assert_alike(&driver.report()?, &before);
            driver.play(r#"Save("stock.rgs")"#)
        })?;
    }
    for layout in [WOOD, "Line of Tile", "Area of Tile", "Ring of Oak"] {
        let steps = format!("Select([{layout:?}]), Change(density: 0), Change(density: 1), Expect(undo_depth: 2)");
        assert_alike(&played(Host::Game, opened(project, "stock.rgs"), &steps), &before);
    }
    let revised = played(Host::Game, opened(project, "stock.rgs"), REVISE);
    assert!(members(&revised, "Tile").iter().any(|tile| pivot(tile).z > 4.0));
    Ok(())
}

#[test]
fn one_that_is_damaged_or_too_new_is_left_alone_with_a_message() {
    let project = project();
    type Damage = fn(&str) -> String;
    let damages: [(Damage, &str); 4] = [
        (|text| text.replace("version:1", "version:2"), "newer Dragger"),
        (|text| text[..text.len() / 2].to_owned(), "damaged"),
        (|text| text.replace("density:1.0", "density:NaN"), "damaged"),
        (|_| "[".repeat(100_000), "damaged"),
    ];
    for (damage, message) in damages {
        let outcome = harness(Host::Editor, opened(project.path(), "level.rgs")).run(|driver| {
            let id = driver.node(WOOD)?;
            let text = move |driver: &mut Driver| driver.with_scene(move |scene| scene.graph[id].properties.to_vec());
            let mut properties = text(driver)?;
            let PropertyValue::String(own) = &mut properties[0].value else { panic!() };
            *own = damage(own);
            let written = properties.clone();
            driver.with_scene(move |scene| scene.graph[id].set_properties(written))?;
            let pines = members(&driver.report()?, "Pine");
            driver.play(&format!(r#"Pick([{WOOD:?}]), Expect(readout_contains: {message:?}), Do(Reroll), Expect(readout_contains: {message:?})"#))?;
            driver.play(r#"Select(["Line of Tile"]), Do(Turn(40))"#)?;
            assert_eq!((members(&driver.report()?, "Pine"), text(driver)?), (pines, properties));
            driver.play(&format!("Select([{WOOD:?}]), Do(Unpack)"))?;
            assert_eq!(text(driver)?, []);
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{message}: {error}"));
    }
}

#[test]
fn layouts_follow_the_editors_own_commands_in_the_same_undo_step() -> Result<(), Error> {
    let project = project();
    let hut = r#"(name: "Hut", shape: Box(5, 3, 4), position: (0, 1.5, -12))"#;
    harness(Host::Editor, wood(project.path(), hut)).run(|driver| {
        driver.play(LAY)?;
        let (before, hut) = (driver.report()?, driver.node("Hut")?);
        driver.play(r#"Tap("2")"#)?;
        driver.with_editor(move |editor| {
            let command = MoveNodeCommand::new(hut, Vector3::new(0.0, 1.5, -12.0), Vector3::new(0.0, 1.5, -4.0));
            editor.message_sender.send(Message::DoCommand(Command::new(command)));
        })?;
        let after = driver.report()?;
        assert!(after.props < before.props && after.undo_depth == before.undo_depth + 1);
        driver.play("Expect(errors: 0), Undo")?;
        assert_alike(&driver.report()?, &before);
        driver.play("Redo")?;
        assert_alike(&driver.report()?, &after);
        driver.play(r#"Tap("1"), Pick(["Hut"]), Tap("Delete")"#)?;
        assert_alike(&driver.report()?, &before);

        // A member that the editor deletes stays away, and a pasted copy is a layout of its own.
        driver.play(&format!(
            r#"Pick(["Pine 2"]), Tap("Delete"), Pick([{WOOD:?}]), Change(density: 0.1), Change(density: 1)"#
        ))?;
        assert_eq!(members(&driver.report()?, "Pine").len(), members(&before, "Pine").len() - 1);
        driver.play(
            r#"Pick(["Line of Tile"]), Tap("Ctrl+C"), Pick([]), Tap("Ctrl+V"), Do(Turn(90)), Expect(errors: 0)"#,
        )?;
        let tiles = members(&driver.report()?, "Tile");
        assert!(tiles.iter().any(|tile| pivot(tile).z > 8.0) && tiles.iter().any(|tile| pivot(tile).x > 8.0));
        Ok(())
    })
}

#[test]
fn the_panel_changes_entries_and_saves_a_brush() -> Result<(), Error> {
    let project = project();
    harness(Host::Editor, wood(project.path(), "")).run(|driver| {
        driver.play(&format!("{LAY}, Pick([{WOOD:?}])"))?;
        let before = driver.report()?;
        driver.play(r#"Click("DraggerLayout.Pine")"#)?;
        let (half, pines) = (driver.report()?, members(&before, "Pine"));
        assert!((pines.len() / 4..pines.len() * 3 / 4).contains(&members(&half, "Pine").len()));
        assert_eq!((members(&half, "Oak"), half.undo_depth), (members(&before, "Oak"), before.undo_depth + 1));

        driver.play(r#"Click("DraggerLayout.Oak.rules"), Click("DraggerLayoutEntry.near"), Type("tile*\n")"#)?;
        driver.play(r#"Click("DraggerLayoutEntry.near.metres"), Tap("Ctrl+A"), Type("4\n")"#)?;
        let oaks = members(&driver.report()?, "Oak");
        assert!(!oaks.is_empty() && oaks.iter().all(|oak| pivot(oak).z.abs() <= 4.0));

        driver.play(r#"Click("DraggerLayout.Oak.rules"), Click("DraggerLayout.Save")"#)?;
        let brush = driver
            .with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().palettes.last().cloned())?
            .unwrap();
        let [pine, oak] = &brush.entries[..] else { panic!("{brush:?}") };
        assert_eq!((brush.brush, &*pine.model, pine.variation.spacing), (true, "pine.rgs", Some(2.0)));
        assert!(pine.variation.density.is_some_and(|share| (share - 0.5).abs() < 0.02));
        assert_eq!(oak.near, Some(("tile*".to_owned(), 4.0).into()));
        Ok(())
    })
}

#[test]
fn a_kept_member_keeps_its_node_its_name_and_its_children() -> Result<(), Error> {
    let project = project();
    harness(Host::Game, wood(project.path(), "")).run(|driver| {
        driver.play(LAY)?;
        let tile = driver.node("Tile 3")?;
        let parts = driver.with_scene(move |scene| {
            let light = scene.graph.add_node(fyrox::scene::pivot::PivotBuilder::new(Default::default()).build_node());
            scene.graph.link_nodes(light, tile);
            scene.graph[tile].set_name("Doorstep");
            subtree(&scene.graph, tile).count()
        })?;
        let before = driver.position("Doorstep")?;
        driver.play(r#"Press(-10, 0, 0), MoveTo(-10, 0, 3), Release"#)?;
        assert!(driver.node("Doorstep")? == tile && driver.position("Doorstep")?.z > before.z + 2.0);
        assert_eq!(driver.with_scene(move |scene| subtree(&scene.graph, tile).count())?, parts);
        Ok(())
    })
}

const GROVE: &str = r#"(items: [(name: "Pine", models: ["pine.rgs"], count: 6, rules: [On("Floor")])])"#;

#[test]
fn a_room_is_rolled_again_round_what_was_moved_by_hand() {
    let project = project();
    std::fs::write(project.path().join("grove.ron"), GROVE).unwrap();
    let pines = |report: &Report| -> Vec<[f32; 16]> {
        report
            .nodes
            .iter()
            .filter(|node| node.parent.as_deref() == Some("Furnishings"))
            .map(|node| node.world)
            .collect()
    };
    let steps = r#"Do(Furnish("grove.ron")), Select(["Pine 2"]), Tap("R"), Save("grove.rgs")"#;
    let before = pines(&played(Host::Game, wood(project.path(), ""), steps));
    let steps = r#"Select(["Pine"]), Tap("N"), Expect(errors: 0)"#;
    let after = pines(&played(Host::Editor, opened(project.path(), "grove.rgs"), steps));
    assert_eq!((before.len(), after.len()), (6, 6));
    let is_kept = |old: &[f32; 16]| {
        after.iter().any(|new| Mat4::from_cols_array(new).abs_diff_eq(Mat4::from_cols_array(old), 1e-4))
    };
    assert_eq!(before.iter().map(is_kept).collect::<Vec<_>>(), [false, true, false, false, false, false]);
}

#[test]
fn the_props_that_the_command_writes_are_separate_in_a_level() {
    let project = project();
    std::fs::write(project.path().join("grove.ron"), GROVE).unwrap();
    std::fs::write(project.path().join("bare.ron"), format!("(nodes: [{FLOOR}], {VIEW}, steps: [])")).unwrap();
    let place = ["place", "grove.ron", "--into", "bare.ron", "--out", "grove.rgs"];
    output(command().args(place).current_dir(project.path())).succeeded();
    let lifted = r#"(name: "Grove", shape: Model("grove.rgs"), position: (0, 0.5, 0))"#;
    played(Host::Game, wood(project.path(), lifted), "Expect(props: 7, findings: 6)");
    played(
        Host::Game,
        opened(project.path(), "grove.rgs"),
        r#"Select(["Pine 2"]), Do(SelectLayout), Expect(selection: ["Furnishings"])"#,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_road_moves_through_a_wood_and_half_of_the_pines_go() {
    let reports = run(repository().join("tests/on_art/woodland.ron"), &["--json"]).succeeded().reports();
    let [laid, moved, halved] = [0, 1, 2].map(|place| &reports[place]);
    let road = |report: &Report| members(report, "Paving").iter().map(pivot).collect::<Vec<Vec3>>();
    assert!(road(laid).len() >= 28 && road(moved).len().abs_diff(road(laid).len()) <= 1);
    assert!(road(moved).iter().all(|stone| (3.9..6.1).contains(&stone.z)));
    let trees = |report: &Report| [members(report, "Pine"), members(report, "Oak")].concat();
    let on_the_old_road = |report: &Report| {
        trees(report)
            .iter()
            .filter(|tree| road(laid).iter().any(|stone| stone.xz().distance(pivot(tree).xz()) < 0.5))
            .count()
    };
    assert!(on_the_old_road(laid) == 0 && on_the_old_road(moved) > 5);

    let (pines, kept) = (members(moved, "Pine"), members(halved, "Pine"));
    assert!(
        (pines.len() * 4 / 10..pines.len() * 6 / 10).contains(&kept.len())
            && kept.iter().all(|pine| pines.contains(pine))
    );
    for report in [laid, moved, halved] {
        let (pines, flowers) = (members(report, "Pine"), members(report, "Flower"));
        let is_near = |flower: &Mat4| pines.iter().any(|pine| pivot(pine).xz().distance(pivot(flower).xz()) <= 1.001);
        assert!(flowers.len() > 20 && flowers.iter().all(is_near), "{}", report.label);
    }
}

#[test]
fn each_roll_of_the_demos_hall_is_the_room_that_its_seed_gives() {
    let fields = || opened(&repository().join("assets"), "data/demo.rgs");
    let furniture = |steps: &str| {
        let report = played(Host::Game, fields(), &format!(r#"Do(Furnish("data/hall.ron")), {steps}"#));
        let own = report.nodes.iter().filter(|node| node.parent.as_deref() == Some("Furnishings"));
        own.map(|node| Mat4::from_cols_array(&node.world)).collect::<Vec<Mat4>>()
    };
    let is_among = |own: &Mat4, others: &[Mat4]| others.iter().any(|other| other.abs_diff_eq(*own, 1e-3));
    let place = ["place", "data/hall.ron", "--into", "data/demo.rgs", "--seed", "3", "--json"];
    let lines = output(command().args(place).current_dir(repository().join("assets"))).stdout;
    let world =
        |line: &str| serde_json::from_value(serde_json::from_str::<serde_json::Value>(line).unwrap()["world"].take());
    let afresh: Vec<Mat4> = lines.lines().map(|line| Mat4::from_cols_array(&world(line).unwrap())).collect();
    let rolled = furniture("Do(Reroll), Do(Reroll)");
    assert!(rolled.len() == afresh.len() && rolled.len() > 30 && rolled.iter().all(|own| is_among(own, &afresh)));

    let thinned = furniture("Do(Reroll), Do(Reroll), Change(density: 0.5), Expect(findings: 0)");
    assert!((5..rolled.len() * 2 / 3).contains(&thinned.len()) && thinned.iter().all(|own| is_among(own, &rolled)));
}
