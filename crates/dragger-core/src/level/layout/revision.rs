//! A change to a layout's values, by their names, as a panel or a script gives it.

use super::{Keeping, Layout};
use crate::level::{Field, FieldKind, Pick, Proximity, Settings, Value, Variation};
use serde::{Deserialize, Serialize};

/// New values for a layout, or for one of its entries.
///
/// A layout takes `density`, `seed`, `form` and any of the [`Settings`]. An entry takes `weight`, `near`, `clear_of` and
/// the fields of a [`Variation`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Revision {
    /// The entry's name.
    pub entry: Option<String>,
    /// Each value, under its field's name.
    pub values: Vec<(String, Given)>,
}

/// One value of a [`Revision`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Given {
    /// On or off.
    Flag(bool),
    /// A number.
    Number(f64),
    /// One of a field's choices.
    Word(String),
    /// A rule about other props.
    Proximity(Proximity),
    /// Leaves an entry's field to the layout.
    Unset,
}

impl From<f64> for Given {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Option<Value>> for Given {
    fn from(value: Option<Value>) -> Self {
        match value {
            Some(Value::Flag(flag)) => Self::Flag(flag),
            Some(Value::Number(number)) => Self::Number(number),
            Some(Value::Choice(name)) => Self::Word(name.to_owned()),
            None => Self::Unset,
        }
    }
}

impl Revision {
    /// One of an entry, with no values yet.
    pub fn of_entry(name: &str) -> Self {
        Self { entry: Some(name.to_owned()), values: Vec::new() }
    }

    /// The same, with one more value.
    pub fn with(mut self, field: &str, value: impl Into<Given>) -> Self {
        self.values.push((field.to_owned(), value.into()));
        self
    }
}

fn set<T>(fields: &[Field<T>], owner: &mut T, name: &str, given: &Given) -> Result<(), String> {
    let field =
        fields.iter().find(|field| field.name == name).ok_or_else(|| format!("There is no `{name}` to change"))?;
    let value = match (given, field.kind) {
        (Given::Unset, _) => {
            field.clear(owner);
            return Ok(());
        }
        (Given::Flag(flag), _) => Some(Value::Flag(*flag)),
        (Given::Number(number), _) => Some(Value::Number(*number)),
        (Given::Word(word), FieldKind::Choice(names)) => {
            names.iter().find(|name| name.eq_ignore_ascii_case(word)).map(|name| Value::Choice(name))
        }
        _ => None,
    };
    field.set(owner, value.ok_or_else(|| format!("`{name}` takes {}", field.kind))?).map_err(|error| error.to_string())
}

fn revise_pick(pick: &mut Pick, name: &str, given: &Given) -> Result<(), String> {
    match (name, given) {
        ("weight", &Given::Number(weight)) => pick.weight = weight,
        ("near", Given::Proximity(rule)) => pick.near = Some(rule.clone()),
        ("near", Given::Unset) => pick.near = None,
        ("clear_of", Given::Proximity(rule)) => pick.clear_of = Some(rule.clone()),
        ("clear_of", Given::Unset) => pick.clear_of = None,
        _ => set(Variation::FIELDS, &mut pick.variation, name, given)?,
    }
    Ok(())
}

impl Layout {
    /// The same with some values changed, or else why that cannot be.
    pub fn revised(mut self, revision: &Revision) -> Result<Self, String> {
        for (name, given) in &revision.values {
            match (&revision.entry, name.as_str(), given) {
                (Some(entry), ..) => self.picks_called(entry)?.try_for_each(|pick| revise_pick(pick, name, given))?,
                (None, "density", Given::Number(share)) if (0.0..=1.0).contains(share) => self.density = *share,
                (None, "density", _) => return Err("`density` takes a number from 0 to 1".to_owned()),
                (None, "form", _) => set(Keeping::FIELDS, &mut self.keeping, name, given)?,
                (None, "seed", _) => set(Settings::FIELDS, &mut self.settings, "vary_seed", given)?,
                (None, ..) => set(Settings::FIELDS, &mut self.settings, name, given)?,
            }
        }
        self.check().map(|()| self)
    }

    /// The entries that have a name. There is at least one.
    pub(crate) fn picks_called<'a>(&'a mut self, name: &'a str) -> Result<impl Iterator<Item = &'a mut Pick>, String> {
        let names: Vec<&str> = self.entries.iter().map(|entry| entry.pick.prefab.as_str()).collect();
        if !names.contains(&name) {
            return Err(format!("The layout has no entry called {name}. It has {}", names.join(", ")));
        }
        Ok(self.entries.iter_mut().map(|entry| &mut entry.pick).filter(move |pick| pick.prefab == name))
    }
}
