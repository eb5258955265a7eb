//! A struct as names and unread values.

use dragger_core::internal::Field;
use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

const MOST_FIELDS: usize = 1000;

/// One `name: value` of a struct.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl Entry<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// The fields that are set, each written after a comma.
pub fn set_fields<T>(fields: &[Field<T>], owner: &T) -> String {
    fields.iter().filter_map(|field| Some(format!(", {}: {}", field.name, field.get(owner)?))).collect()
}

pub struct Entries(pub &'static str);

impl<'de> DeserializeSeed<'de> for Entries {
    type Value = Vec<Entry<'de>>;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_struct(self.0, &[], self)
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<Entry<'de>>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("fields in round brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(name) = map.next_key_seed(Name)? {
            if entries.len() == MOST_FIELDS {
                return Err(A::Error::custom(format!("A struct can have at most {MOST_FIELDS} fields. Remove some.")));
            }
            entries.push(Entry { name, value: map.next_value::<&RawValue>()?.trim().get_ron() });
        }
        Ok(entries)
    }
}

pub struct Name;

impl<'de> DeserializeSeed<'de> for Name {
    type Value = &'de str;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_identifier(self)
    }
}

impl<'de> Visitor<'de> for Name {
    type Value = &'de str;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(name)
    }
}
