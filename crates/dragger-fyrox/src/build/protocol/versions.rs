//! Serde for values that have gained fields. A format without names, such as bincode, has those that the version says.

/// Implements `Serialize` and `Deserialize` for a struct with a `version` and the game's data `D`.
/// Each field is read as the type that is given, and converted with `into`.
macro_rules! versioned {
    (
        $(#[$attribute:meta])*
        $name:ident { version: $version:ty, $($field:ident: $type:ty,)+ }
        $(since $since:literal { $later:ident: $later_type:ty })+
    ) => {
        const _: () = {
            use serde::de::{self, Deserialize, Deserializer, Error};
            use serde::ser::{Serialize, SerializeStruct, Serializer};

            const FIELDS: &[&str] = &["version", $(stringify!($field),)+ $(stringify!($later),)+];

            impl<D: Serialize> Serialize for $name<D> {
                fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
                    let left_out = [$(self.version < $since),+].into_iter().filter(|is_later| *is_later).count();
                    let mut fields = writer.serialize_struct(stringify!($name), FIELDS.len() - left_out)?;
                    fields.serialize_field("version", &self.version)?;
                    $(fields.serialize_field(stringify!($field), &self.$field)?;)+
                    $(if self.version >= $since {
                        fields.serialize_field(stringify!($later), &self.$later)?;
                    })+
                    fields.end()
                }
            }

            #[derive(serde::Deserialize)]
            $(#[$attribute])*
            struct Named<D> {
                version: $version,
                $($field: $type,)+
                $(#[serde(default)] $later: $later_type,)+
            }

            struct Fields<D>(std::marker::PhantomData<D>);

            impl<'de, D: Deserialize<'de>> de::Visitor<'de> for Fields<D> {
                type Value = Named<D>;

                fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    f.write_str(concat!("struct ", stringify!($name)))
                }

                fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Named<D>, A::Error> {
                    let version: $version = fields.next_element()?.ok_or_else(|| Error::missing_field("version"))?;
                    $(let $field = fields.next_element()?.ok_or_else(|| Error::missing_field(stringify!($field)))?;)+
                    $(let $later = if u32::from(version) >= $since { fields.next_element()? } else { None };)+
                    Ok(Named { version, $($field,)+ $($later: $later.unwrap_or_default(),)+ })
                }

                fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Named<D>, A::Error> {
                    Named::deserialize(de::value::MapAccessDeserializer::new(fields))
                }
            }

            impl<'de, D: Deserialize<'de>> Deserialize<'de> for $name<D> {
                fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
                    let named = reader.deserialize_struct(stringify!($name), FIELDS, Fields(Default::default()))?;
                    Ok(Self { version: named.version.into(), $($field: named.$field.into(),)+ $($later: named.$later,)+ })
                }
            }
        };
    };
}

pub(crate) use versioned;
