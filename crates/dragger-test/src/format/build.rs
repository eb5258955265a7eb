use super::{Located, NodeSpec, Triple, check_finite, list, numbers};
use dragger_core::internal::InGames;
use dragger_fyrox::build::Price;
use dragger_fyrox::internal::{Document, remedy};
use dragger_fyrox::{Action, FileError};
use fyrox::fxhash::FxHashMap;

const FIELDS: [&str; 13] = [
    "catalogue",
    "crosshair",
    "ignore",
    "player",
    "reach",
    "slope",
    "no_overlap",
    "area",
    "ownership",
    "structure",
    "purse",
    "enable",
    "disable",
];

/// A scenario's `build`: build mode takes the dragger's place.
#[derive(Clone, Debug, Default)]
pub struct BuildSpec {
    /// It is that of a Build Site script, and has no other fields.
    pub is_a_site: bool,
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
    pub structure: bool,
    /// What each player starts with.
    pub purse: Option<Price>,
    /// The actions to switch on or off.
    pub switches: FxHashMap<Action, bool>,
}

impl BuildSpec {
    pub fn read(document: &Document, text: &str, is_first_version: bool) -> Result<Self, FileError> {
        if text.trim().eq_ignore_ascii_case("Site") {
            return Ok(Self { is_a_site: true, ..Self::default() });
        }
        let mut build = Self { no_overlap: !is_first_version, ownership: !is_first_version, ..Self::default() };
        for entry in document.entries(text, "Build")? {
            match entry.name.to_ascii_lowercase().as_str() {
                "catalogue" => build.catalogue = list(document, entry.value, NodeSpec::read_piece)?,
                "crosshair" => build.crosshair = document.parse(entry.value)?,
                "ignore" => build.ignore = document.parse(entry.value)?,
                "player" => build.player = Some(document.parse(entry.value)?),
                "reach" => build.reach = Some(document.parse(entry.value)?),
                "slope" => build.slope = Some(document.parse(entry.value)?),
                "no_overlap" => build.no_overlap = document.parse(entry.value)?,
                "area" => build.area = Some(document.parse(entry.value)?),
                "purse" => build.purse = Some(document.price(entry.value)?),
                "structure" => build.structure = document.parse(entry.value)?,
                "ownership" => build.ownership = document.parse(entry.value)?,
                list @ ("enable" | "disable") => {
                    for item in document.items(entry.value)? {
                        let action = action(document, item)?;
                        if list == "enable" && action.listing().in_games == InGames::Never {
                            return Err(
                                document.error(item, format!("Build mode has no `{}`. Remove it.", action.name()))
                            );
                        }
                        if build.switches.insert(action, list == "enable") == Some(list != "enable") {
                            return Err(document.error(
                                item,
                                format!("`{}` is both enabled and disabled. Remove one.", action.name()),
                            ));
                        }
                    }
                }
                _ => return Err(document.unknown(&entry, FIELDS)),
            }
        }
        let corners = build.area.into_iter().flat_map(|(from, to)| [from, to]).flat_map(numbers);
        check_finite(corners.chain(build.reach).chain(build.slope)).map_err(|message| document.error(text, message))?;
        Ok(build)
    }
}

/// An action by its name in `keys`, quoted or not.
fn action(document: &Document, item: &str) -> Result<Action, FileError> {
    let (name, names) = (item.trim_matches('"').trim(), Action::ALL.iter().map(|action| action.name()));
    let unknown = || document.error(item, format!("There is no action called `{name}`. {}", remedy(name, names)));
    Action::ALL.iter().copied().find(|action| action.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
}
