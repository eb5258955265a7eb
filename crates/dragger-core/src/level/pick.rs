/// A prefab that a tool may put down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// Its name in the level.
    pub prefab: String,
    /// How often it comes up beside the others. With 0 it never does.
    pub weight: f64,
}

impl Pick {
    /// A prefab with this weight.
    pub fn new(prefab: &str, weight: f64) -> Self {
        Self { prefab: prefab.to_owned(), weight }
    }
}
