//! What clicks, boxes and the lock key do to the selection.

use super::Context;
use crate::apply::Change;
use crate::convert::point;
use crate::input::commands;
use crate::scene::index::{Entry, Form, SceneIndex, Sight};
use crate::scene::layouts::cell;
use crate::scene::profile::{effective_profile, own_profile, profile_of, set_profile};
use crate::scene::props::{has_geometry, is_body, is_shown, lineage, prop_of, roots_of, subtree};
use dragger_core::internal::Packed;
use dragger_core::{Hit, Solid, SolidKind, Supports};
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::gui::message::KeyboardModifiers;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::{collider::Collider, dim2};
use glam::{DVec2, DVec3};

/// A selection makes nodes of at most so many packed members.
pub const MOST_UNPACKED: usize = 2000;

/// Two hits that are this many metres apart are on twins.
const TWIN: f64 = 1e-5;

/// What is under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub node: Handle<Node>,
    pub prop: Handle<Node>,
    pub form: Form,
    pub locked: bool,
    pub point: DVec3,
}

pub fn pick(index: &SceneIndex, cursor: DVec2, context: &Context) -> Option<Picked> {
    let ray = context.view.ray(cursor);
    // A socket is often inside its mesh, so one that is selected is picked through everything.
    let socket = |&node: &Handle<Node>| {
        let entry =
            index.entry(node).filter(|entry| entry.form == Form::Socket && context.graph.is_valid_handle(node))?;
        Some((entry, index.solids_of(entry).find_map(|solid| solid.cast_ray(&ray, f64::INFINITY))?))
    };
    let (graph, sight) = (&*context.graph, Sight::new(&context.view, cursor, &context.preferences.settings));
    let first = context.selection.iter().find_map(socket).or_else(|| index.pick(graph, sight, |_| true));
    let packed = index.pick_packed(sight, first.map_or(f64::INFINITY, |(_, hit)| hit.distance), |_| true);
    let is_in_the_selection =
        |node: Handle<Node>| lineage(graph, index.root(), node).any(|(node, _)| context.selection.contains(&node));
    let is_selected = |entry: &Entry| is_in_the_selection(entry.node);
    // A copy that has just been pasted is where its original is, and is what is meant.
    let has_one = context.selection.len() == 1;
    let twin = |hit: Hit<Handle<Node>>| {
        has_one.then(|| index.pick_packed(sight, hit.distance + TWIN, is_in_the_selection)).flatten()
    };
    let Some(first) = first.filter(|_| packed.is_none()) else {
        return pick_packed(index, graph, &packed.and_then(twin).or(packed)?);
    };
    let twin = (has_one && !is_selected(first.0)).then(|| index.pick(graph, sight, is_selected)).flatten();
    let first = twin.filter(|(_, hit)| hit.distance <= first.1.distance + TWIN).unwrap_or(first);
    // A press reaches the selection through what is locked, such as a roof.
    let behind =
        (first.0.locked && !context.selection.is_empty()).then(|| index.pick(graph, sight, |entry| !entry.locked));
    let (&Entry { node, prop, form, locked, .. }, hit) =
        behind.flatten().filter(|(entry, _)| is_selected(entry)).unwrap_or(first);
    Some(Picked { node, prop, form, locked, point: hit.point })
}

/// A packed member is reached through its cell's node. If it cannot be made a node, its layout is picked.
fn pick_packed(index: &SceneIndex, graph: &Graph, hit: &Hit<Handle<Node>>) -> Option<Picked> {
    let (member, node) = (index.packed(hit.solid.prop())?, index.cell_of(hit.solid.prop())?);
    let is_fixed = !matches!(index.layout(graph, member.cell.layout), Some(Ok(_)));
    let prop = if is_fixed { prop_of(graph, index.root(), member.cell.layout) } else { member.id };
    let locked = member.prop()?.profile().locked == Some(true);
    Some(Picked { node, prop, form: Form::Mesh, locked, point: hit.point })
}

