use super::messages::{Fault, Objection};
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
    purses: BTreeMap<String, BTreeMap<String, i64>>,
}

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

/// A piece that comes or goes.
pub(crate) struct Charge<'a> {
    /// Its edit's place in the request.
    pub edit: Option<usize>,
    pub purse: &'a str,
    pub prefab: &'a str,
    pub is_refund: bool,
    /// For the whole price, and not what a removal gives.
    pub in_full: bool,
}

impl Cost {
    /// Has a prefab cost so much of one resource, beside any others. One with no price is free.
    pub fn with_price(mut self, prefab: &str, resource: &str, amount: u32) -> Self {
        self.prices.entry(prefab.to_owned()).or_default().insert(resource.to_owned(), amount);
        self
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

    /// Whether a player has ever been given or charged anything.
    pub fn has_purse(&self, purse: &str) -> bool {
        self.purses.contains_key(purse)
    }

    /// Adds to a purse, or takes from it. Do the same in every copy of the world.
    pub fn give(&mut self, purse: &str, resource: &str, amount: i64) {
        let balance = self.purses.entry(purse.to_owned()).or_default().entry(resource.to_owned()).or_default();
        *balance = balance.saturating_add(amount);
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
            for (resource, &price) in self.prices.get(charge.prefab).into_iter().flatten() {
                // A share such as 0.3 is not exact in binary.
                let amount = (f64::from(price) * if charge.in_full { 1.0 } else { 1.0 - self.loss } + 1e-6) as i64;
                let account = (charge.purse, resource.as_str());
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
