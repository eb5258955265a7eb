//! The tools that place, move, replace and remove props.

use super::files::path_text;
use super::places::Place as GroundPlace;
use super::reply::{Reply, quoted};
use super::session::Session;
use super::tools::Tool;
use dragger_core::recipe::{Item, Recipe, Rule};
use dragger_core::{Command, Front};
use dragger_fyrox::recipe::RecipeFile;
use dragger_test::Error;
use dragger_test::internal::{file_in, furnish_step};
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_NAMES: usize = 2000;
/// Some words of each reason for leaving a prop out, and what would work then.
const REMEDIES: [(&str, &str); 7] = [
    ("no surface that it fits", "It is too large for that. Use a smaller `scale`, or a larger support."),
    ("no room left for its gap", "It would fit with a smaller `gap`, or with more metres in a `Near` rule."),
    ("no room left.", "Use fewer or smaller props, or make room by moving others."),
    ("no free place meets", "It would fit without that rule. Loosen that one, or a rule that pulls the other way."),
    (
        "only in a doorway",
        "The floor at doors, windows and stairs stays clear. Use a smaller `scale`, another rule or a larger room.",
    ),
    ("close a walkway", "Use a smaller `scale`, or put it `Against` a wall."),
    ("would not stand", "Give `bedded: true`, or a flatter support."),
];

/// Adds props, each where it stands and meets every rule. Doorways, windows and walkways stay clear. Place large things first. What has no place is left out, with the reason.
///
/// The rules are:
/// - `On("Floor")`: stands on any surface of it that has room, such as a floor, a table, a shelf or "Ground".
/// - `In("Crate")`: has settled inside it.
/// - `Against("Wall")`: stands on the floor with its back to it.
/// - `Hang("Wall", 1.8)`: hangs on it, with its centre that high.
/// - `Around("Table*")`: stands beside it and faces it, evenly spread.
/// - `Near("Bed", 0.5)` and `ClearOf("Door", 1.5)`: has a gap of at most, or at least, so many metres to it.
/// - `Facing("Hearth")`: turns its front to it.
///
/// Use at most one of In, Against, Hang and Around. In a name, `*` is any text. "Floor", "Wall", "Door", "Window" and "Stairs" also find those pieces of a building, whatever the kit calls them. A layout's name finds all of its props.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// The props are called this and then numbered, as "Table" and "Table 2". Later rules find them all by "Table*".
    name: String,
    /// The paths of the models to choose among at random. One that does not fit gives way to another.
    models: Vec<String>,
    /// Such as ["On(\"Floor\")", "ClearOf(\"Door\", 1.5)"].
    rules: Vec<String>,
    /// How many. The default is 1.
    count: Option<u32>,
    /// The count is for every prop that the first rule matches, as for 4 chairs round each table.
    #[serde(default)]
    each: bool,
    /// Keeps them to this room, such as "Inn/1".
    room: Option<String>,
    /// The least metres from each to anything else, walls included. About 1 leaves room for a table's chairs. To spread props out, add a rule such as ClearOf("Table*", 2.5).
    #[serde(default)]
    gap: f64,
    /// What the models' size is multiplied by.
    scale: Option<f64>,
    /// The side of the models that is their front, if they come out turned: "PlusZ", "MinusZ", "PlusX" or "MinusX".
    #[schemars(with = "Option<String>")]
    front: Option<Front>,
    /// For trees and posts on a slope: they stay upright, and sink until no daylight shows beneath.
    #[serde(default)]
    bedded: bool,
    /// How many metres they go into their surface.
    #[serde(default)]
    sink: f64,
    /// Another seed gives another arrangement.
    #[serde(default)]
    seed: u64,
}

impl Tool for Place {
    const NAME: &'static str = "place";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let file = |path: &String| file_in(&session.project, path).map(|file| path_text(&file));
        let mut item = Item::new(&self.name, self.models.iter().map(file).collect::<Result<Vec<String>, Error>>()?);
        (item.rules, item.count, item.each) = (read_rules(&self.rules)?, self.count.unwrap_or(1), self.each);
        (item.gap, item.scale, item.front) = (self.gap, self.scale.unwrap_or(1.0), self.front);
        (item.bedded, item.sink) = (self.bedded, self.sink);
        let mut recipe = Recipe::default().with(item);
        recipe.seed = self.seed;
        recipe.check().map_err(|error| Error::unusable(error.message))?;
        let floors = floor_of(session, self.room)?;
        session.edit(Self::NAME, |session| {
            session.select(&floors)?;
            let outcome = session.change(furnish_step(&recipe));
            advise(session, outcome)
        })
    }
}

fn read_rules(texts: &[String]) -> Result<Vec<Rule>, Error> {
    texts.iter().map(|text| RecipeFile::rule(text).map_err(|error| Error::unusable(error.message))).collect()
}

