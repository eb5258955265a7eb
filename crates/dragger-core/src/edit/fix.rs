use crate::audit::Audit;
use crate::level::{Level, Plan, Settings};

/// Puts right what an audit of `tolerance` finds: [one prop's fault](Audit::fix_one), or [every error](Audit::fix).
pub fn fix<L>(level: &L, only: Option<L::Id>, tolerance: f64, settings: &Settings) -> Plan<L::Id>
where
    L: Level<Id: Send + Sync> + ?Sized,
{
    let audit = Audit::of(level, settings, tolerance);
    only.map_or_else(|| audit.fix(|_| true), |prop| audit.fix_one(prop))
}
