//! The tools that put the level into words.

use super::level::{Id, NamedRoom, OpenLevel};
use super::places::Side;
use super::reply::{Reply, extent, page_of, position, quoted, size, some_of, tally};
use super::session::Session;
use super::tools::Tool;
use dragger_core::layouts::Shape;
use dragger_core::{Command, Level, Role, Supports};
use dragger_fyrox::Targets;
use dragger_fyrox::internal::{model_name, model_path};
use dragger_test::Error;
use dragger_test::internal::{Census, Changes, Counted, rounded};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeSet;

/// A reply has a line for each of so many props that a call has changed.
const MOST_TOLD: usize = 12;
const MOST_ROOMS_TOLD: usize = 12;

/// Describes the level: its buildings with their rooms, doors and windows, its paths and scatter, and each other prop with its size, its place and what holds it.
/// The names in quotes are the ones that the other tools take. A room is called after its building, as "Inn/2".
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Describe {
    /// Only this room, layout or prop, with what is in it or on it.
    of: Option<String>,
    /// Only what has this text in its name.
    search: Option<String>,
    /// From 1.
    page: Option<usize>,
}

impl Tool for Describe {
    const NAME: &'static str = "describe";
    const ONLY_LOOKS: bool = true;

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        session.look(move |level| match &self.of {
            Some(name) => close_look(level, name, self.search.as_deref(), self.page),
            None => overview(level, self.search.as_deref(), self.page),
        })
    }
}

/// The layout that speaks for a prop. A recipe's props speak for themselves.
fn spokesman(open: &OpenLevel, id: Id) -> Option<Id> {
    let is_furniture =
        |layout: &Id| open.level.layout(*layout).is_some_and(|laid| matches!(laid.layout().shape, Shape::Room(_)));
    open.level.layout_of(id).filter(|layout| !is_furniture(layout))
}

fn is_a_loose_prop(open: &OpenLevel, id: Id) -> bool {
    let mut has_a_shape = false;
    for part in open.level.members(id) {
        open.level.visit_part(part, &mut |solid| has_a_shape |= solid.prop() == id);
    }
    has_a_shape && spokesman(open, id).is_none()
}

pub fn overview(open: &OpenLevel, search: Option<&str>, page: Option<usize>) -> Result<Reply, Error> {
    let all = || open.census.nodes.iter().map(|counted| counted.node);
    let layouts: Vec<Id> = open.level.layouts().into_iter().filter(|&id| spokesman(open, id) == Some(id)).collect();
    let loose: Vec<Id> = all().filter(|&id| is_a_loose_prop(open, id)).collect();
    let mut reply = Reply::of(format!(
        "The level has {} props, and {} layouts that lay some of them.",
        open.census.props,
        layouts.len()
    ));
    if page_of(&loose, None)?.footer.is_some() {
        reply.say(format!("Outside layouts: {}.", tally(loose.iter().map(|&id| stem(open.nodes.name(id))))));
    }
    list(open, reply, [layouts, loose].concat(), search, page)
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end()
}

fn list(
    open: &OpenLevel,
    mut reply: Reply,
    mut ids: Vec<Id>,
    search: Option<&str>,
    page: Option<usize>,
) -> Result<Reply, Error> {
    let search = search.unwrap_or_default().to_lowercase();
    ids.retain(|&id| open.reference(id).to_lowercase().contains(&search));
    let (page, supports) = (page_of(&ids, page)?, open.supports());
    for &id in page.items {
        reply.lines.extend(if open.level.layout(id).is_some() {
            layout(open, id)
        } else {
            vec![prop(open, id, &supports)]
        });
    }
    reply.lines.extend(page.footer);
    Ok(reply)
}

