//! The plugin of the game that the command is built into, if it is.

use dragger_test::Harness;
use fyrox::plugin::Plugin;
use fyroxed_base::Editor;

trait AnyPlugin {
    fn join_harness(self: Box<Self>, harness: Harness) -> Harness;
    fn join_editor(self: Box<Self>, editor: &mut Editor);
}

impl<P: Plugin> AnyPlugin for P {
    fn join_harness(self: Box<Self>, harness: Harness) -> Harness {
        harness.game_plugin(*self)
    }

    fn join_editor(self: Box<Self>, editor: &mut Editor) {
        editor.add_game_plugin(*self);
    }
}

#[derive(Default)]
pub struct Game(Option<Box<dyn AnyPlugin>>);

impl Game {
    pub fn of(plugin: impl Plugin) -> Self {
        Self(Some(Box::new(plugin)))
    }

    pub fn has_plugin(&self) -> bool {
        self.0.is_some()
    }

    pub fn join_harness(self, harness: Harness) -> Harness {
        self.0.into_iter().fold(harness, |harness, plugin| plugin.join_harness(harness))
    }

    pub fn join_editor(self, editor: &mut Editor) {
        self.0.into_iter().for_each(|plugin| plugin.join_editor(editor));
    }
}
