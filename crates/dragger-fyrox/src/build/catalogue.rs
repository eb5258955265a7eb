use fyrox::resource::model::ModelResource;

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
