//! dragger-test and dragger-editor 0.1.0 as a user wrote against them. `compat_test FILES` needs
//! no display, changes nothing in that folder, and exits 0.
use dragger_editor::DraggerPlugin;
use dragger_fyrox::glam::{DVec2, dvec3};
use dragger_fyrox::{Preferences, PreferencesFile};
use dragger_test::{
    Driver, Error, ErrorKind, Finding, Harness, Host, NodeReport, PlacementReport, RecorderPlugin, Report, Scenario,
};
use fyrox::core::{pool::Handle, reflect::prelude::*, visitor::prelude::*};
use fyrox::event::{Event, WindowEvent};
use fyrox::graph::SceneGraph;
use fyrox::gui::button::{ButtonBuilder, ButtonMessage};
use fyrox::gui::message::{MouseButton, UiMessage};
use fyrox::gui::{
    UserInterface,
    text_box::{TextBox, TextBoxBuilder},
    widget::WidgetBuilder,
};
use fyrox::plugin::{Plugin, PluginContext, error::GameResult};
use fyroxed_base::{Editor, plugin::EditorPlugin};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{path::Path, time::Duration};

static CALLS: AtomicU32 = AtomicU32::new(0);

#[derive(Default, Debug, Clone, Visit, Reflect)]
struct Game;
impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let ui = context.user_interfaces.add(UserInterface::new(Default::default()));
        let ctx = &mut context.user_interfaces[ui].build_ctx();
        let widget =
            |y| WidgetBuilder::new().with_width(100.0).with_height(24.0).with_desired_position([10.0, y].into());
        ButtonBuilder::new(widget(10.0)).with_text("Craft").build(ctx);
        TextBoxBuilder::new(widget(50.0).with_name("Sign")).build(ctx);
        Ok(())
    }
    fn on_os_event(&mut self, event: &Event<()>, _: PluginContext) -> GameResult {
        if let Event::WindowEvent { event: WindowEvent::MouseWheel { .. }, .. } = event {
            CALLS.fetch_add(10, Relaxed);
        }
        Ok(())
    }
    fn on_ui_message(&mut self, _: &mut PluginContext, message: &UiMessage, _: Handle<UserInterface>) -> GameResult {
        if let Some(ButtonMessage::Click) = message.data() {
            CALLS.fetch_add(1, Relaxed);
        }
        Ok(())
    }
}
struct Tool;
impl EditorPlugin for Tool {
    fn on_start(&mut self, _: &mut Editor) {
        CALLS.fetch_add(100, Relaxed);
    }
}

fn after_the_steps(driver: &mut Driver, baseline: &[Finding]) -> Result<(), Error> {
    assert_eq!(driver.position("Crate")?, dvec3(4.0, 1.5, 0.0));
    assert_eq!(driver.audit(0.001, |_done: usize, _all: usize| {})?, baseline);
    driver.play("Undo")?;
    driver.move_to(driver.pixel(dvec3(0.0, 1.0, 0.0))?)?;
    driver.wait(0.5)?;
    driver.button_down(MouseButton::Left)?;
    driver.play("AimAt(4, 1, 0)")?;
    let report = driver.report()?;
    assert_eq!(serde_json::from_str::<Report>(&serde_json::to_string(&report).unwrap()).unwrap(), report);
    let Report { file, host, label: _, dragging, readout, selection, undo_depth, nodes, placement, .. } = report;
    assert!(
        file.ends_with("level.ron")
            && !host.is_empty()
            && dragging
            && readout.is_some()
            && selection == ["Crate"]
            && undo_depth == 0
    );
    let NodeReport { name, parent, world, .. } = &nodes[2];
    assert_eq!((name.as_str(), parent, world[13]), ("Crate", &None, 1.5));
    let PlacementReport { target, point, normal, snap, blocked_by, .. } = placement.unwrap();
    assert_eq!(
        (target.as_deref(), point.is_some(), normal, snap.as_str(), blocked_by),
        (Some("Table"), true, Some([0.0, 1.0, 0.0]), "Grid", None)
    );
    driver.tap("Esc")?;
    driver.button_up(MouseButton::Left)?;
    let node = driver.node("Crate")?;
    assert_eq!(driver.with_scene(move |scene| scene.graph[node].global_position().x)?, 0.0);
    driver.until(1.0, |scene| scene.graph.find_by_name_from_root("Rock").is_some())?;
    assert_eq!(driver.until(0.05, |_| false).unwrap_err().kind(), ErrorKind::Failed);
    assert_eq!(driver.node("Nothing").unwrap_err().kind(), ErrorKind::Unusable);
    Ok(())
}

