//! What a game asks for a piece, and what the piece can bear.

use dragger_core::Strength;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

/// How a game offers an entry of a palette or a catalogue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// The tab of the piece menu that it is on. With none, its role decides.
    pub category: Option<String>,
    /// What it costs.
    pub price: Price,
    /// How far such pieces can be built from the ground, in a game that turns strength on.
    pub strength: Option<Strength>,
    /// The points of damage that destroy it.
    pub health: u32,
    /// The name of the entry that it can be upgraded to.
    pub upgrade: Option<String>,
}

impl Terms {
    /// The most health.
    pub const MOST_HEALTH: u32 = 1_000_000_000;
    /// The most letters in a category, an upgrade's name or a resource.
    pub const MOST_LETTERS: usize = 200;

    /// Says what is out of range, if anything is.
    pub fn check(&self) -> Result<(), String> {
        let is_long = |text: &String| text.chars().count() > Self::MOST_LETTERS;

        if !(1..=Self::MOST_HEALTH).contains(&self.health) {
            Err(format!("`health` cannot be {}. Use a whole number from 1 to {}.", self.health, Self::MOST_HEALTH))
        } else if self.strength.is_some_and(|strength| !(strength.height >= 0.0 && strength.span >= 0.0)) {
            Err("A `strength` needs a `height` and a `span` of 0 metres or more.".to_owned())
        } else if self.category.iter().chain(&self.upgrade).any(is_long) {
            Err(format!("A category or an upgrade has at most {} letters. Shorten it.", Self::MOST_LETTERS))
        } else {
            Ok(())
        }
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self { category: None, price: Price::default(), strength: None, health: 100, upgrade: None }
    }
}

/// So much of each of some resources. A number alone is in coins.
///
/// ```
/// let price: dragger_fyrox::build::Price = "4 Wood, 2 iron nails".parse()?;
/// assert_eq!(price.to_string(), "2 iron nails, 4 wood");
/// assert!("1,000 wood".parse::<dragger_fyrox::build::Price>().is_err());
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Price(BTreeMap<String, u32>);

impl Price {
    /// The most resources in one.
    pub const MOST_RESOURCES: usize = 32;
    const COINS: &str = "coins";

    /// So many coins.
    pub fn coins(amount: u32) -> Self {
        Self([(Self::COINS.to_owned(), amount)].into())
    }

    /// Each resource, in small letters, and its amount.
    pub fn amounts(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(resource, &amount)| (resource.as_str(), amount))
    }

    /// Whether it names no resource.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for Price {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(amount) = text.trim().parse() {
            return Ok(Self::coins(amount));
        }
        let mut amounts = BTreeMap::new();
        for part in text.split([',', ';', '+']).map(str::trim).filter(|part| !part.is_empty()) {
            let unreadable = || {
                let part: String = part.chars().take(40).collect();
                format!("\"{part}\" is no whole number and resource. Write them as in \"4 wood, 1200 stone\".")
            };
            let (digits, name) =
                part.split_at(part.find(|letter: char| !letter.is_ascii_digit()).ok_or_else(unreadable)?);
            let resource = name.split_whitespace().collect::<Vec<&str>>().join(" ").to_lowercase();
            let is_a_name = resource.starts_with(char::is_alphabetic)
                && !resource.contains(|letter: char| letter.is_ascii_digit())
                && resource.chars().count() <= Terms::MOST_LETTERS;
            let amount: u32 = digits.parse().ok().filter(|_| is_a_name).ok_or_else(unreadable)?;
            if amounts.insert(resource.clone(), amount).is_some() {
                return Err(format!("It names {resource} twice. Add the two amounts up."));
            } else if amounts.len() > Self::MOST_RESOURCES {
                return Err(format!("It can name at most {} resources. Remove some.", Self::MOST_RESOURCES));
            }
        }
        Ok(Self(amounts))
    }
}

impl Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.amounts().map(|(resource, amount)| format!("{amount} {resource}")).collect();
        f.write_str(&parts.join(", "))
    }
}
