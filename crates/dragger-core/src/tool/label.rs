use crate::level::{Blocked, Flaw, Plan, Refusal, Skipped, Snap, Target};
use glam::DVec3;
use std::mem::discriminant;

const MOST_NAMED: usize = 6;

/// One part of a readout. It becomes text only when it is shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Label<Id> {
    /// Any words.
    Text(std::borrow::Cow<'static, str>),
    /// A mode that a key has switched on.
    Mode(&'static str),
    /// The rule that chose the position.
    Snap(Snap),
    /// A pivot in the world.
    Position(DVec3),
    /// A word and a number.
    Amount(&'static str, f64),
    /// The metres from where a prop was grabbed.
    Moved(f64),
    /// The metres to a neighbour.
    Gap(f64, Id),
    /// Why a prop may not stay where it is.
    Blocked(Blocked<Id>),
    /// Why a prop does not stand where it is.
    Flaw(Flaw<Id>),
    /// How many things a plan leaves undone, and the first few that share a reason.
    Skipped(usize, Vec<Skipped<Id>>),
}

impl<Id: Copy> Label<Id> {
    /// What a plan leaves undone, if anything. A limit comes first.
    pub fn skipped_by(plan: &Plan<Id>) -> Option<Self> {
        let limit = plan.skipped.iter().find(|skipped| matches!(skipped.refusal, Refusal::Limit(_)));
        let reason = discriminant(&limit.or(plan.skipped.first())?.refusal);
        let alike = plan.skipped.iter().filter(|skipped| discriminant(&skipped.refusal) == reason);
        let mut named: Vec<Skipped<Id>> = alike.cloned().collect();
        named.dedup_by(|a, b| {
            a.prop.is_none() && matches!((&a.refusal, &b.refusal), (Refusal::Rule(a), Refusal::Rule(b)) if a == b)
        });
        named.truncate(MOST_NAMED);
        Some(Self::Skipped(plan.skipped.len(), named))
    }

    /// Some labels as one line. `name` names an object that is in the way.
    pub fn line<'a>(labels: impl IntoIterator<Item = &'a Self>, name: impl Fn(Id) -> String) -> String
    where
        Id: 'a,
    {
        let text = |label: &Self| match *label {
            Self::Text(ref text) => text.to_string(),
            Self::Mode(mode) => mode.to_owned(),
            Self::Snap(snap) => format!("Snap: {snap}"),
            Self::Position(at) => format!("X {}  Y {}  Z {}", metres(at.x), metres(at.y), metres(at.z)),
            Self::Amount(word, amount) => format!("{word} {amount}"),
            Self::Gap(gap, id) => format!("{} m from {}", metres(gap), name(id)),
            Self::Moved(distance) => format!("Moved {} m", metres(distance)),
            Self::Blocked(Blocked::By(id)) => format!("Blocked by {}", name(id)),
            Self::Blocked(Blocked::Slope(degrees)) => format!("Blocked by a slope of {degrees:.0}°"),
            Self::Flaw(Flaw::Unsupported) => "Touches nothing".to_owned(),
            Self::Flaw(Flaw::Inside(Target::Prop(id))) => format!("Inside {}", name(id)),
            Self::Flaw(Flaw::Inside(Target::Ground)) => "Inside the ground".to_owned(),
            Self::Flaw(Flaw::TooBigFor(id)) => format!("Too big to hang on {}", name(id)),
            Self::Flaw(Flaw::Drops(id)) => format!("{} would fall", name(id)),
            Self::Flaw(Flaw::Topples) => "Would topple".to_owned(),
            Self::Skipped(count, ref first) => skipped(count, first, &name),
        };
        labels.into_iter().map(text).collect::<Vec<String>>().join("  |  ")
    }
}

fn skipped<Id: Copy>(count: usize, first: &[Skipped<Id>], name: impl Fn(Id) -> String) -> String {
    let names: Vec<String> = first.iter().filter_map(|skipped| skipped.prop).map(&name).collect();
    match first.first().map(|skipped| &skipped.refusal) {
        Some(limit @ Refusal::Limit(_)) => limit.describe(name),
        Some(reason) if names.len() == count => format!("{}: {}", reason.describe(name), names.join(", ")),
        Some(reason) if !names.is_empty() => {
            format!("{}: {}, and {} more", reason.describe(name), names.join(", "), count - names.len())
        }
        Some(Refusal::Unsupported) | None => format!("{count} left out: Nothing to stand on"),
        Some(Refusal::Rule(_)) => {
            let reasons: Vec<String> = first.iter().map(|skipped| skipped.refusal.describe(&name)).collect();
            format!("{count} left out: {}", reasons.join("  |  "))
        }
        // What a plan adds has no name yet.
        Some(reason) => format!(
            "{count} left out: {}",
            reason.describe(|id| Some(name(id)).filter(|name| !name.is_empty()).unwrap_or("Another".to_owned()))
        ),
    }
}

fn metres(value: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("{:.3}", (value * 1000.0).round() / 1000.0 + 0.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn zero_has_no_sign() {
        assert_eq!([-0.0004, -0.0, -1.0].map(super::metres), ["0.000", "0.000", "-1.000"]);
    }
}
