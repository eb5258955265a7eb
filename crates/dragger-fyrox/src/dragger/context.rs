//! What passes between the tool and its host.

use crate::apply::Change;
use crate::preferences::Preferences;
use crate::scene::index::SceneIndex;
use crate::workbench::Situation;
use dragger_core::View;
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;

/// What the host lends the tool for one call.
#[non_exhaustive]
pub struct Context<'a> {
    /// The scene.
    pub graph: &'a mut Graph,
    /// The selected nodes, which the tool may change.
    pub selection: &'a mut Vec<Handle<Node>>,
    /// The camera.
    pub view: View,
    /// The settings and the keys.
    pub preferences: &'a Preferences,
    /// A clock in seconds, which tells a double click from two clicks.
    pub time: f64,
}

impl<'a> Context<'a> {
    /// Gathers what the tool needs.
    pub fn new(
        graph: &'a mut Graph,
        selection: &'a mut Vec<Handle<Node>>,
        view: View,
        preferences: &'a Preferences,
        time: f64,
    ) -> Self {
        Self { graph, selection, view, preferences, time }
    }

    pub(super) fn situation<'b>(&'b self, index: &'b SceneIndex, selection: &'b [Handle<Node>]) -> Situation<'b> {
        let Preferences { keys, settings, .. } = self.preferences;
        Situation { level: index.targets(self.graph), view: self.view, keys, settings, selection, time: self.time }
    }

    /// The drag threshold in the view's pixels.
    pub(super) fn threshold(&self) -> f64 {
        self.preferences.settings.drag_threshold_px * self.view.scale_factor()
    }
}

/// What came of an event.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Response {
    /// The event was the tool's, and nothing else should act on it.
    pub consumed: bool,
    /// An undo step, which is in the scene already.
    pub change: Option<Change>,
}

impl Response {
    pub(super) fn consumed(change: Option<Change>) -> Self {
        Self { consumed: true, change: change.and_then(Change::if_any) }
    }
}

/// What a stroke needs of its host.
#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    /// The left button is down on its account, so the pointer should be captured.
    pub is_pressed: bool,
    /// What is in hand is a copy or a new model, which a cancel removes from the scene.
    pub holds_new: bool,
    /// It goes by how far the pointer moves sideways, so that should pass the viewport's edge.
    pub is_endless: bool,
    /// It plays by itself.
    pub is_playing: bool,
    /// It is only working, and will confirm itself.
    pub is_working: bool,
    /// A digit would be typed into it.
    pub takes_number: bool,
    /// A number has been begun.
    pub is_typing: bool,
    /// From the cursor to the pixel that the aim passes through.
    pub aim_offset: Option<DVec2>,
    /// That of the stroke's preview.
    pub memory: u64,
}
