//! A recipe: what goes where.

use crate::level::{Front, Profile};
use serde::{Deserialize, Serialize};
use std::fmt;

const LONGEST_TEXT: usize = 1000;
const MOST_METRES: f64 = 1000.0;

/// A list of items, which are placed in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// The same seed gives the same room.
    pub seed: u64,
    /// How wide a way is kept to doors and to furniture, in metres. 0 keeps none.
    pub walkway: f64,
    /// Patterns for the props that are doors. The floor on both sides of those is kept clear.
    pub doors: Vec<String>,
    /// What to place.
    pub items: Vec<Item>,
}

/// Some props of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Item {
    /// Its props are called this, and numbered.
    pub name: String,
    /// The prefabs to choose among.
    pub models: Vec<String>,
    /// How many to place.
    #[serde(default = "one")]
    pub count: u32,
    /// Whether `count` is for every prop that the first rule matches.
    #[serde(default)]
    pub each: bool,
    /// Every one of these holds for each of its props.
    pub rules: Vec<Rule>,
    /// The metres that are kept free round each, of all but its support and what later items put there.
    #[serde(default)]
    pub gap: f64,
    /// What its models' size is multiplied by.
    #[serde(default = "one")]
    pub scale: f64,
    /// The side of its models that is their front, whatever their profile says.
    #[serde(default)]
    pub front: Option<Front>,
    /// Its props stay upright on a slope, and sink until no daylight shows beneath them, as trees do.
    #[serde(default)]
    pub bedded: bool,
    /// How far its props go into their surface, in metres.
    #[serde(default)]
    pub sink: f64,
}

fn one<T: From<u8>>() -> T {
    1.into()
}

/// How a prop relates to those whose names match a pattern. `*` stands for any text and `?` for one letter, in any case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// It stands on any surface of one that has room, lower shelves included.
    On(String),
    /// It has settled inside one.
    In(String),
    /// It stands on the floor, with its back flush to one.
    Against(String),
    /// It hangs on one, with its centre so many metres above the floor.
    Hang(String, f64),
    /// It stands on the floor beside one, facing it, evenly spread with the others.
    Around(String),
    /// It has a gap of at most so many metres to one.
    Near(String, f64),
    /// It has a gap of at least so many metres to all.
    ClearOf(String, f64),
    /// It turns its front to one.
    Facing(String),
}

/// Why a recipe cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct RecipeError {
    /// The cause and the remedy.
    pub message: String,
    /// The place in the recipe of the item that is at fault.
    pub item: Option<usize>,
    /// The place in that item of the rule that is.
    pub rule: Option<usize>,
    /// The place in that item of the model that is.
    pub model: Option<usize>,
}

impl RecipeError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), item: None, rule: None, model: None }
    }

    pub(crate) fn in_item(self, item: usize) -> Self {
        Self { item: Some(item), ..self }
    }

    pub(crate) fn in_rule(self, rule: usize) -> Self {
        Self { rule: Some(rule), ..self }
    }
}

fn demand(holds: bool, message: impl FnOnce() -> String) -> Result<(), RecipeError> {
    holds.then_some(()).ok_or_else(|| RecipeError::new(message()))
}

fn check_text(what: &str, text: &str) -> Result<(), RecipeError> {
    demand(!text.trim().is_empty() && text.len() <= LONGEST_TEXT, || {
        format!("{what} is empty or too long. Give it from 1 to {LONGEST_TEXT} letters.")
    })
}

fn check_metres(what: &str, metres: f64) -> Result<(), RecipeError> {
    demand((0.0..=MOST_METRES).contains(&metres), || {
        format!("{what} cannot be {metres}. Use 0 to {MOST_METRES} metres.")
    })
}

impl Default for Recipe {
    fn default() -> Self {
        let doors = ["door*", "* door*", "*_door*"].map(str::to_owned).into();
        Self { seed: 0, walkway: 0.8, doors, items: Vec::new() }
    }
}

impl Recipe {
    /// The most items that it can have.
    pub const MOST_ITEMS: usize = 500;
    /// The most props that it can ask for, in all.
    pub const MOST_PROPS: usize = 20_000;
    /// The most rules, models or doors in one list.
    pub const LONGEST_LIST: usize = 100;

    /// Adds an item.
    pub fn with(mut self, item: Item) -> Self {
        self.items.push(item);
        self
    }

    /// Finds the faults that need no level to be seen.
    pub fn check(&self) -> Result<(), RecipeError> {
        demand((1..=Self::MOST_ITEMS).contains(&self.items.len()), || {
            format!("A recipe has from 1 to {} `items`, and this has {}.", Self::MOST_ITEMS, self.items.len())
        })?;
        demand(self.walkway == 0.0 || (0.2..=10.0).contains(&self.walkway), || {
            format!("`walkway` cannot be {}. Use 0.2 to 10 metres, or 0 for none.", self.walkway)
        })?;
        demand(self.doors.len() <= Self::LONGEST_LIST, || {
            format!("`doors` has at most {} patterns.", Self::LONGEST_LIST)
        })?;
        self.doors.iter().try_for_each(|pattern| check_text("A door's pattern", pattern))?;
        self.items.iter().enumerate().try_for_each(|(place, item)| item.check().map_err(|error| error.in_item(place)))
    }
}

impl Item {
    /// One prop, with no rule yet.
    pub fn new(name: &str, models: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let models = models.into_iter().map(Into::into).collect();
        Self {
            name: name.to_owned(),
            models,
            count: 1,
            each: false,
            rules: Vec::new(),
            gap: 0.0,
            scale: 1.0,
            front: None,
            bedded: false,
            sink: 0.0,
        }
    }

