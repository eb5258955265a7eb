//! Settings and profiles by field name, so that files and forms need no list of their own.

use std::fmt::{self, Display};

/// The value of one field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Flag(bool),
    /// A length, an angle or a count of pixels.
    Number(f64),
    /// One of the names in [`FieldKind::Choice`].
    Choice(&'static str),
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Choice(name) => name.fmt(f),
        }
    }
}

/// The values that a field takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldKind {
    /// `true` or `false`.
    Flag,
    /// A finite number in a range, ends included.
    Number {
        /// The least.
        min: f64,
        /// The greatest.
        max: f64,
    },
    /// One of these names.
    Choice(&'static [&'static str]),
}

impl Display for FieldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Flag => write!(f, "true or false"),
            Self::Number { min, max } if max.is_finite() => write!(f, "a number from {min} to {max}"),
            Self::Number { min, .. } if min.is_finite() => write!(f, "a finite number, {min} or more"),
            Self::Number { .. } => write!(f, "a finite number"),
            Self::Choice(names) => write!(f, "one of {}", names.join(", ")),
        }
    }
}

/// A value that its field does not take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{field}` cannot be {value}. Use {expected}.")]
#[non_exhaustive]
pub struct FieldError {
    /// The field's name.
    pub field: &'static str,
    /// What was given.
    pub value: Value,
    /// What it takes.
    pub expected: FieldKind,
}

/// One field of [`Settings`](crate::Settings) or of a [`Profile`](crate::Profile).
#[non_exhaustive]
pub struct Field<T> {
    /// Its name in Rust and in files.
    pub name: &'static str,
    /// What it governs, or the tool whose own it is.
    pub group: &'static str,
    /// Its name in a form.
    pub label: &'static str,
    /// What it does, in a sentence.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: FieldKind,
    pub(crate) read: fn(&T) -> Option<Value>,
    pub(crate) write: fn(&mut T, Option<Value>),
}

impl<T> Field<T> {
    /// Its value, or `None` for a field of a profile that is not set.
    pub fn get(&self, owner: &T) -> Option<Value> {
        (self.read)(owner)
    }

    /// Sets it, if it takes the value.
    pub fn set(&self, owner: &mut T, value: Value) -> Result<(), FieldError> {
        let valid = match (self.kind, value) {
            (FieldKind::Flag, Value::Flag(_)) => true,
            (FieldKind::Number { min, max }, Value::Number(number)) => {
                number.is_finite() && (min..=max).contains(&number)
            }
            (FieldKind::Choice(names), Value::Choice(name)) => names.contains(&name),
            _ => false,
        };
        if !valid {
            return Err(FieldError { field: self.name, value, expected: self.kind });
        }
        (self.write)(owner, Some(value));
        Ok(())
    }

    /// Unsets a field of a profile. A setting always has a value, and keeps it.
    pub fn clear(&self, owner: &mut T) {
        (self.write)(owner, None);
    }
}

/// A Rust type that a field can have.
pub(crate) trait Slot: Sized {
    fn to_value(&self) -> Option<Value>;
    fn from_value(value: Option<Value>) -> Option<Self>;
}

impl Slot for bool {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Flag(*self))
    }

    fn from_value(value: Option<Value>) -> Option<Self> {
        if let Value::Flag(flag) = value? { Some(flag) } else { None }
    }
}

impl Slot for f64 {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Number(*self))
    }

    fn from_value(value: Option<Value>) -> Option<Self> {
        if let Value::Number(number) = value? { Some(number) } else { None }
    }
}

impl<T: Slot> Slot for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(value: Option<Value>) -> Option<Self> {
        Some(T::from_value(value))
    }
}

/// Declares an enum that a field can have.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* $variant,)+ }

        impl $name {
            pub(crate) const KIND: $crate::level::FieldKind = $crate::level::FieldKind::Choice(&[$(stringify!($variant)),+]);
        }

        impl $crate::level::field::Slot for $name {
            fn to_value(&self) -> Option<$crate::level::Value> {
                Some($crate::level::Value::Choice(match self { $(Self::$variant => stringify!($variant),)+ }))
            }

            fn from_value(value: Option<$crate::level::Value>) -> Option<Self> {
                match value? {
                    $($crate::level::Value::Choice(stringify!($variant)) => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

/// Declares a struct and its `FIELDS`, in titled groups. Each field's one-line doc is also its help.
macro_rules! fields {
    (
        $(#[$meta:meta])*
        $owner:ident {
            $($group:literal { $(#[doc = $help:literal] $name:ident: $type:ty = $label:literal, $kind:expr;)+ })+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $owner { $($(#[doc = $help] pub $name: $type,)+)+ }

        impl $owner {
            /// Every field, for files and forms.
            #[doc(hidden)]
            pub const FIELDS: &'static [$crate::level::Field<Self>] = &[$($($crate::level::Field {
                name: stringify!($name),
                group: $group,
                label: $label,
                help: $help.trim_ascii(),
                kind: $kind,
                read: |owner| $crate::level::field::Slot::to_value(&owner.$name),
                write: |owner, value| {
                    if let Some(value) = $crate::level::field::Slot::from_value(value) {
                        owner.$name = value;
                    }
                },
            },)+)+];
        }
    };
}

pub(crate) use {choice, fields};

pub(crate) const fn number(min: f64, max: f64) -> FieldKind {
    FieldKind::Number { min, max }
}
