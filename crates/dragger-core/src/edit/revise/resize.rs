use super::reshape::reshape;
use super::stance::anchor;
use crate::level::{Level, Plan, Settings, Step};
use glam::DQuat;
use std::ops::RangeInclusive;

/// The factors that one resizing takes. It leaves the level alone for any other.
pub const RESIZES: RangeInclusive<f64> = 1e-3..=1e3;

/// Makes each of some roots so many times larger, about its foot. What stood on it keeps its own size, and rests again.
pub fn resize<L: Level + ?Sized>(level: &L, roots: &[L::Id], factor: f64, settings: &Settings) -> Plan<L::Id> {
    let roots = if RESIZES.contains(&factor) && factor != 1.0 { roots } else { &[] };
    reshape("Resize", level, roots, true, settings, |stance, others| {
        let mut placement =
            stance.rest(&stance.before.scaled(factor), DQuat::IDENTITY, anchor(&stance.before), true, others)?;
        placement.poses.iter_mut().for_each(|pose| pose.scale = factor);
        Ok(vec![Step::Move(placement)])
    })
}
