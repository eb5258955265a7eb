//! The props that are in a building, and are no part of it.

use super::assembly::Assembly;
use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use crate::layout::revise::carried_by;
use crate::level::layout::floorplan::{GridCell, Part, RoomSide};
use crate::level::{Draft, Floorplan, Identity, Level, Prop, Settings, Way};
use crate::support::Supports;
use crate::support::ground::is_as_large_as_land;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

/// What is no further from a wall than this share of a storey stands against it.
const AGAINST_A_WALL: f64 = 0.08;

pub(super) type Sketch<'a, Id> = Draft<'a, dyn Level<Id = Id> + 'a>;

/// A prop that a building may move. The members of most layouts follow by themselves.
pub(super) fn loose<Id: Identity>(level: &dyn Level<Id = Id>, id: Id) -> Option<Prop<Id>> {
    let follows =
        level.layout_of(id).and_then(|layout| level.layout(layout)).is_some_and(|laid| !laid.stored().is_a_room());
    let is_laid = follows && level.layout_member(id).is_some_and(|member| !member.is_edited);
    let prop = (!is_laid && !is_as_large_as_land(&level.bounds(id))).then(|| level.prop(id))??;
    (prop.profile.locked != Some(true)).then_some(prop)
}

pub(super) fn props_in<Id: Identity>(level: &dyn Level<Id = Id>, regions: impl IntoIterator<Item = Bounds>) -> Vec<Id> {
    let (mut props, mut seen) = (Vec::new(), FxHashSet::default());
    for region in regions {
        level.visit_props(&region, &mut |id| props.extend(seen.insert(id).then_some(id)));
    }
    props
}

/// What hangs on some sides or stands against them, with what that carries.
pub(super) fn against<Id: Identity>(
    level: &dyn Level<Id = Id>,
    building: &Assembly,
    sides: &[RoomSide],
    settings: &Settings,
) -> Vec<Id> {
    let (plan, mut found) = (building.plan, Vec::new());
    let to_world = DAffine3::from_rotation_translation(plan.rotation(), plan.origin);
    for RoomSide { storey, edges } in sides {
        let Some(&first) = edges.first() else { continue };
        let (wall, across) = (building.wall(&plan.storeys[*storey], first), first.across().vector());
        let line = Bounds::of(
            edges
                .iter()
                .flat_map(|edge| edge.vertices())
                .map(|vertex| vertex.vertex() * plan.module.cell + wall.inset()),
        );
        let (reach, height) =
            (across * (0.5 * wall.thickness() + AGAINST_A_WALL * plan.module.storey), plan.module.storey);
        let band = Bounds { min: line.min - reach, max: line.max + reach + DVec3::Y * height }
            .moved(DVec3::Y * height * *storey as f64);
        let is_against = |prop: &Prop<Id>| {
            let own = prop.clone().shifted(&to_world.inverse()).bounds();
            let in_line = own.centre().reject_from_normalized(across) + band.centre() * across;
            own.intersects(&band)
                && band.distance_squared(in_line) == 0.0
                && own.size().dot(across) <= height.max(plan.module.cell)
        };
        let near = props_in(level, [band.transformed(&to_world)]).into_iter().filter_map(|id| loose(level, id));
        found.extend(near.filter(is_against).map(|prop| prop.id()));
    }
    with_loads(level, found, settings)
}

/// What is against each face of a wall that is elsewhere in a `new` building of the same rooms, and how far that has moved.
pub(super) fn on_moved_faces<Id: Identity>(
    level: &dyn Level<Id = Id>,
    old: &Assembly,
    new: &Assembly,
    settings: &Settings,
) -> Vec<(Vec<Id>, DVec3)> {
    let (plan, mut moves) = (old.plan, Vec::new());
    for (storey, (before, after)) in plan.storeys.iter().zip(&new.plan.storeys).enumerate() {
        for edge in before.walls() {
            let (from, to) = (old.wall(before, edge), new.wall(after, edge));
            for out in [edge.across(), edge.across().opposite()].map(Way::vector) {
                let shift = to.inset() - from.inset() + out * 0.5 * (to.thickness() - from.thickness());
                let is_on_this_face = |id: &Id| {
                    ((plan.on_grid(level.bounds(*id).centre()) - edge.middle()) * plan.module.cell - from.inset())
                        .dot(out)
                        > 0.0
                };
                if shift.length() > CONTACT {
                    let mut props = against(level, old, &[RoomSide { storey, edges: vec![edge] }], settings);
                    props.retain(is_on_this_face);
                    moves.extend((!props.is_empty()).then(|| (props, plan.rotation() * shift)));
                }
            }
        }
    }
    moves
}

pub(super) fn with_loads<Id: Identity>(level: &dyn Level<Id = Id>, mut props: Vec<Id>, settings: &Settings) -> Vec<Id> {
    let load = Supports::new(level, settings).carried(&props).unwrap_or_default();
    props.extend(load.into_iter().filter(|&id| loose(level, id).is_some()));
    // What is beneath another's node goes along anyway.
    let mut seen: FxHashSet<Id> =
        props.iter().flat_map(|&id| level.members(id).into_iter().filter(move |member| *member != id)).collect();
    props.retain(|&id| seen.insert(id));
    props
}

pub(super) fn carry<Id: Identity>(draft: &mut Sketch<Id>, props: &[Id], by: DVec3) {
    draft.follow(carried_by(&*draft, &[], props, &DAffine3::from_translation(by)));
}

/// The pieces and the props of the rooms that some floors of buildings are in.
pub fn rooms_of<Id: Identity>(level: &dyn Level<Id = Id>, props: &[Id]) -> FxHashSet<Id> {
    let mut found = FxHashSet::default();
    for &id in props {
        let room = || {
            let (building, part) = (level.layout_of(id)?, Part::of(level.layout_member(id)?.mark.key));
            let layout = level.layout(building)?.layout();
            let plan = layout.floorplan().filter(|_| matches!(part, Part::Floor { .. }))?;
            let (storey, cell) = plan.place_of(part)?;
            Some(in_room(level, building, plan, storey, cell))
        };
        if !found.contains(&id) {
            found.extend(room().unwrap_or_default());
        }
    }
    found
}

fn in_room<Id: Identity>(
    level: &dyn Level<Id = Id>,
    building: Id,
    plan: &Floorplan,
    storey: usize,
    cell: GridCell,
) -> Vec<Id> {
    let (cells, height) = (plan.storeys[storey].room(cell), storey as i32);
    let is_of_the_room = |part: Part| match part {
        Part::Floor { storey, cell, .. } => storey == height && cells.contains(&cell),
        Part::Roof { .. } => false,
        _ => plan
            .cells_at(part)
            .is_some_and(|(own, beside)| own == height && beside.iter().any(|cell| cells.contains(cell))),
    };
    let pieces = level.layout_members(building).into_iter().filter(|member| is_of_the_room(Part::of(member.mark.key)));
    let space = |cell: &GridCell| {
        Bounds { min: cell.vertex(), max: cell.vertex() + 1.0 }
            .moved(DVec3::Y * f64::from(height))
            .transformed(&plan.grid())
    };
    let is_inside = |id: &Id| {
        let middle = plan.on_grid(level.bounds(*id).centre());
        level.layout_of(*id) != Some(building)
            && cells.contains(&GridCell::at(middle))
            && middle.y.floor() == f64::from(height)
    };
    pieces
        .map(|member| member.id)
        .chain(props_in(level, cells.iter().map(space)).into_iter().filter(is_inside))
        .collect()
}
