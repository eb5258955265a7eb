//! The move that mends a fault without making another.

use super::Fault;
use super::verdict::{Look, Verdict, with_case};
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::level::bonds::Bond;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Draft, Level, Placement, Prop, Settings, Step};
use crate::support::Supports;
use glam::DVec3;

/// The prop and its load where one of a verdict's moves leaves it standing and clear. With `cautious`,
/// it goes no further than its own size unless it simply falls, and a kit piece stays on its grid.
pub fn remedy<L: Level<Id = u32>>(
    supports: &Supports<L>,
    prop: u32,
    verdict: &Verdict,
    cautious: bool,
) -> Option<Placement<u32>> {
    let (level, subject) = (supports.level, supports.subject(prop)?);
    // What stands on a twin stays on the other.
    let load = if verdict.look == Look::Twin { Vec::new() } else { supports.carried(&[prop])? };
    let body = load.into_iter().filter_map(|id| level.prop(id)).fold(level.prop(prop)?, Prop::with_load);
    let (start, size) = (body.placement(), subject.measured.body.own.size().max_element());
    let falls = |by: &DVec3| by.y < 0.0 && by.with_y(0.0) == DVec3::ZERO;
    let is_allowed = |by: &DVec3| {
        let on_grid = || by.map(|value| round_to_grid(value, supports.settings.step())).abs_diff_eq(*by, CONTACT);
        !cautious || ((falls(by) || by.length() <= size + CONTACT) && (!subject.measured.prop.is_kit() || on_grid()))
    };
    let mends = |by: DVec3| {
        // A prop that has come out of one thing may have to fall onto another.
        let left = after(level, &start.moved(by), &supports.settings, supports.tolerance, prop);
        let fall = match left {
            None => return Some(by),
            Some(left) if left.look == Look::InTheAir && verdict.fault != Fault::Floating => left.remedy?,
            Some(left) if left.look == Look::OffBalance => left.remedy?,
            Some(_) => return None,
        };
        after(level, &start.moved(by + fall), &supports.settings, supports.tolerance, prop)
            .is_none()
            .then_some(by + fall)
    };
    let detours = || with_case(supports, prop, |case| Some(case.detours(verdict))).unwrap_or_default();
    let mut moves = verdict.remedy.into_iter().chain(std::iter::once_with(detours).flatten()).filter(is_allowed);
    // A prop that falls is better off on the floor, even if it is inside something there.
    let lands = |by: &DVec3| {
        after(level, &start.moved(*by), &supports.settings, supports.tolerance, prop)
            .is_none_or(|left| left.fault != Fault::Floating)
    };
    let regardless = || verdict.remedy.filter(|by| falls(by) && is_allowed(by) && lands(by));
    let by = moves.find_map(|by| mends(by).filter(is_allowed)).or_else(regardless)?;
    (by.length() > GRAZE).then(|| start.moved(by))
}

/// What is wrong with a prop after a move. Being inside anything counts, whoever's fault it would be.
fn after<L: Level<Id = u32>>(
    level: &L,
    placement: &Placement<u32>,
    settings: &Settings,
    tolerance: f64,
    prop: u32,
) -> Option<Verdict> {
    let mut draft = Draft::new(level);
    draft.push(Step::Move(placement.clone()));
    let supports = Supports::new(&draft, settings).within(tolerance);
    with_case(&supports, prop, |case| {
        let partners = case.partners();
        let stayed = |other: u32| placement.poses.iter().all(|pose| !level.members(pose.id).contains(&other));
        let intrudes = |other: u32| {
            stayed(other) && with_case(&supports, other, |case| case.partners().contains(&prop).then_some(())).is_some()
        };
        // How it would get out of something is of no interest.
        let is_in = |bond: &&Bond<u32>| {
            bond.prop().is_some_and(|other| partners.contains(&other) || (bond.overlaps() && intrudes(other)))
        };
        let crossed = case.bonds.list.iter().find(is_in);
        let intrusion = crossed.map(|bond| Verdict {
            fault: Fault::Overlapping,
            look: Look::PartlyIn,
            other: Some(bond.other),
            remedy: None,
        });
        intrusion.or_else(|| case.verdict())
    })
}
