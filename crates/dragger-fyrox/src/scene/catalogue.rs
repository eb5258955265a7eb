use super::Id;
use super::bodies::fit_new;
use super::profile::{own_profile, set_profile};
use super::props::{GHOST, subtree};
use super::sockets::add_mounts;
use super::terms::Terms;
use dragger_core::internal::Joinery;
use dragger_core::{Pick, Profile, Proximity, Strength, Variation};
use fyrox::core::reflect::Reflect;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::{ModelResource, ModelResourceExtension};
use fyrox::scene::base::{Base, BaseBuilder};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use glam::DVec3;
use std::ops::RangeInclusive;

/// The prefabs that can be built or put down, each under a name that plans, saves and edits refer to it by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue(Vec<CatalogueEntry>);

/// A prefab, and how the palette's tools put it down. Build mode uses its name, prefab, scale, profile and terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// What its instances are called.
    pub name: String,
    /// It may still be loading.
    pub prefab: ModelResource,
    /// The folder that its file is in, which tells the pieces of one kit from those of another.
    pub folder: Option<String>,
    /// How often it comes up beside the others that are chosen.
    pub weight: f64,
    /// What its size is multiplied by.
    pub scale: f64,
    /// What is written on each instance.
    pub profile: Profile,
    /// How a layout spaces and varies it.
    pub variation: Variation,
    /// In a layout, it is only where it has such a prop that near.
    pub near: Option<Proximity>,
    /// And only where it has none.
    pub clear_of: Option<Proximity>,
    /// Whether the palette lists it among the favourites.
    pub favourite: bool,
    /// Its price, its strength and its upgrade, in a game.
    pub terms: Terms,
    /// Whether an instance gets a collider of its meshes' shape, if the prefab has none.
    pub is_solid: bool,
    /// What build mode has made of a raw model.
    pub(crate) joinery: Joinery,
}

impl CatalogueEntry {
    pub(crate) const SCALES: RangeInclusive<f64> = 1e-3..=1e3;

    /// A prefab as it was authored, with a weight of 1.
    pub fn new(name: &str, prefab: ModelResource) -> Self {
        Self {
            name: name.to_owned(),
            prefab,
            folder: None,
            weight: 1.0,
            scale: 1.0,
            profile: Profile::default(),
            variation: Variation::default(),
            near: None,
            clear_of: None,
            favourite: false,
            terms: Terms::default(),
            is_solid: false,
            joinery: Joinery::default(),
        }
    }

    /// It with its weight and its rules, for a tool or an operation.
    pub fn pick(&self) -> Pick {
        let mut pick = Pick::new(&self.name, self.weight);
        (pick.variation, pick.source) = (self.variation, super::layouts::source::of(self));
        pick.folder.clone_from(&self.folder);
        (pick.near, pick.clear_of) = (self.near.clone(), self.clear_of.clone());
        pick
    }

    /// Adds an instance, once the prefab has loaded.
    pub(crate) fn instantiate(&self, graph: &mut Graph) -> Option<Id> {
        let root = self.prefab.is_ok().then(|| instantiate(&self.prefab, graph))?;
        self.dress(root, graph);
        Some(root)
    }

    /// Gives a new instance its scale, its profile, its sockets and any collider.
    pub(crate) fn dress(&self, root: Id, graph: &mut Graph) {
        self.resize(root, graph);
        fit_new(graph, root, DVec3::splat(self.scale));
        self.join_up(root, graph);
        if self.is_solid {
            make_solid(graph, root);
        }
    }

    pub(crate) fn resize(&self, root: Id, graph: &mut Graph) {
        if self.scale != 1.0 {
            let scale = **graph[root].local_transform().scale() * self.scale as f32;
            graph[root].local_transform_mut().set_scale(scale);
        }
    }

    /// Gives an instance its profile and its sockets.
    pub(crate) fn join_up(&self, root: Id, graph: &mut Graph) {
        let profile = self.profile.or(&own_profile(&graph[root])).or(&self.joinery.profile);
        set_profile(&mut graph[root], &profile);
        if let Some(prefab) = self.prefab.data_ref().as_loaded_ref().filter(|_| !self.joinery.sockets.is_empty()) {
            let model = &prefab.get_scene().graph;
            let authored =
                crate::convert::affine(&model[model.get_root()].local_transform().matrix()).matrix3 * self.scale;
            add_mounts(graph, root, &self.joinery.sockets, &authored.inverse());
        }
    }
}