/// The selection that keeps a recipe to a room.
fn floor_of(session: &mut Session, room: Option<String>) -> Result<Vec<String>, Error> {
    room.into_iter().map(|name| session.look(move |level| Ok(level.room(&name)?.floor))).collect()
}

fn advise(session: &mut Session, outcome: Result<(), Error>) -> Result<(), Error> {
    let error = outcome.as_ref().err().map(ToString::to_string);
    let reasons: String = session.notes.iter().chain(&error).map(String::as_str).collect();
    let remedies = REMEDIES.into_iter().filter(|(words, _)| reasons.contains(words));
    session.notes.extend(remedies.map(|(_, remedy)| remedy.to_owned()));
    outcome
}

/// What steps call the nodes that some names mean. A name that ends in `*` means all that begin so.
fn references(session: &mut Session, names: Vec<String>) -> Result<Vec<String>, Error> {
    if !(1..=MOST_NAMES).contains(&names.len()) {
        return Err(Error::unusable(format!("Give from 1 to {MOST_NAMES} `names`.")));
    }
    session.look(move |level| {
        let mut found: Vec<String> = Vec::new();
        for name in &names {
            let (count, start) = (found.len(), name.strip_suffix('*').map(str::to_lowercase));
            match (level.find(name), start) {
                (Ok(id), _) => found.push(level.reference(id).to_owned()),
                (Err(_), Some(start)) => {
                    let matching =
                        level.census.nodes.iter().filter(|counted| counted.name.to_lowercase().starts_with(&start));
                    found.extend(matching.map(|counted| counted.reference.clone()));
                }
                (Err(error), None) => return Err(error),
            }
            if found.len() == count {
                return Err(Error::unusable(format!("Nothing matches {}. `describe` lists the names.", quoted(name))));
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    })
}

/// Moves props by the rules of `place`, or moves props, a building or another layout to a place on the ground. It can also turn them. What is on them goes along, and they rest where they arrive.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// What to move. A name that ends in `*` means all that begin so.
    names: Vec<String>,
    /// As for `place`, such as ["Against(\"Wall\")", "Near(\"Window\", 1)"].
    #[serde(default)]
    rules: Vec<String>,
    /// Keeps the rules to this room.
    room: Option<String>,
    /// Where they go, in place of rules.
    to: Option<GroundPlace>,
    /// Degrees to turn them afterwards, counter-clockwise from above.
    turn: Option<f64>,
}

impl Tool for Move {
    const NAME: &'static str = "move";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let (names, rules) = (references(session, self.names)?, read_rules(&self.rules)?);
        let (floors, point) =
            (floor_of(session, self.room)?, self.to.map(|to| session.look(move |level| to.find(level))).transpose()?);
        let journey = match (point, rules.is_empty()) {
            (Some(_), false) => return Err(Error::unusable("Give `rules` or `to`, and not both.")),
            (_, true) if !floors.is_empty() => {
                return Err(Error::unusable("A `room` goes with `rules`, such as On(\"Floor\")."));
            }
            (None, true) if self.turn.is_none() => {
                return Err(Error::unusable("Say where they go: give `rules`, `to` or `turn`."));
            }
            (Some(point), true) => Some(Command::Put(point)),
            (None, is_empty) => (!is_empty).then_some(Command::Relocate(rules)),
        };
        session.edit(Self::NAME, |session| {
            if let Some(command) = &journey {
                session.select(&[&names[..], &floors].concat())?;
                let outcome = session.run(command);
                advise(session, outcome)?;
            }
            self.turn
                .into_iter()
                .try_for_each(|degrees| session.select(&names).and_then(|()| session.run(&Command::Turn(degrees))))
        })
    }
}

/// Puts another model in the places of some props. Each rests there, and so does what was on it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replace {
    /// What to replace. A name that ends in `*` means all that begin so.
    names: Vec<String>,
    /// The new model's path.
    model: String,
    /// What its size is multiplied by.
    scale: Option<f64>,
}

impl Tool for Replace {
    const NAME: &'static str = "replace";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let names = references(session, self.names)?;
        let entry = session.entries(&[self.model], self.scale.unwrap_or(1.0))?.concat();
        session.edit(Self::NAME, |session| session.select(&names).and_then(|()| session.run(&Command::Replace(entry))))
    }
}

/// Removes props, or whole buildings and other layouts. What stood on them comes to rest. A door or a window becomes a plain wall again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    /// What to remove. A name that ends in `*` means all that begin so.
    names: Vec<String>,
}

impl Tool for Remove {
    const NAME: &'static str = "remove";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let names = references(session, self.names)?;
        session.edit(Self::NAME, |session| session.select(&names).and_then(|()| session.run(&Command::Delete)))
    }
}
