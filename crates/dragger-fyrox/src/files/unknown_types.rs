//! Fyrox drops the scripts and user data that it has no type for when it loads a scene, silently.

use fyrox::core::dyntype::DynTypeConstructorContainer;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use fyrox::engine::SerializationContext;
use std::path::Path;

/// How many scripts and pieces of user data in a scene file these constructors cannot make. A file
/// that is missing or is no scene has none.
pub fn unknown_types(path: &Path, scripts: &SerializationContext, types: &DynTypeConstructorContainer) -> usize {
    let Some(visitor) = std::fs::read(path).ok().and_then(|bytes| Visitor::load_from_memory(&bytes).ok()) else {
        return 0;
    };
    // The visitor's tree is private, but its text is not. Each such region follows its type's id.
    let text = visitor.save_ascii_to_string();
    let is_unknown = |after: &str| {
        let (id, rest) = after.split_once('>')?;
        let id = Uuid::try_parse(id.strip_prefix("<uuid:")?).ok()?;
        let region = rest.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let script = region.starts_with("ScriptData") && !scripts.script_constructors.map().contains_key(&id);
        (script || (region.starts_with("DynTypeData") && !types.inner().contains_key(&id))).then_some(())
    };
    text.split("TypeUuid").filter_map(is_unknown).count()
}
