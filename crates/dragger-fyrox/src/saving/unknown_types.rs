//! Fyrox drops the scripts and user data that it has no type for when it loads a scene, silently.

use super::Loaders;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use std::path::Path;

/// How many scripts and pieces of user data in a file cannot be made. One that cannot be read has none.
pub fn unknown_types(path: &Path, loaders: &Loaders) -> usize {
    let visitor = std::fs::read(path).ok().and_then(|bytes| Visitor::load_from_memory(&bytes).ok());
    visitor.map_or(0, |visitor| count_in(&visitor, loaders))
}

pub(super) fn count_in(visitor: &Visitor, loaders: &Loaders) -> usize {
    // The visitor's tree is private, but its text is not. Each such region follows its type's id.
    let text = visitor.save_ascii_to_string();
    let is_unknown = |after: &str| {
        let (id, rest) = after.split_once('>')?;
        let id = Uuid::try_parse(id.strip_prefix("<uuid:")?).ok()?;
        let region = rest.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let script =
            region.starts_with("ScriptData") && !loaders.serialization.script_constructors.map().contains_key(&id);
        let user_data = region.starts_with("DynTypeData") && !loaders.dyn_types.inner().contains_key(&id);
        (script || user_data).then_some(())
    };
    text.split("TypeUuid").filter_map(is_unknown).count()
}