/// Whether a drag from what was picked would move it. With `guard_floors`, a floor must be selected first.
pub fn is_draggable(index: &SceneIndex, picked: &Picked, context: &Context) -> bool {
    let (graph, settings) = (&*context.graph, &context.preferences.settings);
    let is_selected = || lineage(graph, index.root(), picked.node).any(|(node, _)| context.selection.contains(&node));
    let is_guarded = || {
        settings.guard_floors
            && !is_selected()
            && Supports::new(&index.targets(graph), settings).is_flooring(picked.prop)
    };
    !picked.locked && picked.form != Form::Terrain && !is_guarded()
}

pub fn click(prop: Option<Handle<Node>>, modifiers: KeyboardModifiers, selection: &mut Vec<Handle<Node>>) {
    match prop {
        Some(prop) if commands(modifiers) && selection.contains(&prop) => selection.retain(|&node| node != prop),
        _ => replace_or_add(prop, modifiers.shift || commands(modifiers), selection),
    }
}

pub fn replace_or_add(nodes: impl IntoIterator<Item = Handle<Node>>, add: bool, selection: &mut Vec<Handle<Node>>) {
    if !add {
        selection.clear();
    }
    let known: FxHashSet<Handle<Node>> = selection.iter().copied().collect();
    selection.extend(nodes.into_iter().filter(|node| !known.contains(node)));
}

/// The node one level beneath what was selected, on the way from the prop to the picked mesh.
pub fn further_in(graph: &Graph, picked: &Picked, selection: &[Handle<Node>]) -> Handle<Node> {
    let inside = lineage(graph, picked.prop, picked.node).map(|(handle, _)| handle);
    inside.take_while(|handle| !selection.contains(handle)).last().unwrap_or(picked.node)
}

/// The selection's unlocked roots, the pressed one first, if the press was in or beneath one.
pub fn selected_roots(
    graph: &Graph,
    root: Handle<Node>,
    picked: &Picked,
    selection: &[Handle<Node>],
) -> Option<Vec<Handle<Node>>> {
    let pressed: Vec<Handle<Node>> = lineage(graph, root, picked.node).map(|(handle, _)| handle).collect();
    if !selection.iter().any(|node| pressed.contains(node)) {
        return None;
    }
    let mut roots = roots_of(graph, root, selection);
    roots.retain(|&node| !is_locked(graph, root, node));
    let first = roots.iter().position(|node| pressed.contains(node))?;
    roots[..=first].rotate_right(1);
    Some(roots)
}

