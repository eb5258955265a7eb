use super::{Rotation, Triple, check_finite, numbers};
use dragger_fyrox::internal::Document;
use dragger_fyrox::{FileError, Profile};

const FIELDS: [&str; 6] = ["node", "position", "rotation", "scale", "profile", "removed"];

/// What a `Set` step does to one node, as the Inspector or a gizmo would. The position and the rotation are in the world.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub node: String,
    pub position: Option<Triple>,
    pub rotation: Option<Rotation>,
    pub scale: Option<Triple>,
    pub profile: Option<Profile>,
    pub is_removed: bool,
}

impl Setting {
    pub fn read(document: &Document, text: &str) -> Result<Self, FileError> {
        let (mut setting, entries) = (Self::default(), document.entries(text, "Setting")?);
        for entry in &entries {
            match FIELDS.into_iter().find(|field| entry.is(field)).ok_or_else(|| document.unknown(entry, FIELDS))? {
                "node" => setting.node = document.parse(entry.value)?,
                "position" => setting.position = Some(document.parse(entry.value)?),
                "rotation" => setting.rotation = Some(document.parse(entry.value)?),
                "scale" => setting.scale = Some(document.parse(entry.value)?),
                "removed" => setting.is_removed = document.flag(entry)?,
                _ => document.set_fields(
                    Profile::FIELDS,
                    setting.profile.insert(Profile::default()),
                    entry.value,
                    "Profile",
                )?,
            }
        }
        if !entries.iter().any(|entry| entry.is("node")) {
            return Err(document.error(text, "This names no node. Add `node: \"…\"`."));
        }
        check_finite(setting.position.into_iter().chain(setting.scale).flat_map(numbers))
            .and_then(|()| setting.rotation.iter().try_for_each(Rotation::check))
            .map_err(|message| document.error(text, message))?;
        Ok(setting)
    }
}
