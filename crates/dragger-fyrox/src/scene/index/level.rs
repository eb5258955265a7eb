//! The index as a level of props.

use super::{Entry, Form, Targets};
use crate::convert::{affine, point};
use crate::scene::Id;
use dragger_core::internal::KnownBonds;
use fyrox::resource::model::ModelResource;
use glam::{DMat3, DVec3};

use crate::scene::models::model_of;
use crate::scene::profile::profile_of;
use crate::scene::props::subtree;
use dragger_core::{Bounds, Level, Profile, Prop, Solid};
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

impl Targets<'_> {
    fn has_shape(&self, entry: &Entry) -> bool {
        !entry.held && !entry.form.is_marker() && self.accepts(entry)
    }

    fn shapes_beneath(&self, top: Id) -> impl Iterator<Item = &Entry> {
        subtree(self.graph, top).filter_map(|(node, _)| self.index.entry(node)).filter(|entry| self.has_shape(entry))
    }
}

impl Level for Targets<'_> {
    fn props(&self) -> Vec<Id> {
        let props: FxHashSet<Id> = self.shapes_beneath(self.index.root).map(|entry| entry.prop).collect();
        subtree(self.graph, self.index.root).map(|(node, _)| node).filter(|node| props.contains(node)).collect()
    }

    fn prop(&self, id: Id) -> Option<Prop<Id>> {
        let own: Vec<&Entry> = self.shapes_beneath(id).filter(|entry| entry.prop == id).collect();
        let mut profile = self.index.profile(self.graph, own.first().map_or(id, |entry| entry.node), id);
        if own.iter().any(|entry| entry.locked || entry.form == Form::Terrain) {
            profile.locked = Some(true);
        }
        if own.iter().all(|entry| entry.form == Form::Rectangle) {
            profile.audit = Some(false);
        }
        Some(self.index.describe(self.graph, &[id])?.with_profile(profile))
    }

    fn name(&self, id: Id) -> Option<&str> {
        self.graph.try_get_node(id).ok().map(|node| node.name())
    }

    fn prefab(&self, name: &str) -> Option<Prop<Id>> {
        if let Some(known) = self.index.prefabs.lock().get(name) {
            return Some(known.clone());
        }
        // A model's own graph need not have its world transforms worked out.
        let (entry, mut scratch) = (self.index.prefab_entry(name)?, Graph::new());
        let root = entry.instantiate(&mut scratch)?;
        scratch[root].set_name(name);
        let own = subtree(&scratch, root).fold(Profile::default(), |profile, (_, node)| profile.or(&profile_of(node)));
        let profile = own.or(&self.index.model_profile(Some(entry.prefab.clone())));
        let prefab = self.index.describe(&scratch, &[root])?.with_profile(profile).renamed(Id::NONE);
        self.index.prefabs.lock().insert(name.to_owned(), prefab.clone());
        Some(prefab)
    }

    fn is_instance(&self, id: Id, prefab: &str) -> bool {
        let model = model_of(self.graph, id);
        model.is_some_and(|model| self.index.catalogue.get(prefab) == Some(&model))
    }

    fn resizing(&self, id: Id) -> DVec3 {
        let lengths = |axes: DMat3| DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let Ok(node) = self.graph.try_get_node(id) else { return DVec3::ONE };
        let size = lengths(affine(&node.global_transform()).matrix3);
        // The size that a palette or a prefab gives every instance is no resizing.
        let resizing = |model: ModelResource| {
            let data = model.data_ref();
            let original = &data.as_loaded_ref()?.get_scene().graph;
            let size = size / point(**original[original.get_root()].local_transform().scale()).abs();
            Some(size / self.index.catalogue.usual_scale(&model, size.y))
        };
        node.resource().filter(|_| node.is_resource_instance_root()).and_then(resizing).unwrap_or(size)
    }

    fn members(&self, id: Id) -> Vec<Id> {
        subtree(self.graph, id).map(|(node, _)| node).collect()
    }

    fn visit_part<'a>(&'a self, part: Id, visit: &mut dyn FnMut(&'a Solid<Id>)) {
        let entry = self.index.entry(part).filter(|entry| self.has_shape(entry));
        entry.into_iter().flat_map(|entry| self.index.solids_of(entry)).for_each(visit);
    }

    fn visit_props(&self, region: &Bounds, visit: &mut dyn FnMut(Id)) {
        let entries = self.index.solids.near(region).filter_map(|(_, solid)| self.index.live(self.graph, solid));
        entries.filter(|entry| self.has_shape(entry)).for_each(|entry| visit(entry.prop));
    }

    fn known_bonds(&self) -> Option<&KnownBonds<Self::Id>> {
        Some(&self.index.bonds)
    }

    fn spare_id(&self, index: u32) -> Id {
        Id::new(u32::MAX - index, 1)
    }
}
