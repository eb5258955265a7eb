//! The profiles that props get from their nodes and their models.

use super::SceneIndex;
use crate::scene::models::{ModelProfile, profile_for};
use crate::scene::profile::effective_profile;
use dragger_core::Profile;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

impl SceneIndex {
    /// Gives the index the preferences' [`models`](crate::Preferences::models). It does nothing if
    /// they are those that it has. Layouts also load the models that they lack from `resources`.
    pub fn set_model_profiles(&mut self, graph: &Graph, models: &[ModelProfile], resources: &ResourceManager) {
        self.resources.get_or_insert_with(|| resources.clone());
        if self.models != models {
            self.models = models.to_vec();
            self.prefabs.get_mut().clear();
            if self.is_read {
                self.refresh_node(graph, self.root);
            } else {
                self.survey.doubt_all();
                self.next_slot = 0;
            }
        }
    }

    /// What the model profiles give the model that a node came from.
    pub(crate) fn model_profile(&self, model: Option<fyrox::resource::model::ModelResource>) -> Profile {
        let path =
            model.filter(|_| !self.models.is_empty()).and_then(|model| self.resources.as_ref()?.resource_path(&model));
        path.map(|path| profile_for(&self.models, &path)).unwrap_or_default()
    }

    /// The profile of `prop`, reached through its part `node`.
    pub(crate) fn profile(&self, graph: &Graph, node: Handle<Node>, prop: Handle<Node>) -> Profile {
        let own = effective_profile(graph, self.root, node, prop);
        if self.models.is_empty() {
            return own;
        }
        let model = [prop, node].into_iter().find_map(|node| graph.try_get_node(node).ok()?.resource());
        own.or(&self.model_profile(model))
    }
}
