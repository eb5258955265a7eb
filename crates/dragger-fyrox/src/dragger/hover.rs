use super::{Context, select};
use crate::convert::{affine, point};
use crate::scene::index::{Form, SceneIndex};
use crate::scene::props::{lineage, subtree};
use crate::scene::sockets::socket_name;
use dragger_core::{Bounds, SolidKind, Supports, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// Lines are drawn again in each frame, so a larger selection gets one box round it all.
pub const MOST_DRAWN: usize = 256;

/// The outline of what a press would grab.
#[derive(Default)]
pub struct Hover {
    pointer: Option<(View, DVec2, Vec<Handle<Node>>)>,
    roots: Vec<Handle<Node>>,
    pub boxes: Vec<[DVec3; 8]>,
    /// The boxes of what would go along.
    pub load: Vec<[DVec3; 8]>,
    /// The box of a prop that a press would not grab, because it is locked.
    pub locked: Option<[DVec3; 8]>,
    picked: Option<Handle<Node>>,
    /// The sockets on what is outlined or selected.
    pub sockets: Vec<DVec3>,
}

impl Hover {
    pub fn has_selection(&self) -> bool {
        self.pointer.as_ref().is_some_and(|(.., selection)| !selection.is_empty())
    }

    pub fn follow(&mut self, index: &SceneIndex, cursor: DVec2, context: &Context) {
        if self
            .pointer
            .as_ref()
            .is_some_and(|(view, at, selection)| (view, at, selection) == (&context.view, &cursor, context.selection))
        {
            return;
        }
        let reselected = self.pointer.as_ref().is_none_or(|(_, _, selection)| selection != context.selection);
        self.pointer = Some((context.view, cursor, context.selection.clone()));
        let picked = select::pick(index, cursor, context);
        if std::mem::replace(&mut self.picked, picked.map(|picked| picked.prop)) != self.picked {
            // A locked floor is under the pointer nearly all the time.
            let is_a_prop = |picked: &select::Picked| {
                let level = index.targets(context.graph);
                picked.form != Form::Terrain
                    && !Supports::new(&level, &context.preferences.settings).is_flooring(picked.prop)
            };
            let locked = picked.filter(|picked| picked.locked && is_a_prop(picked));
            self.locked = locked.and_then(|picked| outline(index, picked.prop, context.graph));
        }
        let picked = picked.filter(|picked| select::is_draggable(index, picked, context));
        let roots = picked.map_or_else(Vec::new, |picked| {
            select::selected_roots(context.graph, index.root(), &picked, context.selection)
                .unwrap_or_else(|| vec![picked.prop])
        });
        if roots != self.roots || reselected {
            let nodes = roots.iter().chain(context.selection.iter()).flat_map(|&root| subtree(context.graph, root));
            self.sockets = nodes
                .filter(|(_, node)| socket_name(node).is_some())
                .map(|(_, node)| point(node.global_position()))
                .take(MOST_DRAWN)
                .collect();
            self.boxes = roots.iter().filter_map(|&root| outline(index, root, context.graph)).collect();
            if self.boxes.len() > MOST_DRAWN {
                self.boxes = vec![Bounds::of(self.boxes.iter().flatten().copied()).corners()];
            }
            let (level, settings) = (index.targets(context.graph), &context.preferences.settings);
            let load = settings.carry.then(|| Supports::new(&level, settings).carried(&roots)).flatten();
            self.load = load
                .into_iter()
                .flatten()
                .take(MOST_DRAWN)
                .filter_map(|prop| outline(index, prop, context.graph))
                .collect();
            self.roots = roots;
        }
    }
}

/// The corners of a node's box, in its own axes.
pub fn outline(index: &SceneIndex, root: Handle<Node>, graph: &Graph) -> Option<[DVec3; 8]> {
    if let Some(packed) = index.packed(root) {
        return Some(packed.prop()?.placement().corners);
    }
    let to_world = Some(affine(&graph.try_get_node(root).ok()?.global_transform()))
        .filter(|place| place.inverse().is_finite())
        .unwrap_or_default();
    let to_local = to_world.inverse();
    let bounds = |markers: bool| {
        let entries = subtree(graph, root).filter_map(|(handle, _)| index.entry(handle));
        let solids = entries.filter(|entry| entry.form.is_marker() == markers).flat_map(|entry| index.solids_of(entry));
        let solids = solids.filter(|solid| solid.kind() != SolidKind::CoveredCollider && !solid.mesh().is_empty());
        solids
            .map(|solid| solid.mesh().bounds().transformed(&(to_local * *solid.transform())))
            .reduce(|a: Bounds, b| a.union(&b))
    };
    let cells = index.cells().filter(|(cell, _)| lineage(graph, Handle::NONE, *cell).any(|(above, _)| above == root));
    let packed =
        cells.map(|(_, cell)| cell.bounds()).filter(|own| !own.is_empty()).map(|own| own.transformed(&to_local));
    let shapes = bounds(false).into_iter().chain(packed).reduce(|a, b| a.union(&b));
    Some(shapes.or_else(|| bounds(true))?.corners().map(|corner| to_world.transform_point3(corner)))
}
