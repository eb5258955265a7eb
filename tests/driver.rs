//! The driver, used as another project would use it. `docs/testing/plugins.md` quotes the first test.

use crate::support::{CRATE, stage};
use dragger_test::{Error, ErrorKind, Harness, Host, Scenario};
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::event::{Event, WindowEvent};
use fyrox::graph::SceneGraph;
use fyrox::gui::button::{ButtonBuilder, ButtonMessage};
use fyrox::gui::message::{MouseButton, UiMessage};
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text_box::{TextBox, TextBoxBuilder};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{UiNode, UserInterface};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::pivot::PivotBuilder;
use fyroxed_base::Editor;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::GameScene;
use fyroxed_base::scene::commands::graph::AddNodeCommand;
use glam::DVec2;

/// Somebody else's editor plugin: a text box, and a button that adds a node of that name.
#[derive(Default)]
struct MarkerPlugin {
    name: Handle<TextBox>,
    add: Handle<UiNode>,
}

fn form(ui: &mut UserInterface) -> (Handle<TextBox>, Handle<UiNode>) {
    let ctx = &mut ui.build_ctx();
    let name = TextBoxBuilder::new(WidgetBuilder::new().with_name("MarkerName").with_height(24.0)).build(ctx);
    let add = ButtonBuilder::new(WidgetBuilder::new().with_height(24.0)).with_text("Add Marker").build(ctx);
    StackPanelBuilder::new(
        WidgetBuilder::new()
            .with_width(200.0)
            .with_desired_position([20.0, 300.0].into())
            .with_child(name)
            .with_child(add),
    )
    .build(ctx);
    (name, add.to_base())
}

impl EditorPlugin for MarkerPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        (self.name, self.add) = form(editor.engine.user_interfaces.first_mut());
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        if let Some(ButtonMessage::Click) = message.data_from(self.add) {
            let node = PivotBuilder::new(
                BaseBuilder::new().with_name(editor.engine.user_interfaces.first()[self.name].text()),
            )
            .build_node();
            editor.message_sender.do_command(AddNodeCommand::new(node, Handle::NONE, true));
        }
    }
}

#[test]
fn the_marker_plugin_adds_a_node() -> Result<(), Error> {
    let scenario = Scenario::parse("(camera: (eye: (0, 5, 10), target: (0, 0, 0)), steps: [])")?;
    Harness::new(Host::Editor, scenario).without_dragger().editor_plugin(MarkerPlugin::default()).run(|driver| {
        driver.click("MarkerName")?;
        driver.type_text("Spawn point")?;
        driver.click("Add Marker")?;
        driver.until(1.0, |scene| scene.graph.find_by_name_from_root("Spawn point").is_some())?;
        assert!(driver.with_editor(|editor| editor.scenes.current_scene_entry_ref().has_unsaved_changes)?);
        driver.play(r#"Expect(selection: ["Spawn point"]), Undo, Expect(node_count: 0)"#)
    })
}

#[test]
fn any_button_drags_and_without_the_dragger_nothing_is_dragged() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).without_dragger().run(|driver| {
        driver.play(
            r#"Tap("1"), Press(0.2, 1, -0.1), MoveTo(3, 0, 0), Release, Expect(node: "Crate", position: (0, 0.5, 0))"#,
        )?;
        let yaw = |editor: &mut Editor| {
            editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().unwrap().camera_controller.yaw()
        };
        let before = driver.with_editor(yaw)?;
        driver.drag(MouseButton::Middle, DVec2::new(600.0, 300.0), DVec2::new(700.0, 300.0))?;
        assert!((driver.with_editor(yaw)? - before).abs() > 0.1);
        Ok(())
    })
}

/// Somebody else's game: its button and the wheel each lift the crate.
#[derive(Default, Debug, Clone, Visit, Reflect)]
struct Lift {
    button: Handle<UiNode>,
}

fn lift(context: &mut PluginContext, by: f32) {
    for scene in context.scenes.iter_mut() {
        let node = scene.graph.find_handle_by_name_from_root("Crate");
        scene.graph[node].local_transform_mut().offset([0.0, by, 0.0].into());
    }
}

impl Plugin for Lift {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let ui = context.user_interfaces.add(UserInterface::new(Default::default()));
        self.button = form(&mut context.user_interfaces[ui]).1;
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        if let Event::WindowEvent { event: WindowEvent::MouseWheel { .. }, .. } = event {
            lift(&mut context, 10.0);
        }
        Ok(())
    }

    fn on_ui_message(
        &mut self,
        context: &mut PluginContext,
        message: &UiMessage,
        _: Handle<UserInterface>,
    ) -> GameResult {
        if let Some(ButtonMessage::Click) = message.data_from(self.button) {
            lift(context, 1.0);
        }
        Ok(())
    }
}

#[test]
fn a_games_plugin_runs_and_gets_input() -> Result<(), Error> {
    Harness::new(Host::Game, stage(CRATE, "")).game_plugin(Lift::default()).run(|driver| {
        driver.play(r#"Click("Add Marker"), Wheel(1), Expect(node: "Crate", position: (0, 11.5, 0), undo_depth: 0)"#)
    })
}

#[test]
fn physics_runs_only_while_time_passes() -> Result<(), Error> {
    let falling = r#"(name: "Ball", shape: Sphere(0.5), position: (0, 5, 0), physics: Dynamic)"#;
    Harness::new(Host::Game, stage(falling, "")).run(|driver| {
        driver.play(r#"MoveBy(1, 1), Tap("R"), Expect(node: "Ball", position: (0, 5, 0), within: 0)"#)?;
        driver.wait(0.5)?;
        assert!((driver.position("Ball")?.y - (5.0 - 0.5 * 9.81 * 0.25)).abs() < 0.05);
        let ball = driver.node("Ball")?;
        driver.until(2.0, move |scene| scene.graph[ball].global_position().y < 0.0)?;
        assert_eq!(driver.until(0.1, |_| false).unwrap_err().kind(), ErrorKind::Failed);
        Ok(())
    })
}

#[test]
fn a_panic_in_a_test_comes_back_as_its_failure() {
    let outcome = Harness::new(Host::Game, stage(CRATE, "")).run(|driver| {
        assert_eq!(driver.position("Crate")?.y, 7.0, "the crate is low");
        Ok(())
    });
    assert!(outcome.unwrap_err().to_string().contains("the crate is low"));
}
