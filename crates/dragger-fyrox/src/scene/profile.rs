//! Profiles, kept in a node's `properties` so that a stock editor loads and saves them.
//!
//! Each field is its own `dragger.<field>` entry, because Fyrox inherits the list all or nothing.
//! A flag is a `U8`, a number an `F64` and a choice a `String`.

use super::props::{has_geometry, is_body, lineage};
use dragger_core::Profile;
use dragger_core::internal::{Field, FieldKind, Value};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{Base, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

const PREFIX: &str = "dragger.";
/// Prefabs nest no deeper than this, unless one contains itself.
const DEEPEST_PREFAB: usize = 32;

/// The profile that is written on the node, without what it inherits.
pub fn own_profile(node: &Node) -> Profile {
    let mut profile = Profile::default();
    for property in node.properties.iter() {
        if let Some(field) = field_of(property)
            && let Some(value) = value_of(field.kind, &property.value)
        {
            // An entry that was edited by hand into something invalid counts as unset.
            let _ = field.set(&mut profile, value);
        }
    }
    profile
}

/// The node's profile, with the fields that it leaves unset taken from its prefabs.
pub fn profile_of(node: &Node) -> Profile {
    let mut profile = own_profile(node);
    let mut original = node.resource().map(|model| (model, node.original_handle_in_resource()));
    for _ in 0..DEEPEST_PREFAB {
        let Some((model, handle)) = original.take() else { break };
        let data = model.data_ref();
        if let Some(node) = data.as_loaded_ref().and_then(|model| model.get_scene().graph.try_get_node(handle).ok()) {
            if !node.properties.is_empty() {
                profile = profile.or(&own_profile(node));
            }
            original = node.resource().map(|model| (model, node.original_handle_in_resource()));
        }
    }
    profile
}

/// Writes a profile on the node. Its other properties stay.
///
/// ```
/// use dragger_fyrox::{Profile, profile_of, set_profile};
/// # let mut rock = fyrox::scene::pivot::PivotBuilder::new(Default::default()).build_node();
///
/// let mut profile = Profile::default();
/// profile.sink = Some(0.05);
/// set_profile(&mut rock, &profile);
/// assert_eq!(profile_of(&rock).sink, Some(0.05));
/// ```
pub fn set_profile(node: &mut Node, profile: &Profile) {
    let mut properties: Vec<Property> =
        node.properties.iter().filter(|property| field_of(property).is_none()).cloned().collect();
    for field in Profile::FIELDS {
        let value = match field.get(profile) {
            Some(Value::Flag(flag)) => PropertyValue::U8(flag.into()),
            Some(Value::Number(number)) => PropertyValue::F64(number),
            Some(other) => PropertyValue::String(other.to_string()),
            None => continue,
        };
        properties.push(Property { name: format!("{PREFIX}{}", field.name), value });
    }
    if properties != *node.properties {
        node.set_properties(properties);
    }
}

/// The profile of `prop`, reached through its part `node`.
///
/// The prop's own fields win over its parts'. Groups above it, which are no objects themselves,
/// pass down `locked` and `collidable`.
pub(crate) fn effective_profile(graph: &Graph, root: Handle<Node>, node: Handle<Node>, prop: Handle<Node>) -> Profile {
    let mut profile = Profile::default();
    let mut above = false;
    for (handle, node) in lineage(graph, root, node) {
        let is_group = || !(has_geometry(node) || is_body(node) || node.is_resource_instance_root());
        let may_have_one = may_have_profile(node);
        if may_have_one && !above {
            profile = profile_of(node).or(&profile);
        } else if may_have_one && is_group() {
            let group = profile_of(node);
            profile.locked = profile.locked.or(group.locked);
            profile.collidable = profile.collidable.or(group.collidable);
        }
        above |= handle == prop;
    }
    profile
}

/// An unchanged list is its prefab's, so an empty one says that there is nothing to find.
#[inline]
pub(crate) fn may_have_profile(node: &Base) -> bool {
    !node.properties.is_empty() || (node.properties.is_modified() && node.has_inheritance_parent())
}

fn field_of(property: &Property) -> Option<&'static Field<Profile>> {
    let name = property.name.strip_prefix(PREFIX)?;
    Profile::FIELDS.iter().find(|field| field.name == name)
}

pub(super) fn number_of(value: &PropertyValue) -> Option<f64> {
    match *value {
        PropertyValue::U8(number) => Some(f64::from(number)),
        PropertyValue::I32(number) => Some(f64::from(number)),
        PropertyValue::U32(number) => Some(f64::from(number)),
        PropertyValue::I64(number) => Some(number as f64),
        PropertyValue::F32(number) => Some(f64::from(number)),
        PropertyValue::F64(number) => Some(number),
        _ => None,
    }
}

fn value_of(kind: FieldKind, value: &PropertyValue) -> Option<Value> {
    let number = number_of(value);
    match (kind, value) {
        (FieldKind::Choice(names), PropertyValue::String(text)) => {
            names.iter().find(|name| name.eq_ignore_ascii_case(text)).map(|name| Value::Choice(name))
        }
        (FieldKind::Flag, _) => number.map(|number| Value::Flag(number != 0.0)),
        _ => number.map(Value::Number),
    }
}