fn main() -> Result<(), Error> {
    let folder = std::env::args().nth(1).expect("the folder of stored files");
    let folder = Path::new(&folder);
    let scenario = Scenario::load(folder.join("level.ron"))?;
    let baseline: Vec<Finding> = std::fs::read_to_string(folder.join("audit.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let Finding { node, kind, metres, other, position, .. } = baseline[0].clone();
    assert_eq!(
        (node.as_str(), kind.as_str(), metres, other.as_deref(), position),
        ("Balloon", "floating", 1.5, Some("Floor"), [-4.0, 2.0, -3.0])
    );
    for host in [Host::Game, Host::Editor] {
        Harness::new(host, scenario.clone())
            .timeout(Harness::DEFAULT_TIMEOUT + Duration::from_secs(1))
            .run(|driver| after_the_steps(driver, &baseline))?;
    }
    assert_eq!([Host::Game.name(), Host::Editor.name()], ["game", "editor"]);

    Harness::new(Host::Game, scenario.clone().without_steps()).without_dragger().game_plugin(Game).run(|driver| {
        driver.click("Craft")?;
        driver.play("Wheel(1)")?;
        assert_eq!(CALLS.load(Relaxed), 11);
        assert!(driver.widget_pixel("Sign")?.distance(DVec2::new(60.0, 62.0)) < 1.0);
        driver.click("Sign")?;
        driver.type_text("Hi")?;
        assert_eq!(
            driver
                .with_ui(|ui| ui.nodes().iter().find_map(|node| node.cast::<TextBox>().map(TextBox::text)))?
                .as_deref(),
            Some("Hi")
        );
        driver.drag(MouseButton::Left, driver.pixel(dvec3(0.0, 1.0, 0.0))?, DVec2::new(500.0, 300.0))?;
        driver.play(r#"Expect(node: "Crate", position: (0, 0.5, 0))"#)
    })?;

    let (stored, _) = PreferencesFile::in_project(folder).load()?;
    let mut plugin = DraggerPlugin::with_preferences(stored.clone());
    assert!(*plugin.preferences() == stored && plugin.hud().is_none() && plugin.toolbar().is_none());
    plugin.set_preferences(Preferences::default());
    assert_eq!(plugin.preferences(), DraggerPlugin::default().preferences());
    let in_editor = scenario.without_steps().with_preferences(stored.clone());
    Harness::new(Host::Editor, in_editor).editor_plugin(Tool).editor_plugin(RecorderPlugin::default()).run(
        |driver| {
            driver.until_editor(1.0, |editor| {
                DraggerPlugin::dragger(editor).is_some_and(|dragger| !dragger.is_active())
            })?;
            let seen = driver.with_editor(|editor| {
                editor
                    .plugins
                    .try_get::<DraggerPlugin>()
                    .map(|plugin| (plugin.preferences().clone(), plugin.hud().is_some(), plugin.toolbar().is_some()))
            })?;
            assert_eq!((seen, CALLS.load(Relaxed)), (Some((stored, true, true)), 100));
            Ok(())
        },
    )?;

    let building = Scenario::parse(
        r#"(
        nodes: [(name: "Ground", shape: Box(30, 1, 30), position: (0, -0.5, 0)), (name: "Lever", shape: Box(1, 1, 1), position: (-3, 0.5, 0), on_drag: DragLocked)],
        camera: (eye: (2, 8, 10), target: (2, 0, 0)), preset: Build,
        build: (catalogue: [(name: "Chest", shape: Box(1, 1, 1), physics: Static)], reach: 30, slope: 30, no_overlap: true, ownership: true, area: ((-9, -1, -9), (9, 9, 9))),
        steps: [Press(-3, 1, 0), MoveBy(0, 40), Release, Expect(node: "Lever", dragged: (0, 40), drag_ends: 1),
            Player("a"), Hold("Chest"), Press(2, 0, 0), Release, TouchDown(1, (5, 0, 0)), TouchUp(1), Expect(pieces: 2), SaveBuild("s.ron"),
            Pad(East), Undo, Expect(pieces: 1), LoadBuild("s.ron"), Expect(pieces: 2, undo_depth: 0)])"#,
    )?;
    Harness::new(Host::Game, building).run(|_| Ok(()))?;
    assert_eq!(Scenario::parse("(").unwrap_err().kind(), Error::unusable("x").kind());
    assert_eq!(Error::failed(String::from("x")).to_string(), "x");
    println!("compat_test: ok");
    Ok(())
}
