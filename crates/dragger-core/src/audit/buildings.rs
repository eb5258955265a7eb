//! The faults that show in floorplans, and not in any one piece.

use super::{Fault, Finding, Reason};
use crate::geometry::Ray;
use crate::level::layout::floorplan::{GridCell, Part, buildings};
use crate::level::{Draft, Floorplan, Identity, Key, Level, Target, World};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// Nobody climbs to a door that is more than this share of a storey over the ground.
const HIGHEST_STEP: f64 = 0.3;

/// A finding for each group of rooms that nobody can walk into, and for each building that is inside an earlier one.
/// It names a piece of the floor.
pub fn of_buildings<L: Level + ?Sized>(level: &L) -> Vec<Finding<L::Id>> {
    let level = &Draft::new(level);
    let all: Vec<Building<L::Id>> = buildings(level).map(|(id, plan)| Building::of(level, id, plan)).collect();
    let mut findings = Vec::new();
    for (place, building) in all.iter().enumerate() {
        for (storey, cell) in building.shut_rooms(level) {
            let floor =
                building.plan.storeys[storey].room(cell).into_iter().find_map(|cell| building.floor(storey, cell));
            findings.extend(floor.map(|prop| finding(prop, Fault::Shut, None, Reason::NoWayIn)));
        }
        let inside = |other: &Building<L::Id>| {
            let prop = building.floor(0, building.plan.cell_inside(&other.plan)?)?;
            Some(finding(prop, Fault::Overlapping, Some(Target::Prop(other.id)), Reason::ThroughANeighbour))
        };
        findings.extend(all[..place].iter().find_map(inside));
    }
    findings.retain(|finding| level.prop(finding.prop).is_some_and(|prop| prop.profile.audit != Some(false)));
    findings
}

fn finding<Id>(prop: Id, fault: Fault, other: Option<Target<Id>>, reason: Reason) -> Finding<Id> {
    Finding { prop, fault, other, fix: DVec3::ZERO, severity: reason.severity(), reason, fixable: false }
}

struct Building<Id> {
    id: Id,
    plan: Floorplan,
    pieces: FxHashMap<Key, Id>,
    edited: Vec<Key>,
}

impl<Id: Identity> Building<Id> {
    fn of(level: &dyn Level<Id = Id>, id: Id, plan: Floorplan) -> Self {
        let members = level.layout_members(id);
        let pieces = members.iter().map(|member| (member.mark.key, member.id)).collect();
        let edited = members.iter().filter(|member| member.is_edited).map(|member| member.mark.key).collect();
        Self { id, plan, pieces, edited }
    }

    fn floor(&self, storey: usize, cell: GridCell) -> Option<Id> {
        self.pieces.get(&Part::Floor { storey: storey as i32, cell, tile: 0 }.key()).copied()
    }

    fn shut_rooms<L: Level<Id = Id>>(&self, level: &L) -> Vec<(usize, GridCell)> {
        let Some(laid) = level.layout(self.id) else { return Vec::new() };
        let (layout, storey) = (laid.stored(), self.plan.module.storey);
        let deleted = layout.deleted.iter().chain(&layout.laid).filter(|key| !self.pieces.contains_key(key));
        // A wall that was replaced by hand may be a door now.
        let missing: FxHashSet<Key> = deleted.chain(&self.edited).copied().collect();
        let world = World::bare(level, &layout.settings);
        let has_ground = |sill: DVec3| {
            let down = Ray::new(sill + DVec3::Y * 0.5 * storey, DVec3::NEG_Y);
            let is_another = |id: Id| level.layout_of(id) != Some(self.id);
            let ground = world.cast_ray(&down, f64::INFINITY, |solid| is_another(solid.prop())).map(|hit| hit.point.y);
            ground.or(world.ground()).is_some_and(|height| sill.y - height <= HIGHEST_STEP * storey)
        };
        self.plan.shut_rooms(&missing, has_ground)
    }
}
