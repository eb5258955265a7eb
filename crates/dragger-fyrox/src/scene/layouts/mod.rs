//! Layouts, kept in the `properties` of stock nodes, so that any editor and any game loads them.

pub mod cell;
pub mod mark;
pub mod source;
pub mod specimen;
pub mod text;

use fyrox::scene::base::{Base, Property, PropertyValue};

/// The text of one of a node's properties.
fn property<'a>(node: &'a Base, name: &str) -> Option<&'a str> {
    node.properties.iter().find_map(|property| match &property.value {
        PropertyValue::String(text) if property.name == name => Some(text.as_str()),
        _ => None,
    })
}

/// Writes such a property, or with `None` removes it.
fn set_property(node: &mut Base, name: &str, text: Option<String>) {
    if property(node, name) != text.as_deref() {
        let others = node.properties.iter().filter(|property| property.name != name).cloned();
        let own = text.map(|text| Property { name: name.to_owned(), value: PropertyValue::String(text) });
        let properties = others.chain(own).collect();
        node.set_properties(properties);
    }
}