pub fn is_locked(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> bool {
    effective_profile(graph, root, node, node).locked == Some(true)
}

/// The visible, unlocked props that are wholly inside a rectangle on screen, in the scene's order.
pub fn inside_box(index: &SceneIndex, from: DVec2, to: DVec2, context: &Context) -> Vec<Handle<Node>> {
    let (min, max) = (from.min(to), from.max(to));
    let holds = |point: DVec3| {
        let in_sight = |pixel: DVec2| {
            let ray = context.view.ray(pixel);
            ray.origin.distance(point) <= context.view.reach(&ray)
        };
        context
            .view
            .project(point)
            .is_some_and(|pixel| pixel.cmpge(min).all() && pixel.cmple(max).all() && in_sight(pixel))
    };
    let holds_solid = |solid: &Solid<Handle<Node>>| {
        let holds = |corner: DVec3| holds(solid.transform().transform_point3(corner));
        solid.mesh().bounds().corners().into_iter().all(holds) || solid.mesh().triangles().flatten().all(holds)
    };
    let mut props: FxHashMap<Handle<Node>, bool> = FxHashMap::default();
    for entry in index.entries() {
        for solid in index
            .solids_of(entry)
            .filter(|solid| solid.kind() != SolidKind::CoveredCollider && !solid.mesh().is_empty())
        {
            let inside = props.entry(entry.prop).or_insert(true);
            *inside = *inside
                && !entry.locked
                && !index.cut_away.contains(&entry.prop)
                && match entry.form {
                    Form::Terrain => false,
                    Form::Marker | Form::Socket => holds(solid.transform().translation),
                    _ => holds_solid(solid),
                };
        }
    }
    let is_inside = |&(handle, node): &(Handle<Node>, &Node)| {
        let by_pivot = || is_bare(index, context.graph, handle) && holds(point(node.global_position()));
        props.get(&handle).copied().unwrap_or_else(by_pivot)
    };
    let nodes = subtree(context.graph, index.root()).skip(1).filter(is_inside).map(|(handle, _)| handle);
    let cells = index.cells().filter(|(_, cell)| matches!(index.layout(context.graph, cell.layout), Some(Ok(_))));
    let is_in_the_box = |member: &Packed<Handle<Node>>| {
        member.prop().is_some_and(|prop| prop.profile().locked != Some(true)) && member.solids().all(holds_solid)
    };
    let may_be = |member: &Packed<Handle<Node>>| holds(member.bounds().centre());
    let packed = cells.flat_map(|(_, cell)| cell.members()).filter(may_be).filter(is_in_the_box);
    nodes.chain(packed.map(|member| member.id).take(MOST_UNPACKED + 1)).collect()
}

/// Leaves the packed members out of some props if they are too many to become nodes, and then says so.
pub fn limit_packed(props: &mut Vec<Handle<Node>>, index: &SceneIndex) -> Option<String> {
    let is_packed = |prop: &Handle<Node>| index.cell_of(*prop).is_some();
    (props.iter().filter(|prop| is_packed(prop)).count() > MOST_UNPACKED).then(|| {
        props.retain(|prop| !is_packed(prop));
        format!("At most {MOST_UNPACKED} batched props can be selected at once. Select their layout instead")
    })
}

/// A box round furniture leaves out the tiles that happen to be in it. It takes a whole floor, or tiles alone.
pub fn without_stray_tiles(inside: Vec<Handle<Node>>, index: &SceneIndex, context: &Context) -> Vec<Handle<Node>> {
    if !context.preferences.settings.guard_floors {
        return inside;
    }
    let level = index.targets(context.graph);
    let supports = Supports::new(&level, &context.preferences.settings);
    let tiles: FxHashSet<Handle<Node>> = inside.iter().copied().filter(|&prop| supports.is_flooring(prop)).collect();
    let goes_on = |&tile: &Handle<Node>| supports.floor_beside(tile).iter().any(|other| !tiles.contains(other));
    let are_stray = tiles.len() < inside.len() && tiles.iter().any(goes_on);
    inside.into_iter().filter(|prop| !(are_stray && tiles.contains(prop))).collect()
}

/// Whether a node is an unlocked object with no shape, as a spawn point or a trigger is, and no group or part.
fn is_bare(index: &SceneIndex, graph: &Graph, handle: Handle<Node>) -> bool {
    let (node, root) = (&graph[handle], index.root());
    let is_whole = node.children().is_empty() || is_body(node) || node.is_resource_instance_root();
    let is_collider = node.cast::<Collider>().is_some() || node.cast::<dim2::collider::Collider>().is_some();
    is_whole
        && is_shown(node)
        && cell::of(node).is_none()
        && !is_collider
        && !has_geometry(node)
        && prop_of(graph, root, handle) == handle
        && !is_locked(graph, root, handle)
        && subtree(graph, handle).all(|(part, _)| index.entry(part).is_none())
}

/// Locks the selection, or unlocks it if all of it is locked.
pub fn toggle_lock(root: Handle<Node>, context: &mut Context) -> Change {
    let graph = &mut *context.graph;
    let nodes: Vec<Handle<Node>> =
        context.selection.iter().copied().filter(|&node| lineage(graph, root, node).next().is_some()).collect();
    // The lock may come from a part of the prop, a prefab or a group.
    let is_locked = |graph: &Graph, node: Handle<Node>| {
        let parts = || subtree(graph, node).filter(|&(part, _)| prop_of(graph, root, part) == node);
        let own = profile_of(&graph[node]).locked;
        own.unwrap_or_else(|| {
            is_locked(graph, root, node) || parts().any(|(_, part)| profile_of(part).locked == Some(true))
        })
    };
    let lock = !nodes.iter().all(|&node| is_locked(graph, node));
    let mut change = Change::new(if lock { "Lock" } else { "Unlock" });
    for node in nodes {
        for locked in [None, Some(lock)] {
            if is_locked(graph, node) != lock {
                change.edit_properties(graph, node, |node| {
                    let mut profile = own_profile(node);
                    profile.locked = locked;
                    set_profile(node, &profile);
                });
            }
        }
    }
    change
}
