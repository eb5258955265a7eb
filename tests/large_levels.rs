//! What the editor does over several frames, so as not to stop the window.

use crate::support::{CRATE, SLAB, stage};
use dragger_editor::DraggerPlugin;
use dragger_test::{Error, Harness, Host};
use fyrox::engine::ApplicationLoopController;
use fyroxed_base::Editor;
use fyroxed_base::plugin::EditorPlugin;
use std::sync::{Arc, Mutex};

/// Keeps what the top row said in each frame.
#[derive(Clone, Default)]
struct Readouts(Arc<Mutex<Vec<String>>>);

impl EditorPlugin for Readouts {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let hud = editor.plugins.try_get::<DraggerPlugin>().and_then(DraggerPlugin::hud);
        self.0.lock().unwrap().extend(hud.and_then(|hud| hud.readout.clone()));
    }
}

#[test]
fn a_large_level_opens_with_progress_and_is_then_dragged_in() -> Result<(), Error> {
    let far: Vec<String> = (0..9000).map(|number| format!(r#"(name: "Far", position: ({number}, 0, 50))"#)).collect();
    let (scenario, seen) = (stage(&format!("{}, {CRATE}, {SLAB}", far.join(", ")), ""), Readouts::default());
    Harness::new(Host::Editor, scenario).editor_plugin(seen.clone()).run(|driver| {
        driver.wait(0.1)?;
        let mut lines = seen.0.lock().unwrap().clone();
        lines.dedup();
        assert!(lines.len() >= 2 && lines.iter().all(|line| line.starts_with("Reading the level: ")), "{lines:?}");
        assert_eq!(driver.report()?.readout, None);
        driver.play(r#"Press(0, 1, 0), AimAt(4, 0.5, 0), Release, Expect(node: "Crate", rests_on: ["Slab"])"#)
    })
}
