//! The index as a level of props.

use super::{Entry, Form, Targets};
use crate::convert::vector3;
use crate::convert::{affine, point};
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use crate::scene::layouts::{mark, source, specimen};
use crate::scene::profile::profile_of;
use crate::scene::props::subtree;
use crate::scene::props::{is_a_made_group, lineage};
use dragger_core::Pick;
use dragger_core::internal::{Cells, KnownBonds, KnownPoses, Packed};
use dragger_core::layouts::{Laid, Member};
use dragger_core::{Bounds, Level, Profile, Prop, Scene, Solid};
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::terrain::Terrain;
use glam::{DMat3, DVec3};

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
        let nodes = subtree(self.graph, self.index.root).map(|(node, _)| node).filter(|node| props.contains(node));
        let cells = self.index.cells.placed.iter().filter(|cell| self.takes_cell(cell.number));
        nodes.chain(cells.flat_map(|cell| cell.members()).map(|member| member.id)).collect()
    }

    fn prop(&self, id: Id) -> Option<Prop<Id>> {
        if let Some(packed) = self.index.packed(id) {
            return packed.prop();
        }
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
        let packed = || self.index.packed(id).map(|packed| packed.model().name.as_str());
        self.graph.try_get_node(id).ok().map(|node| node.name()).or_else(packed)
    }

    fn prefab(&self, name: &str) -> Option<Prop<Id>> {
        if let Some(known) = self.index.prefabs.lock().get(name) {
            return Some(known.clone());
        }
        // A model's own graph need not have its world transforms worked out.
        let (entry, mut scratch) = (self.index.prefab_entry(name)?, Graph::new());
        let root = entry.instantiate(&mut scratch)?;
        scratch[root].set_name(source::title(name));
        let own = subtree(&scratch, root).fold(Profile::default(), |profile, (_, node)| profile.or(&profile_of(node)));
        let profile = own.or(&self.index.model_profile(Some(entry.prefab.clone())));
        let prefab = self.index.describe(&scratch, &[root])?.with_profile(profile).renamed(Id::NONE);
        self.index.prefabs.lock().insert(name.to_owned(), prefab.clone());
        Some(prefab)
    }

    fn prefabs(&self) -> Vec<String> {
        self.index.catalogue.names().map(str::to_owned).collect()
    }

    fn is_instance(&self, id: Id, prefab: &str) -> bool {
        let model = self.index.model_of(self.graph, id);
        model.is_some_and(|model| self.index.prefab_entry(prefab).is_some_and(|entry| entry.prefab == model))
    }

    fn pick(&self, prefab: &str) -> Pick {
        self.index.prefab_entry(prefab).map_or_else(|| Pick::new(prefab, 1.0), CatalogueEntry::pick)
    }

    fn bare_prop(&self, id: Id) -> Option<Prop<Id>> {
        let Ok(node) = self.graph.try_get_node(id) else { return self.index.packed(id)?.prop() };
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
        mark::member(self.graph, id).or_else(|| Some(self.index.packed(id)?.as_member()))
    }

    fn layout_has_strays(&self, id: Id) -> bool {
        let is_a_stray = |&child: &Id| match self.graph.try_get_node(child) {
            Ok(node) if mark::is_on(node) || specimen::is_a_holder(node) => false,
            Ok(node) => !is_a_made_group(node) || self.layout_has_strays(child),
            Err(_) => false,
        };
        self.graph.try_get_node(id).is_ok_and(|node| node.children().iter().any(is_a_stray))
    }

    fn cells(&self) -> Option<&Cells<Id>> {
        Some(&self.index.cells.placed)
    }

    fn can_pack(&self, prefab: &str) -> bool {
        self.index.prefab_entry(prefab).is_some_and(|entry| specimen::can_be_packed(&entry.prefab))
    }

    fn layout_of(&self, id: Id) -> Option<Id> {
        if let Some(packed) = self.index.packed(id) {
            return Some(packed.cell.layout);
        }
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
        subtree(self.graph, id).map(|(node, _)| node).chain(self.index.packed(id).map(|_| id)).collect()
    }

    fn visit_part<'a>(&'a self, part: Id, visit: &mut dyn FnMut(&'a Solid<Id>)) {
        let entry = self.index.entry(part).filter(|entry| self.has_shape(entry));
        let packed = self.index.packed(part).into_iter().flat_map(Packed::solids);
        entry.into_iter().flat_map(|entry| self.index.solids_of(entry)).chain(packed).for_each(visit);
    }

    fn visit_props(&self, region: &Bounds, visit: &mut dyn FnMut(Id)) {
        let entries = self.index.solids.near(region).filter_map(|(_, solid)| self.index.live(self.graph, solid));
        entries.filter(|entry| self.has_shape(entry)).for_each(|entry| visit(entry.prop));
        self.index.cells.placed.visit_solids(region, &|cell| !self.takes_cell(cell), &mut |solid| visit(solid.prop()));
    }

    fn visit_shapes<'a>(&'a self, region: &Bounds, skips: &dyn Fn(u32) -> bool, visit: &mut dyn FnMut(&'a Solid<Id>)) {
        let counts = |solid: &&Solid<Id>| {
            self.index.live(self.graph, solid).is_some_and(|entry| self.has_shape(entry)) || self.is_obstacle(solid)
        };
        self.index.solids.near(region).map(|(_, solid)| solid).filter(counts).for_each(&mut *visit);
        self.index.cells.placed.visit_solids(region, &|cell| skips(cell) || !self.takes_cell(cell), visit);
    }

    fn known_poses(&self) -> Option<&KnownPoses> {
        Some(&self.index.poses)
    }

    fn known_bonds(&self) -> Option<&KnownBonds<Self::Id>> {
        Some(&self.index.bonds)
    }

    fn spare_id(&self, index: u32) -> Id {
        Id::new(u32::MAX - index, 1)
    }
}
