//! The rooms of buildings that nobody can walk into.

use super::{Fault, Finding, Reason};
use crate::level::layout::floorplan::Part;
use crate::level::{Key, Level};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// A finding for each group of such rooms. It names a piece of their floor.
pub fn shut_rooms<L: Level + ?Sized>(level: &L) -> Vec<Finding<L::Id>> {
    let mut findings = Vec::new();
    for (id, laid) in level.layouts().into_iter().filter_map(|id| Some((id, level.layout(id)?))) {
        let Some(plan) = laid.stored().floorplan() else { continue };
        let members = level.layout_members(id);
        let present: FxHashMap<Key, L::Id> = members.iter().map(|member| (member.mark.key, member.id)).collect();
        // A wall that was replaced by hand may be a door now.
        let edited = members.iter().filter(|member| member.is_edited).map(|member| member.mark.key);
        let deleted =
            laid.stored().deleted.iter().chain(&laid.stored().laid).copied().filter(|key| !present.contains_key(key));
        for (storey, cell) in plan.shut_rooms(&deleted.chain(edited).collect::<FxHashSet<Key>>()) {
            let floor = |cell| present.get(&Part::Floor { storey: storey as i32, cell, tile: 0 }.key());
            let listed = plan.storeys[storey].room(cell).into_iter().find_map(floor);
            let listed = listed.filter(|&&prop| level.prop(prop).is_some_and(|prop| prop.profile.audit != Some(false)));
            let reason = Reason::NoWayIn;
            findings.extend(listed.map(|&prop| Finding {
                prop,
                fault: Fault::Shut,
                other: None,
                fix: DVec3::ZERO,
                severity: reason.severity(),
                reason,
                fixable: false,
            }));
        }
    }
    findings
}
