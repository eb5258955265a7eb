//! A layout's description, as RON on its node.

use super::{property, set_property};
use dragger_core::Layout;
use fyrox::scene::base::Base;
use serde::{Deserialize, Serialize};

const PROPERTY: &str = "dragger.layout";
const VERSION: u32 = 1;
/// A layout at all of its limits takes about 8 MB.
const MOST_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Stored<L> {
    version: u32,
    layout: L,
}

pub fn of(node: &Base) -> Option<&str> {
    property(node, PROPERTY)
}

/// With `None`, the node is a plain group again.
pub fn write(node: &mut Base, layout: Option<&Layout>) {
    let text = layout.and_then(|layout| ron::to_string(&Stored { version: VERSION, layout }).ok());
    set_property(node, PROPERTY, text);
}

/// The layout in such a text, or else what to tell the user.
pub fn parse(text: &str) -> Result<Layout, String> {
    let damaged = |cause: &dyn std::fmt::Display| {
        format!(
            "This layout is damaged, so its props stay as they are ({cause}). Unpack it to keep them as plain props"
        )
    };
    if text.len() > MOST_BYTES {
        return Err(damaged(&format_args!("it has more than {} MB", MOST_BYTES >> 20)));
    }
    // The version is read first and alone, since the rest of a later one may mean anything.
    let version = text.trim_start().trim_start_matches('(').split(',').next().unwrap_or_default();
    let version = version.trim().strip_prefix("version:").and_then(|number| number.trim().parse::<u32>().ok());
    if version.is_some_and(|version| version > VERSION) {
        return Err("This layout is from a newer Dragger, so its props stay as they are. Update Dragger to change it"
            .to_owned());
    }
    let Stored::<Layout> { layout, .. } = ron::from_str(text).map_err(|error| damaged(&error.code))?;
    layout.check().map_err(|problem| damaged(&problem))?;
    Ok(layout)
}
