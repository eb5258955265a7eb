//! A game that is reloaded while a prop is in hand.

use crate::support::{CRATE, stage};
use dragger_editor::DraggerPlugin;
use dragger_test::{Error, Harness, Host};
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::ApplicationLoopController;
use fyrox::plugin::{DynamicPlugin, Plugin};
use fyroxed_base::Editor;
use fyroxed_base::plugin::EditorPlugin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static DRAGGING: AtomicBool = AtomicBool::new(false);

#[derive(Debug, Default, Clone, Visit, Reflect)]
struct Game {}

impl Plugin for Game {}

/// A library that has just been rebuilt.
struct Rebuilt(Game);

static RELOADED: AtomicBool = AtomicBool::new(false);
static RELOADED_IN_A_DRAG: AtomicBool = AtomicBool::new(false);

impl DynamicPlugin for Rebuilt {
    fn display_name(&self) -> String {
        "game".to_owned()
    }

    fn is_reload_needed_now(&self) -> bool {
        !RELOADED.load(Relaxed)
    }

    fn as_loaded_ref(&self) -> &dyn Plugin {
        &self.0
    }

    fn as_loaded_mut(&mut self) -> &mut dyn Plugin {
        &mut self.0
    }

    fn is_loaded(&self) -> bool {
        true
    }

    fn reload(&mut self, restore: &mut dyn FnMut(&mut dyn Plugin) -> Result<(), String>) -> Result<(), String> {
        RELOADED_IN_A_DRAG.store(DRAGGING.load(Relaxed), Relaxed);
        RELOADED.store(true, Relaxed);
        restore(&mut self.0)
    }
}

/// Runs after the dragger in each tick, and before any reload.
struct Watcher;

impl EditorPlugin for Watcher {
    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        DRAGGING.store(DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.is_active()), Relaxed);
    }
}

#[test]
fn a_drag_is_cancelled_before_the_reload() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).editor_plugin(Watcher).run(|driver| {
        driver.play(r#"Press(0.2, 1, -0.1), AimAt(3, 0, 0), Tap("Ctrl+D"), AimAt(5, 0, 0)"#)?;
        assert!(DRAGGING.load(Relaxed));
        driver.with_editor(|editor| editor.add_dynamic_plugin_custom(Rebuilt(Game {})).unwrap())?;
        assert!(RELOADED.load(Relaxed) && !RELOADED_IN_A_DRAG.load(Relaxed));
        driver.play(r#"Release, Expect(node: "Crate", position: (0, 0.5, 0), node_count: 1, undo_depth: 0)"#)
    })
}