impl Catalogue {
    /// Adds a prefab, which may still be loading. It replaces any of the same name.
    pub fn with(self, name: &str, prefab: ModelResource) -> Self {
        self.with_entry(CatalogueEntry::new(name, prefab))
    }

    /// The same, with a weight, a scale and a profile.
    pub fn with_entry(mut self, entry: CatalogueEntry) -> Self {
        self.0.retain(|other| other.name != entry.name);
        self.0.push(entry);
        self
    }

    /// The same for each entry of another catalogue.
    pub fn with_all(self, other: &Self) -> Self {
        other.0.iter().cloned().fold(self, Self::with_entry)
    }

    /// The same entries, of which some have a joinery and the others none.
    pub(crate) fn with_joinery(mut self, mut joinery: Vec<(String, Joinery)>) -> Self {
        for entry in &mut self.0 {
            entry.joinery = joinery.extract_if(.., |(name, _)| *name == entry.name).next().unwrap_or_default().1;
        }
        self
    }

    /// Gives the latest entry a strength.
    pub fn with_strength(mut self, strength: Strength) -> Self {
        self.0.last_mut().into_iter().for_each(|entry| entry.terms.strength = Some(strength));
        self
    }

    /// The names, in the order that they were added.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|entry| entry.name.as_str())
    }

    /// The entries, in that order.
    pub fn entries(&self) -> &[CatalogueEntry] {
        &self.0
    }

    /// An entry, whether or not it has loaded.
    pub fn entry(&self, name: &str) -> Option<&CatalogueEntry> {
        self.0.iter().find(|entry| entry.name == name)
    }

    /// A prefab, once it has loaded.
    pub fn get(&self, name: &str) -> Option<&ModelResource> {
        self.entry(name).map(|entry| &entry.prefab).filter(|prefab| prefab.is_ok())
    }

    /// The scale that instances of a model are given. One that is not listed may come from a kit that is, so it is
    /// whichever of the entries' scales, or 1, is nearest to the scale that it has.
    pub(crate) fn usual_scale(&self, model: &ModelResource, scale: f64) -> f64 {
        let is_listed = self.0.iter().any(|entry| entry.prefab == *model);
        let scales = self.0.iter().filter(|entry| !is_listed || entry.prefab == *model).map(|entry| entry.scale);
        let distance = |other: &f64| (other / scale).ln().abs();
        scales.chain((!is_listed).then_some(1.0)).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(1.0)
    }

    /// Some entries with their weights, for a tool or an operation.
    pub fn picks(&self, names: &[String]) -> Vec<Pick> {
        self.0.iter().filter(|entry| names.contains(&entry.name)).map(CatalogueEntry::pick).collect()
    }
}

/// Adds an instance of a loaded model. Fyrox's own call needs a whole scene.
pub(crate) fn instantiate(model: &ModelResource, graph: &mut Graph) -> Id {
    let data = model.data_ref();
    let (root, _) =
        ModelResource::instantiate_from(model.clone(), &data, data.get_scene().graph.get_root(), graph, &mut |_, _| {});
    set_private(&mut graph[root], "is_resource_instance_root", true);
    root
}

fn make_solid(graph: &mut Graph, root: Id) {
    let meshes = subtree(graph, root).filter(|(_, node)| node.is_mesh());
    let sources: Vec<GeometrySource> = meshes.map(|(mesh, _)| GeometrySource(mesh)).collect();
    if !sources.is_empty() && !subtree(graph, root).any(|(_, node)| node.is_collider()) {
        // The meshes are in the index already, and the tag keeps their copy out of it.
        let collider = ColliderBuilder::new(BaseBuilder::new().with_tag(GHOST.to_owned()))
            .with_shape(ColliderShape::trimesh(sources))
            .build(graph);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider))
            .with_body_type(RigidBodyType::Static)
            .build(graph);
        graph.link_nodes(body, root);
    }
}

/// Sets a field of a node that has no setter.
pub(crate) fn set_private<T: Reflect + Clone>(base: &mut Base, field: &str, value: T) {
    base.field_mut(field, &mut |field| {
        if let Some(field) = field {
            field.downcast_mut::<T>(&mut |slot| slot.into_iter().for_each(|slot| *slot = value.clone()));
        }
    });
}
