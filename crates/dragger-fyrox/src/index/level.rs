//! The index as a list of props, and the profiles that their models give them.

use super::{Form, SceneIndex};
use crate::convert::affine;
use crate::models::{ModelProfile, profile_for};
use crate::profile::effective_profile;
use crate::props::subtree;
use dragger_core::{Audit, Profile, Prop, Settings, SolidKind};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

impl SceneIndex {
    /// Gives the index the preferences' [`models`](crate::Preferences::models). It does nothing if
    /// they are those that it has.
    pub fn set_model_profiles(&mut self, graph: &Graph, models: &[ModelProfile], resources: &ResourceManager) {
        if self.models.as_ref().map_or(&[][..], |(models, _)| models) != models {
            self.models = Some((models.to_vec(), resources.clone()));
            self.refresh_node(graph, self.root);
        }
    }

    /// What the model profiles give the model that a node came from.
    pub(crate) fn model_profile(&self, model: Option<fyrox::resource::model::ModelResource>) -> Profile {
        let profile = |(models, resources): &(Vec<ModelProfile>, ResourceManager)| {
            Some(profile_for(models, &resources.resource_path(&model?)?))
        };
        self.models.as_ref().and_then(profile).unwrap_or_default()
    }

    /// The profile of `prop`, reached through its part `node`.
    pub(crate) fn profile(&self, graph: &Graph, node: Handle<Node>, prop: Handle<Node>) -> Profile {
        let own = effective_profile(graph, self.root, node, prop);
        if self.models.is_none() {
            return own;
        }
        let model = [prop, node].into_iter().find_map(|node| graph.try_get_node(node).ok()?.resource());
        own.or(&self.model_profile(model))
    }

    /// An audit of every prop that has a shape, depth first. Terrain is never listed.
    pub fn audit(&self, graph: &Graph, settings: &Settings, tolerance: f64) -> Audit<Handle<Node>> {
        let mut props: FxHashMap<Handle<Node>, Prop<Handle<Node>>> = FxHashMap::default();
        let entries = subtree(graph, self.root).filter_map(|(node, _)| self.entry(node));
        for entry in entries.filter(|entry| matches!(entry.form, Form::Mesh | Form::Terrain | Form::Collider)) {
            for solid in self.solids_of(entry).filter(|solid| solid.kind() != SolidKind::CoveredCollider) {
                let prop = props.remove(&entry.prop).unwrap_or_else(|| {
                    let mut profile = self.profile(graph, entry.node, entry.prop);
                    profile.audit = if entry.form == Form::Terrain { Some(false) } else { profile.audit };
                    Prop::new(entry.prop, affine(&graph[entry.prop].global_transform())).with_profile(profile)
                });
                props.insert(entry.prop, prop.with_mesh(solid.mesh().clone(), *solid.transform()));
            }
        }
        Audit::new(subtree(graph, self.root).filter_map(|(node, _)| props.remove(&node)).collect(), settings, tolerance)
    }
}
