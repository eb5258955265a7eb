use super::messages::{Fault, Objection};
use crate::scene::catalogue::Catalogue;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Prices, and each player's purse. It is a serde value, for a save and for a player who joins.
///
/// A piece's owner pays for it and gets its refund. Undo and redo give back or take exactly what the
/// step that they reverse took or gave. A player with no name has the purse `""`.
///
/// ```
/// let mut cost = dragger_fyrox::build::Cost::default().with_price("Wall", "wood", 4).with_refund(0.5);
/// cost.give("Ann", "wood", 10);
/// assert_eq!((cost.balance("Ann", "wood"), cost.price_of(["Wall", "Wall"])["wood"]), (10, 8));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    prices: BTreeMap<String, BTreeMap<String, u32>>,
    /// The share of a price that removing a piece does not give back.
    loss: f64,
    pub(crate) purses: Purses,
}

/// Each player's amount of each resource.
pub(crate) type Purses = BTreeMap<String, BTreeMap<String, i64>>;

/// A change to one purse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Payment {
    /// Whose.
    pub purse: String,
    /// Of what.
    pub resource: String,
    /// Negative for what is paid.
    pub amount: i64,
}

/// A part of a prefab's price that changes hands.
#[derive(Clone)]
pub(crate) struct Charge {
    /// Its edit's place in the request.
    pub edit: Option<usize>,
    pub purse: String,
    pub prefab: String,
    pub portion: Portion,
    pub is_refund: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Portion {
    Whole,
    /// What a removal gives for a piece that has this share of its health.
    Salvage(f64),
    /// What it takes to mend this share of its health.
    Repair(f64),
}

impl Charge {
    /// The owner of a purse pays, unless the portion is salvage.
    pub fn new(edit: Option<usize>, purse: &str, prefab: &str, portion: Portion) -> Self {
        let is_refund = matches!(portion, Portion::Salvage(_));
        Self { edit, purse: purse.to_owned(), prefab: prefab.to_owned(), portion, is_refund }
    }

    /// The one that takes it back exactly.
    pub fn reversed(&self) -> Self {
        Self { is_refund: !self.is_refund, ..self.clone() }
    }
}

impl Cost {
    /// Has a prefab cost so much of one resource, beside any others. One with no price is free.
    pub fn with_price(mut self, prefab: &str, resource: &str, amount: u32) -> Self {
        self.prices.entry(prefab.to_owned()).or_default().insert(resource.to_owned(), amount);
        self
    }

    /// Has each entry of a catalogue cost what its [terms](crate::build::Terms) say.
    pub fn with_prices_of(self, catalogue: &Catalogue) -> Self {
        let amounts = catalogue.entries().iter().flat_map(|entry| {
            entry.terms.price.amounts().map(|(resource, amount)| (entry.name.as_str(), resource, amount))
        });
        amounts.fold(self, |cost, (prefab, resource, amount)| cost.with_price(prefab, resource, amount))
    }

    /// Has a removal or a collapse refund this share of the price, rounded down. It is 1 to begin with.
    pub fn with_refund(self, share: f64) -> Self {
        Self { loss: if share.is_nan() { 0.0 } else { 1.0 - share.clamp(0.0, 1.0) }, ..self }
    }

    /// What some prefabs cost together, by resource.
    pub fn price_of<'a>(&self, prefabs: impl IntoIterator<Item = &'a str>) -> BTreeMap<&str, u64> {
        let mut total = BTreeMap::new();
        for (resource, &amount) in prefabs.into_iter().filter_map(|prefab| self.prices.get(prefab)).flatten() {
            *total.entry(resource.as_str()).or_default() += u64::from(amount);
        }
        total
    }

    /// How much of a resource a player has.
    pub fn balance(&self, purse: &str, resource: &str) -> i64 {
        self.purses.get(purse).and_then(|purse| purse.get(resource)).copied().unwrap_or_default()
    }

    /// Each resource that a player has ever had, and how much of it they have.
    pub fn purse(&self, purse: &str) -> impl Iterator<Item = (&str, i64)> {
        self.purses.get(purse).into_iter().flatten().map(|(resource, &amount)| (resource.as_str(), amount))
    }

    /// Whether a player has ever been given or charged anything.
    pub fn has_purse(&self, purse: &str) -> bool {
        self.purses.contains_key(purse)
    }

    /// Adds to a purse, or takes from it. Do the same in every copy of the world.
    pub fn give(&mut self, purse: &str, resource: &str, amount: i64) {
        let balance = self.purses.entry(purse.to_owned()).or_default().entry(resource.to_owned()).or_default();
        *balance = balance.saturating_add(amount);
    }

    fn amount(&self, price: u32, portion: Portion) -> i64 {
        // A share such as 0.3 is not exact in binary.
        const SLACK: f64 = 1e-6;
        match portion {
            Portion::Whole => price.into(),
            Portion::Salvage(health) => (f64::from(price) * (1.0 - self.loss) * health + SLACK) as i64,
            Portion::Repair(damage) => (f64::from(price) * damage - SLACK).ceil() as i64,
        }
    }

    /// The net payments of some charges, if the purses have that beside what is `reserved`. Refunds count first.
    pub(crate) fn bill(&self, charges: &[Charge], reserved: &[Payment]) -> Result<Vec<Payment>, Fault> {
        let (mut net, mut first_short): (BTreeMap<(&str, &str), i64>, _) = (BTreeMap::new(), None);
        let spare = |(purse, resource): (&str, &str)| {
            let promised = reserved.iter().filter(|payment| payment.purse == purse && payment.resource == resource);
            self.balance(purse, resource).saturating_add(promised.map(|payment| payment.amount.min(0)).sum()).max(0)
        };
        for charge in
            charges.iter().filter(|charge| charge.is_refund).chain(charges.iter().filter(|charge| !charge.is_refund))
        {
            for (resource, &price) in self.prices.get(&charge.prefab).into_iter().flatten() {
                let (amount, account) =
                    (self.amount(price, charge.portion), (charge.purse.as_str(), resource.as_str()));
                let sum = net.entry(account).or_default();
                *sum += if charge.is_refund { amount } else { -amount };
                first_short = first_short.or((-*sum > spare(account)).then_some((charge.edit, account)));
            }
        }
        if let Some((edit, account)) = first_short {
            let short = (net[&account] + spare(account)).unsigned_abs();
            return Err(Fault { edit, objection: Objection::CannotAfford { resource: account.1.to_owned(), short } });
        }
        let payment = |((purse, resource), amount): ((&str, &str), i64)| Payment {
            purse: purse.to_owned(),
            resource: resource.to_owned(),
            amount,
        };
        Ok(net.into_iter().filter(|(_, amount)| *amount != 0).map(payment).collect())
    }
}
