//! Testing a game's own plugin, which has its own scene, camera and input.

use crate::support::stage;
use dragger_fyrox::pointer::{Gamepads, Input};
use dragger_test::{Error, Harness, Host};
use fyrox::core::log::Log;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::event::Event;
use fyrox::gui::message::OsEvent;
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DVec2, dvec3};

#[derive(Clone, Debug, Default, Visit, Reflect)]
struct Listener {
    heard: Vec<String>,
}

impl Listener {
    fn hear(&mut self, input: Input) {
        self.heard.push(match input {
            Input::Os(OsEvent::KeyboardInput { button, state, .. }) => format!("{button:?} {state:?}"),
            Input::Os(OsEvent::KeyboardModifiers(held)) => format!("Ctrl {}", held.control),
            Input::Os(OsEvent::Touch { phase, location, .. }) => {
                format!("{phase:?} {:.0} {:.0}", location.x, location.y)
            }
            other => format!("{other:?}"),
        });
    }
}

impl Plugin for Listener {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let mut scene = Scene::new();
        let hero = PivotBuilder::new(BaseBuilder::new().with_name("Hero")).build(&mut scene.graph);
        scene.graph[hero].set_position_xyz(0.0, 0.0, 5.0);
        CameraBuilder::new(BaseBuilder::new()).build(&mut scene.graph);
        context.scenes.add(scene);
        Log::warn("The hero is awake");
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, _: PluginContext) -> GameResult {
        // Formatting reads every field of a key's event.
        assert!(!format!("{event:?}").is_empty());
        Input::from_event(event).into_iter().for_each(|input| self.hear(input));
        Ok(())
    }

    fn update(&mut self, _: &mut PluginContext) -> GameResult {
        thread_local!(static PADS: std::cell::RefCell<Gamepads> = Default::default());
        PADS.with_borrow_mut(Gamepads::poll).into_iter().for_each(|input| self.hear(input));
        Ok(())
    }
}

#[test]
fn every_device_reaches_it_and_the_test_reads_it_its_scene_and_its_log() -> Result<(), Error> {
    Harness::new(Host::Game, stage("", "")).without_dragger().game_plugin(Listener::default()).run(|driver| {
        driver.use_game_scene()?;
        assert_eq!(driver.position("Hero")?, dvec3(0.0, 0.0, 5.0));
        assert!(driver.pixel(dvec3(0.0, 0.0, 5.0))?.abs_diff_eq(DVec2::new(640.0, 360.0), 1e-3));
        assert!(driver.log().iter().any(|line| line.ends_with("The hero is awake")));
        driver
            .play(r#"Tap("Ctrl+D"), MouseMotion(3, -4), Pad(South), TouchDown(1, (0, 0, 5)), TouchUp(1), LoseFocus"#)?;
        let keys =
            ["ControlLeft Pressed", "Ctrl true", "KeyD Pressed", "KeyD Released", "ControlLeft Released", "Ctrl false"];
        let others = [
            "MouseMotion(DVec2(3.0, -4.0))",
            "Pad(South, true)",
            "Pad(South, false)",
            "Started 640 360",
            "Ended 640 360",
            "FocusLost",
            "Ctrl false",
        ];
        assert_eq!(driver.with_plugin(|game: &mut Listener, _| game.heard.clone())?, [&keys[..], &others].concat());
        Ok(())
    })
}

#[test]
fn a_plugin_that_is_not_running_is_named() {
    let error =
        Harness::new(Host::Game, stage("", "")).run(|driver| driver.with_plugin(|_: &mut Listener, _| ())).unwrap_err();
    assert!(error.to_string().contains("Listener is running"), "{error}");
}
