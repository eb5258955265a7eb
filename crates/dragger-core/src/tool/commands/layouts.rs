//! The commands about layouts.

use super::{Effect, Key};
use crate::layout::poses::Poses;
use crate::layout::relay::{Request, relay};
use crate::layout::revise::{carried_by, reset, riders_of};
use crate::level::{Layout, Level, Plan, Refusal, Revision, Skipped};
use crate::ops;
use crate::tool::lay::Work;
use crate::tool::{Frame, Stroke};
use glam::{DAffine3, DQuat, DVec3};

const NONE: &str = "That is no part of a layout";

/// The layouts that are selected, or that have a selected prop, each once.
pub(super) fn layouts_of<Id: Key>(props: &[Id], level: &dyn Level<Id = Id>) -> Vec<Id> {
    let mut layouts: Vec<Id> = Vec::new();
    for layout in props.iter().filter_map(|&id| level.layout_of(id)) {
        layouts.extend((!layouts.contains(&layout)).then_some(layout));
    }
    layouts
}

pub fn select_layout<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    let selected = layouts_of(frame.selection, level);
    // Once a layout is selected, the key goes on to the one under the pointer.
    let is_there = selected.iter().all(|layout| frame.selection.contains(layout));
    let pointed = frame.prop_under_the_pointer(level).filter(|_| is_there).and_then(|prop| level.layout_of(prop));
    match pointed.filter(|layout| !selected.contains(layout)).map_or(selected, |layout| vec![layout]) {
        layouts if layouts.is_empty() => Effect::Declined(NONE.into()),
        layouts => Effect::Select(layouts),
    }
}

/// Lays each selected layout again, after an edit of it.
pub(super) fn revising<Id: Key>(
    title: &'static str,
    frame: &Frame<Id>,
    level: &dyn Level<Id = Id>,
    edit: impl Fn(Layout) -> Result<Layout, String>,
) -> Effect<Id> {
    let request = |id: Id| {
        let layout =
            level.layout(id).ok_or_else(|| level.layout_fault(id).unwrap_or_else(|| NONE.to_owned()))?.layout();
        edit((*layout).clone()).map(|layout| Request::new(Some(id), layout))
    };
    match layouts_of(frame.selection, level).into_iter().map(request).collect() {
        Ok(requests) => laying(title, requests, level),
        Err(problem) => Effect::Declined(problem),
    }
}

fn laying<Id: Key>(title: &'static str, mut requests: Vec<Request<Id>>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    if requests.len() > 1 {
        return relay(level, requests, Vec::new(), true, &mut Poses::default()).named(title).into();
    }
    match requests.pop().map(|request| Work::begin(title, request, Poses::default(), level)) {
        Some(work) if work.is_done() => match work.plan() {
            Plan { ref layouts, ref skipped, .. }
                if layouts.is_empty()
                    && let [Skipped { refusal: Refusal::Rule(why), .. }] = &skipped[..] =>
            {
                Effect::Declined(why.clone())
            }
            plan => plan.into(),
        },
        Some(work) => Effect::Stroke { stroke: Box::new(work), roots: Vec::new() },
        None => Effect::Declined(NONE.into()),
    }
}

pub fn change<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, revision: &Revision) -> Effect<Id> {
    revising("Change", frame, level, |layout| layout.revised(revision))
}

pub fn reroll<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    revising("Roll", frame, level, |layout| {
        let next = Revision::default().with("seed", layout.settings.vary_seed + 1.0);
        layout.revised(&next)
    })
}

pub fn swap<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, old: &str, new: &str) -> Effect<Id> {
    super::buildings::swap(frame, level, old, new)
        .unwrap_or_else(|| revising("Swap in", frame, level, |layout| layout.swapped(level, old, new)))
}

pub fn add_entry<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, entry: &str) -> Effect<Id> {
    revising("Add to", frame, level, |mut layout| {
        if layout.is_a_room() {
            return Err("A room has the models that its recipe names".to_owned());
        } else if layout.picks_called(entry).is_ok() {
            return Err(format!("The layout has {entry} already"));
        }
        layout
            .add(level, &level.pick(entry))
            .then_some(())
            .ok_or_else(|| format!("The palette has no entry called {entry}"))?;
        layout.guess_lanes(level);
        Ok(layout)
    })
}

pub fn remove_entry<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, entry: &str) -> Effect<Id> {
    revising("Take from", frame, level, |mut layout| {
        drop(layout.picks_called(entry)?);
        layout.entries.retain(|own| own.pick.prefab != entry);
        Ok(layout)
    })
}

pub fn reset_edits<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    let requests =
        layouts_of(frame.selection, level).into_iter().filter_map(|layout| reset(level, layout, frame.selection));
    laying("Reset", requests.collect(), level)
}

pub fn unpack<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    match layouts_of(frame.selection, level) {
        layouts if layouts.is_empty() => Effect::Declined(NONE.into()),
        layouts if layouts.iter().any(|&id| level.layout_size(id) > Layout::MOST_NODES) => Effect::Declined(format!(
            "At most {} props can become nodes. Thin the layout out first",
            Layout::MOST_NODES
        )),
        layouts => ops::unpack(&layouts).into(),
    }
}

pub fn delete<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    ops::delete(level, frame.selection, frame.settings)
}

/// The layouts, if the selection is nothing but layouts that are laid again wherever they are put.
pub(super) fn only_layouts<Id: Key>(
    frame: &Frame<Id>,
    level: &dyn Level<Id = Id>,
) -> Option<Vec<std::sync::Arc<Layout>>> {
    frame
        .selection
        .iter()
        .map(|&id| level.layout(id).map(|laid| laid.layout()).filter(|layout| !layout.is_a_room()))
        .collect()
}

/// A nudge, which nothing stops. `way` gives its direction on a surface that has this way up.
pub fn nudged<Id: Key>(
    frame: &Frame<Id>,
    level: &dyn Level<Id = Id>,
    way: impl Fn(DVec3) -> DVec3,
) -> Option<Plan<Id>> {
    let up = only_layouts(frame, level)?.first()?.bed.up;
    Some(carried(frame, level, &DAffine3::from_translation(way(up) * frame.settings.step())).named("Nudge"))
}

pub(super) fn carried<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, shift: &DAffine3) -> Plan<Id> {
    carried_by(level, frame.selection, &riders_of(level, frame.selection, frame.settings), shift)
}

/// A turn about their middle.
pub fn turned<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, degrees: f64) -> Option<Plan<Id>> {
    let layouts = only_layouts(frame, level)?;
    let middle = crate::geometry::Bounds::of(layouts.iter().flat_map(|layout| match &layout.shape {
        crate::level::Shape::Ring(ring) => vec![ring.centre],
        shape => shape.points(),
    }))
    .centre();
    let turn = DAffine3::from_rotation_translation(
        DQuat::from_axis_angle(layouts.first()?.bed.up, degrees.to_radians()),
        middle,
    );
    Some(carried(frame, level, &(turn * DAffine3::from_translation(-middle))).named("Turn"))
}
