use super::{Located, MOST_NODES, NodeSpec, Triple, check_finite, list, numbers};
use dragger_fyrox::FileError;
use dragger_fyrox::internal::Document;

const FIELDS: [&str; 9] =
    ["catalogue", "crosshair", "ignore", "player", "reach", "slope", "no_overlap", "area", "ownership"];

/// A scenario's `build`: build mode takes the dragger's place.
#[derive(Clone, Debug, Default)]
pub struct BuildSpec {
    pub catalogue: Vec<Located<NodeSpec>>,
    pub crosshair: bool,
    /// The nodes that the target filter rejects.
    pub ignore: Vec<String>,
    pub player: Option<String>,
    pub reach: Option<f64>,
    pub slope: Option<f64>,
    pub no_overlap: bool,
    pub area: Option<(Triple, Triple)>,
    pub ownership: bool,
}

impl BuildSpec {
    pub fn read(document: &Document, text: &str) -> Result<Self, FileError> {
        let mut build = Self::default();
        for entry in document.entries(text, "Build")? {
            match entry.name.to_ascii_lowercase().as_str() {
                "catalogue" => build.catalogue = list(document, entry.value, MOST_NODES, "prefabs", NodeSpec::read)?,
                "crosshair" => build.crosshair = document.parse(entry.value)?,
                "ignore" => build.ignore = document.parse(entry.value)?,
                "player" => build.player = Some(document.parse(entry.value)?),
                "reach" => build.reach = Some(document.parse(entry.value)?),
                "slope" => build.slope = Some(document.parse(entry.value)?),
                "no_overlap" => build.no_overlap = document.parse(entry.value)?,
                "area" => build.area = Some(document.parse(entry.value)?),
                "ownership" => build.ownership = document.parse(entry.value)?,
                _ => return Err(document.unknown(&entry, FIELDS)),
            }
        }
        let corners = build.area.into_iter().flat_map(|(from, to)| [from, to]).flat_map(numbers);
        check_finite(corners.chain(build.reach).chain(build.slope)).map_err(|message| document.error(text, message))?;
        Ok(build)
    }
}