fn close_look(open: &OpenLevel, name: &str, search: Option<&str>, page: Option<usize>) -> Result<Reply, Error> {
    if let Some(own) = open.room_called(name) {
        let is_in_it = |counted: &&Counted| {
            let centre = open.level.bounds(counted.node).centre();
            let is_over = |cell: &glam::DVec3| (centre - *cell).with_y(0.0).abs().max_element() <= 0.5 * own.cell;
            (own.room.bounds.min.y..own.room.bounds.max.y).contains(&centre.y) && own.room.cells.iter().any(is_over)
        };
        let inside = open.census.nodes.iter().filter(|counted| is_a_loose_prop(open, counted.node)).filter(is_in_it);
        return list(open, Reply::of(room(&own)), inside.map(|counted| counted.node).collect(), search, page);
    }
    let (id, supports) = (open.find(name)?, open.supports());
    if open.level.layout(id).is_some() {
        let members = open.level.layout_members(id).into_iter().map(|member| member.id).collect();
        return list(open, Reply { lines: layout(open, id), png: None }, members, search, page);
    }
    let mut reply = Reply::of(prop(open, id, &supports));
    reply.say(format!("Its model is {}.", quoted(&model_name(open.nodes.graph, id, open.resources))));
    let children = open.census.nodes.iter().filter(|counted| counted.parent == id).map(|counted| counted.node);
    let held: Vec<Id> = supports.load(id).into_iter().chain(children).collect();
    reply.say(format!("It holds {} props.", held.len()));
    list(open, reply, held, search, page)
}

fn prop(open: &OpenLevel, id: Id, supports: &Supports<Targets>) -> String {
    let bounds = open.bounds(id);
    let held = match supports.holders(id) {
        _ if supports.is_ground(id) => "is ground".to_owned(),
        holders if holders.is_empty() => "nothing holds it".to_owned(),
        holders => format!("on {}", some_of(holders.into_iter().map(|holder| open.name_of_target(holder)), 2)),
    };
    let file = model_path(open.nodes.graph, id, open.resources);
    let model = file.and_then(|file| Some(format!(" ({})", quoted(file.file_prefix()?.to_str()?)))).unwrap_or_default();
    format!(
        "{}{model}: {} at {}, {held}",
        open.name(id),
        size(bounds.size()),
        position(bounds.centre().with_y(bounds.min.y))
    )
}

fn layout(open: &OpenLevel, id: Id) -> Vec<String> {
    let Some(layout) = open.level.layout(id).map(|laid| laid.layout()) else { return Vec::new() };
    let heading = |kind: &str| {
        format!("{}: {kind} of {} props, {}", open.name(id), open.level.layout_size(id), extent(&open.bounds(id)))
    };
    let kind = match &layout.shape {
        Shape::Building(plan) => {
            let (module, rooms) = (plan.module(), open.rooms(id));
            let first = format!(
                "{}. A cell is {} m wide, and a storey is {} m high",
                heading("a building"),
                module.cell,
                module.storey
            );
            let more =
                rooms.len().checked_sub(MOST_ROOMS_TOLD + 1).map(|more| format!("  and {} more rooms", more + 1));
            return [first]
                .into_iter()
                .chain(rooms.iter().take(MOST_ROOMS_TOLD).map(|own| format!("  {}", room(own))))
                .chain(more)
                .collect();
        }
        Shape::Scatter(_) => "scatter",
        Shape::Path(_) => "a path",
        Shape::Ring(_) => "a ring",
        Shape::Fill(_) => "tiles",
        _ => "furnishings",
    };
    let models = some_of(layout.entries.iter().map(|entry| quoted(&entry.pick.prefab)), 6);
    vec![format!("{}, made of {models}, density {}", heading(kind), layout.density)]
}

fn room(own: &NamedRoom) -> String {
    let openings = |role: Role| {
        let walls: Vec<String> = (own.room.walls.iter().filter(|wall| wall.role == role))
            .map(|wall| {
                let side = Side::toward(wall.outward).name();
                match wall.behind {
                    Some(place) => format!("{side} to {}", quoted(&format!("{}/{}", own.building, place + 1))),
                    None if role == Role::Door => format!(
                        "{side} to the outside at x {}, z {}",
                        rounded(wall.middle, 2).x,
                        rounded(wall.middle, 2).z
                    ),
                    None => side,
                }
            })
            .collect();
        if walls.is_empty() { "none".to_owned() } else { some_of(walls.into_iter(), 8) }
    };
    format!(
        "{}: a room of {} cells on storey {}, {}. Doors: {}. Windows: {}.{}",
        quoted(&own.name),
        own.room.cells.len(),
        own.room.storey + 1,
        extent(&own.room.bounds),
        openings(Role::Door),
        openings(Role::Window),
        if own.room.has_stairs { " Stairs go up." } else { "" }
    )
}

