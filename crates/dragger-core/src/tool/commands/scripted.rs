//! The commands that are given points or rules where a tool would follow the pointer.

use super::layouts::{carried, only_layouts, revising};
use super::{Effect, Key};
use crate::geometry::Bounds;
use crate::layout::building::Kit;
use crate::layout::recipe::relocate;
use crate::layout::{fill, path, ring};
use crate::level::layout::Dab;
use crate::level::recipe::Rule;
use crate::level::{Level, Pick, Plan, Revision, Route, Shape};
use crate::ops;
use crate::place::Site;
use crate::tool::{Frame, ToolKind};
use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

/// What a tool would lay, if it were clicked or dragged through some points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Drawing {
    /// `Area`, `Path`, `Ring`, `Fill` or `Room`.
    pub tool: ToolKind,
    /// The palette's entries.
    pub entries: Vec<String>,
    /// On the ground. A path that ends where it began is closed.
    pub points: Vec<DVec3>,
    /// What the layout is called, if not after its entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The values that it has in place of the tool's settings. A room has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
}

impl Drawing {
    /// One with the tool's own name and settings.
    pub fn new(tool: ToolKind, entries: Vec<String>, points: Vec<DVec3>) -> Self {
        Self { tool, entries, points, name: None, revision: None }
    }

    fn plan<Id: Key>(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Result<Plan<Id>, String> {
        let picks: Vec<Pick> = self.entries.iter().map(|entry| level.pick(entry)).collect();
        let settings = frame.settings;
        let layout = match (self.tool, &self.points[..]) {
            (ToolKind::Room, &[from, to]) => {
                return Ok(ops::building(level, &Kit::of(level, &picks)?, from, to, settings));
            }
            (ToolKind::Area, outline @ [_, _, _, ..]) => ops::describe_area(level, &picks, outline, settings),
            (ToolKind::Path, corners @ [_, _, ..]) => path::describe(level, &picks, &route_through(corners), settings),
            (ToolKind::Ring, &[centre, first]) => ring::describe(level, &picks, centre, &Site::at(first), settings),
            (ToolKind::Fill, &[from, to]) => fill::describe(level, &picks, &Site::at(from), to, settings),
            (ToolKind::Area, _) => return Err("An area needs three points or more".to_owned()),
            (ToolKind::Path, _) => return Err("A path needs two points or more".to_owned()),
            (ToolKind::Ring, _) => return Err("A ring needs a centre, and a place for its first prop".to_owned()),
            (ToolKind::Fill | ToolKind::Room, _) => return Err("A rectangle needs two opposite corners".to_owned()),
            _ => return Err("Only Area, Path, Ring, Fill and Room are drawn through points".to_owned()),
        };
        let layout = layout.map_err(|refusal| refusal.describe(|id| level.name(id).unwrap_or_default().to_owned()))?;
        Ok(ops::lay(level, None, layout.revised(&self.revision.clone().unwrap_or_default())?).named("Draw"))
    }
}

fn route_through(points: &[DVec3]) -> Route {
    match points {
        [first, .., last] if first == last && points.len() > 3 => {
            Route { closed: true, ..Route::new(points[..points.len() - 1].iter().copied()) }
        }
        _ => Route::new(points.iter().copied()),
    }
}

pub fn draw<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, drawing: &Drawing) -> Effect<Id> {
    let mut plan = match drawing.plan(frame, level) {
        Ok(plan) => plan,
        Err(problem) => return Effect::Declined(problem),
    };
    for record in plan.layouts.iter_mut().filter(|record| record.is_the_subject) {
        record.name = drawing.name.clone().or(record.name.take());
    }
    plan.into()
}

pub fn reshape<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, points: &[DVec3]) -> Effect<Id> {
    revising("Reshape", frame, level, |mut layout| {
        let Route { corners, closed, .. } = route_through(points);
        let count = layout.shape.corners().len();
        for (place, &corner) in corners.iter().enumerate() {
            if place < count {
                layout.shape.move_corner(place, corner);
            } else {
                layout.shape.insert_corner(place, corner);
            }
        }
        (corners.len()..count).rev().for_each(|place| _ = layout.shape.remove_corner(place));
        if let Shape::Path(route) = &mut layout.shape {
            route.closed = closed;
        }
        if count == 0 || layout.shape.corners().len() != corners.len() {
            return Err(format!("It has {count} corners, and cannot have {}", corners.len()));
        }
        Ok(layout)
    })
}

pub fn clear<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, &centre: &DVec3, &radius: &f64) -> Effect<Id> {
    revising("Clear", frame, level, |mut layout| {
        let Shape::Scatter(region) = &mut layout.shape else { return Err("Only scatter has clearings".to_owned()) };
        let erases = layout.entries.iter().map(|entry| entry.salt).collect();
        region.dabs.push(Dab { centre, radius, sight: Vec::new(), erases, is_a_place: false });
        layout.check().map(|()| layout)
    })
}

pub fn put<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, point: &DVec3) -> Plan<Id> {
    let Some(layouts) = only_layouts(frame, level) else {
        return ops::put(level, frame.selection, &Site::at(*point), frame.settings);
    };
    let middle = Bounds::of(layouts.iter().flat_map(|layout| layout.shape.points())).centre();
    carried(frame, level, &DAffine3::from_translation(*point - middle)).named("Put")
}

pub fn move_by_rules<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, rules: &[Rule]) -> Effect<Id> {
    relocate(level, frame.selection, rules, frame.settings)
        .map_or_else(|error| Effect::Declined(error.message), Effect::Plan)
}