    /// So many in all.
    pub fn count(self, count: u32) -> Self {
        Self { count, each: false, ..self }
    }

    /// So many for every prop that the first rule matches.
    pub fn each(self, count: u32) -> Self {
        Self { count, each: true, ..self }
    }

    /// Sets the free space round each.
    pub fn gap(self, gap: f64) -> Self {
        Self { gap, ..self }
    }

    /// Sets what its models' size is multiplied by.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Adds [`Rule::On`].
    pub fn on(self, pattern: &str) -> Self {
        self.with(Rule::On(pattern.to_owned()))
    }

    /// Adds [`Rule::In`].
    pub fn inside(self, pattern: &str) -> Self {
        self.with(Rule::In(pattern.to_owned()))
    }

    /// Adds [`Rule::Against`].
    pub fn against(self, pattern: &str) -> Self {
        self.with(Rule::Against(pattern.to_owned()))
    }

    /// Adds [`Rule::Hang`].
    pub fn hang(self, pattern: &str, height: f64) -> Self {
        self.with(Rule::Hang(pattern.to_owned(), height))
    }

    /// Adds [`Rule::Around`].
    pub fn around(self, pattern: &str) -> Self {
        self.with(Rule::Around(pattern.to_owned()))
    }

    /// Adds [`Rule::Near`].
    pub fn near(self, pattern: &str, metres: f64) -> Self {
        self.with(Rule::Near(pattern.to_owned(), metres))
    }

    /// Adds [`Rule::ClearOf`].
    pub fn clear_of(self, pattern: &str, metres: f64) -> Self {
        self.with(Rule::ClearOf(pattern.to_owned(), metres))
    }

    /// Adds [`Rule::Facing`].
    pub fn facing(self, pattern: &str) -> Self {
        self.with(Rule::Facing(pattern.to_owned()))
    }

    fn with(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// What is written on each of its props.
    pub(crate) fn profile(&self) -> Profile {
        let (bedded, sink) = (self.bedded.then_some(true), (self.sink > 0.0).then_some(self.sink));
        Profile { front: self.front, bedded, sink, ..Profile::default() }
    }

    /// The place of the rule that says most about where it goes.
    pub(crate) fn placing(&self) -> Option<usize> {
        let ranks = self.rules.iter().enumerate().filter_map(|(place, rule)| Some((rule.rank()?, place)));
        ranks.min().map(|(_, place)| place)
    }

    fn check(&self) -> Result<(), RecipeError> {
        let (name, most) = (&self.name, Recipe::LONGEST_LIST);
        check_text("An item's `name`", name)?;
        demand((1..=most).contains(&self.models.len()), || format!("\"{name}\" needs from 1 to {most} `models`."))?;
        demand(self.rules.len() <= most, || format!("\"{name}\" can have at most {most} `rules`."))?;
        demand(self.count as usize <= Recipe::MOST_PROPS, || {
            format!("`count` cannot be {}. A recipe places at most {} props.", self.count, Recipe::MOST_PROPS)
        })?;
        demand((1e-3..=1e3).contains(&self.scale), || format!("`scale` cannot be {}. Use 0.001 to 1000.", self.scale))?;
        check_metres("`gap`", self.gap)?;
        check_metres("`sink`", self.sink)?;
        self.models.iter().try_for_each(|model| check_text("A model's path", model))?;
        let placing = self.placing().ok_or_else(|| {
            RecipeError::new(format!("No rule says where \"{name}\" goes. Add On, In, Against, Hang, Around or Near."))
        })?;
        let check = |(place, rule): (usize, &Rule)| {
            let main = &self.rules[placing];
            let stands = matches!(main, Rule::On(_) | Rule::Against(_) | Rule::Around(_));
            let clashes = place != placing && (rule.rank() == Some(0) || (matches!(rule, Rule::On(_)) && !stands));
            check_text("A pattern", rule.pattern())
                .and_then(|()| check_metres("A rule's length", rule.metres()))
                .and_then(|()| {
                    demand(!clashes, || format!("\"{name}\" cannot be both {main} and {rule}. Make one of them Near."))
                })
                .map_err(|error| error.in_rule(place))
        };
        self.rules.iter().enumerate().try_for_each(check)
    }
}

impl Rule {
    /// What it matches names with.
    pub fn pattern(&self) -> &str {
        self.parts().1
    }

    pub(crate) fn metres(&self) -> f64 {
        self.parts().2.unwrap_or(0.0)
    }

    /// How much it says about where a prop goes. 0 is the most.
    fn rank(&self) -> Option<u8> {
        match self {
            Self::In(_) | Self::Against(_) | Self::Hang(..) | Self::Around(_) => Some(0),
            Self::On(_) => Some(1),
            Self::Near(..) => Some(2),
            Self::Facing(_) => Some(3),
            Self::ClearOf(..) => None,
        }
    }

    fn parts(&self) -> (&'static str, &str, Option<f64>) {
        match self {
            Self::On(pattern) => ("On", pattern, None),
            Self::In(pattern) => ("In", pattern, None),
            Self::Against(pattern) => ("Against", pattern, None),
            Self::Hang(pattern, metres) => ("Hang", pattern, Some(*metres)),
            Self::Around(pattern) => ("Around", pattern, None),
            Self::Near(pattern, metres) => ("Near", pattern, Some(*metres)),
            Self::ClearOf(pattern, metres) => ("ClearOf", pattern, Some(*metres)),
            Self::Facing(pattern) => ("Facing", pattern, None),
        }
    }
}

/// As it is written in a file.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (name, pattern, Some(metres)) => write!(f, "{name}({pattern:?}, {metres})"),
            (name, pattern, None) => write!(f, "{name}({pattern:?})"),
        }
    }
}
