use super::Id;
use fyrox::core::reflect::Reflect;
use fyrox::resource::model::{ModelResource, ModelResourceExtension};
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;

/// The prefabs that can be built, each under a name that saves and edits refer to it by.
#[derive(Clone, Debug, Default)]
pub struct Catalogue(Vec<(String, ModelResource)>);

impl Catalogue {
    /// Adds a prefab, which may still be loading. It replaces any of the same name.
    pub fn with(mut self, name: &str, prefab: ModelResource) -> Self {
        self.0.retain(|(other, _)| other != name);
        self.0.push((name.to_owned(), prefab));
        self
    }

    /// The names, in the order that they were added.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// A prefab, once it has loaded.
    pub fn get(&self, name: &str) -> Option<&ModelResource> {
        self.0.iter().find(|(other, prefab)| other == name && prefab.is_ok()).map(|(_, prefab)| prefab)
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

/// Sets a field of a node that has no setter.
pub(crate) fn set_private<T: Reflect + Copy>(base: &mut Base, field: &str, value: T) {
    base.field_mut(field, &mut |field| {
        if let Some(field) = field {
            field.downcast_mut::<T>(&mut |slot| slot.into_iter().for_each(|slot| *slot = value));
        }
    });
}