/// What a call has done.
pub fn changes(open: &OpenLevel, before: &Census) -> Reply {
    let (Changes { added, moved, removed }, supports, mut reply) =
        (open.census.since(before), open.supports(), Reply::default());
    for (verb, changed) in [("Added", &added), ("Moved", &moved)] {
        let props: Vec<Id> =
            changed.iter().map(|counted| counted.node).filter(|&id| is_a_loose_prop(open, id)).collect();
        reply.lines.extend(props.iter().take(MOST_TOLD).map(|&id| format!("{verb} {}", prop(open, id, &supports))));
        reply.lines.extend((props.len() > MOST_TOLD).then(|| format!("{verb} {} more.", props.len() - MOST_TOLD)));
    }
    let touched =
        added.iter().chain(&moved).map(|counted| counted.node).chain(removed.iter().map(|counted| counted.parent));
    let layouts: BTreeSet<Id> = touched.filter_map(|id| spokesman(open, id)).collect();
    reply.lines.extend(layouts.into_iter().take(MOST_TOLD).flat_map(|id| layout(open, id)));
    // A layout has spoken for its own.
    let is_told = |counted: &Counted| spokesman(open, counted.parent).is_some();
    let gone: Vec<&str> =
        removed.iter().filter(|counted| !is_told(counted)).map(|counted| stem(&counted.name)).collect();
    reply.lines.extend((!gone.is_empty()).then(|| format!("Removed {}.", tally(gone.into_iter()))));
    reply.say(format!("The level has {} props now, and had {}.", open.census.props, before.props));
    reply
}

/// Checks the whole level for props that float, are sunk or are inside each other, and for rooms with no way in. Errors come first. A note may be as it is meant to be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    /// Mends the errors that a safe move can mend, first.
    #[serde(default)]
    fix: bool,
    /// From 1.
    page: Option<usize>,
}

impl Tool for Audit {
    const NAME: &'static str = "audit";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let mut reply = match self.fix.then(|| session.edit(Self::NAME, |session| session.run(&Command::FixAll))) {
            Some(outcome) => outcome.unwrap_or_else(|_| Reply::of("There is no error that a move would mend.")),
            None => Reply::default(),
        };
        let lines = session.look(move |open| {
            let mut findings =
                open.index.audit(open.nodes.graph, &open.preferences.settings, crate::audit::TOLERANCE).run();
            findings.sort_by_key(|finding| finding.severity != dragger_core::Severity::Error);
            let errors = findings.iter().filter(|finding| finding.severity == dragger_core::Severity::Error).count();
            let mut lines = vec![format!(
                "{errors} errors and {} notes, among {} props.",
                findings.len() - errors,
                open.census.props
            )];
            let page = page_of(&findings, self.page)?;
            for finding in page.items {
                let other =
                    finding.other.map(|other| format!(", with {}", open.name_of_target(other))).unwrap_or_default();
                let remedy = match finding.fault {
                    dragger_core::Fault::Shut => "`change_room` can give it a door or stairs",
                    _ if finding.fixable => "`fix: true` mends it",
                    _ => "`move` or `remove` it, if that is not meant",
                };
                let (name, at) = (open.name(finding.prop), position(open.level.bounds(finding.prop).centre()));
                lines.push(format!(
                    "{}: {name} at {at} is {}{other}: {}. {remedy}.",
                    finding.severity, finding.fault, finding.reason
                ));
            }
            Ok(lines.into_iter().chain(page.footer).collect::<Vec<String>>())
        })?;
        reply.lines.extend(lines);
        Ok(reply)
    }
}
