//! The index as a level of props.

use super::{Entry, Form, Targets};
use crate::convert::vector3;
use crate::convert::{affine, point};
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use crate::scene::layouts::mark;
use crate::scene::props::lineage;
use dragger_core::Pick;
use dragger_core::internal::KnownBonds;
use dragger_core::layouts::{Laid, Member};
use fyrox::resource::model::ModelResource;
use fyrox::scene::terrain::Terrain;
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
        model.is_some_and(|model| self.index.prefab_entry(prefab).is_some_and(|entry| entry.prefab == model))
    }

    fn pick(&self, prefab: &str) -> Pick {
        self.index.prefab_entry(prefab).map_or_else(|| Pick::new(prefab, 1.0), CatalogueEntry::pick)
    }

    fn bare_prop(&self, id: Id) -> Option<Prop<Id>> {
        let node = self.graph.try_get_node(id).ok()?;
        let parent = self.graph.try_get_node(node.parent()).map(|parent| affine(&parent.global_transform()));
        Some(Prop::new(id, affine(&node.global_transform())).with_parent(parent.unwrap_or_default()))
    }

    fn top_layer(&self, terrain: Id, at: DVec3) -> Option<usize> {
        let terrain = subtree(self.graph, terrain).find_map(|(_, node)| node.cast::<Terrain>())?;
        let pixel = terrain.local_to_mask_pixel(terrain.project(vector3(at))?).map(|value| value.round() as i32);
        let masks =
            terrain.find_chunk(terrain.chunk_containing_mask_pos(pixel)).map_or(0, |chunk| chunk.layer_masks.len());
        // Each layer is drawn over those before it.
        let shows = |layer: &usize| terrain.get_layer_mask(pixel, *layer).is_some_and(|cover| cover > u8::MAX / 2);
        Some((0..masks).rfind(shows).unwrap_or(0))
    }

    fn layouts(&self) -> Vec<Id> {
        self.index.layout_nodes()
    }

    fn layout(&self, id: Id) -> Option<Laid> {
        let stored = self.index.layout(self.graph, id)?.ok()?;
        Some(Laid::new(stored.clone(), affine(&self.graph[id].global_transform())))
    }

    fn layout_fault(&self, id: Id) -> Option<String> {
        self.index.layout(self.graph, id)?.err().map(str::to_owned)
    }

    fn layout_members(&self, id: Id) -> Vec<Member<Id>> {
        mark::members(self.graph, id)
    }

    fn layout_member(&self, id: Id) -> Option<Member<Id>> {
        mark::member(self.graph, id)
    }

    fn layout_of(&self, id: Id) -> Option<Id> {
        let mut above = lineage(self.graph, self.index.root, id).take_while(|_| self.index.has_layouts());
        above.find(|(node, _)| self.index.layouts.contains_key(node)).map(|(node, _)| node)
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
