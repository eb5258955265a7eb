//! Draws the packed members of layouts, and gives them colliders. It needs nothing but the graph, and none of it is saved with a level.
//!
//! A [`Keeper`] watches the cells, and hands them to one `node` that draws them all, each model by its `look`.

mod colliders;
mod look;
mod node;

pub use node::Batches;

use crate::convert::matrix;
use crate::scene::Id;
use crate::scene::index::Fingerprint;
use crate::scene::layouts::{cell, specimen};
use crate::scene::props::is_shown;
use colliders::Colliders;
use dragger_core::internal::{Cell, CellModel};
use fyrox::core::log::Log;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DAffine3;
use look::Look;
use node::{Batch, DrawnCell};
use std::hash::Hasher;
use std::sync::Arc;

/// Each update looks for new cells among this many nodes.
const SLICE: u32 = 4096;

/// Keeps the batches of one scene in step with its layouts.
#[derive(Debug, Default)]
pub struct Keeper {
    node: Id,
    cells: FxHashMap<Id, Watched>,
    /// By their specimens, each with a fingerprint of that.
    looks: FxHashMap<Id, (u64, Arc<Look>)>,
    /// The slot of the graph's pool that the search goes on from. With `None`, it looks at all.
    next_slot: Option<u32>,
    colliders: Option<Colliders>,
}

#[derive(Debug, Default)]
struct Watched {
    /// A fingerprint of its text, and one of all else that it depends on.
    text: u64,
    setting: u64,
    stored: Option<(DAffine3, Cell)>,
    drawn: Option<Arc<DrawnCell>>,
}

impl Keeper {
    /// One that also gives members their models' colliders, as a game needs.
    pub fn with_colliders() -> Self {
        Self { colliders: Some(Colliders::default()), ..Self::default() }
    }

    /// Has the next update look through the whole graph.
    pub fn outdate(&mut self) {
        self.next_slot = None;
    }

    /// Call it once a frame.
    pub fn update(&mut self, graph: &mut Graph) {
        self.find_cells(graph);
        if self.cells.is_empty() && self.node.is_none() {
            return;
        }
        let (count, mut looks) =
            (self.cells.len(), Looks { old: std::mem::take(&mut self.looks), new: FxHashMap::default() });
        self.cells.retain(|&id, _| graph.try_get_node(id).is_ok_and(|node| cell::of(node).is_some()));
        let mut has_changed = self.cells.len() != count;
        for (&id, watched) in &mut self.cells {
            has_changed |= watched.follow(graph, id, &mut looks);
        }
        self.looks = looks.new;
        if self.cells.is_empty() {
            self.colliders.iter_mut().for_each(|colliders| *colliders = Colliders::default());
            return graph.remove_nodes(&[std::mem::take(&mut self.node)]);
        }

        if graph.try_get_of_type::<Batches>(self.node).is_err() {
            (self.node, has_changed) = (graph.add_node(Node::new(Batches::new())), true);
        }
        let drawn = || self.cells.iter().filter_map(|(&id, watched)| Some((id, watched.drawn.as_ref()?)));
        if let Some(batches) = graph[self.node].cast_mut::<Batches>().filter(|_| has_changed) {
            batches.cells = drawn().map(|(_, cell)| cell.clone()).collect();
        }
        if let Some(colliders) = &mut self.colliders {
            colliders.update(graph, self.node, drawn(), has_changed);
        }
    }

    fn find_cells(&mut self, graph: &mut Graph) {
        let slots =
            self.next_slot.map_or(0..graph.capacity(), |next| next..next.saturating_add(SLICE).min(graph.capacity()));
        self.next_slot = Some(slots.end % graph.capacity().max(1));
        let mut leftovers = Vec::new();
        for id in slots.map(|slot| graph.handle_from_index(slot)) {
            let Ok(node) = graph.try_get_node(id) else { continue };
            if cell::of(node).is_some() {
                self.cells.entry(id).or_default();
            } else if node.parent() == graph.get_root() && node.cast::<Batches>().is_some_and(Batches::was_loaded) {
                // A game that saves its whole scene saves this too.
                leftovers.push(id);
            }
        }
        graph.remove_nodes(&leftovers);
    }
}

/// The looks of the last update, and those that have been asked for in this one.
struct Looks {
    old: FxHashMap<Id, (u64, Arc<Look>)>,
    new: FxHashMap<Id, (u64, Arc<Look>)>,
}

impl Looks {
    fn of(&mut self, graph: &Graph, specimen: Id) -> &(u64, Arc<Look>) {
        self.new.entry(specimen).or_insert_with(|| {
            let print = Look::fingerprint(graph, specimen);
            self.old
                .remove(&specimen)
                .filter(|(old, _)| *old == print)
                .unwrap_or_else(|| (print, Look::of(graph, specimen).into()))
        })
    }
}

impl Watched {
    /// Says whether what is drawn has changed.
    fn follow(&mut self, graph: &Graph, id: Id, looks: &mut Looks) -> bool {
        let (node, text) = (&graph[id], cell::of(&graph[id]).unwrap_or_default());
        if self.text != cell::fingerprint(text) {
            let stored = cell::parse(text)
                .map_err(|problem| Log::err(format!("Dragger: The props in {} {problem}.", node.name())));
            let stored = stored.ok().map(|stored| (stored.frame, stored.cell));
            *self = Self { text: cell::fingerprint(text), stored, ..Self::default() };
        }
        let mut setting = Fingerprint::new();
        let shown = self.stored.as_ref().filter(|_| is_shown(node));
        setting.add(shown.is_some());
        node.global_transform().iter().for_each(|number| setting.add(number.to_bits()));
        let models = shown.into_iter().flat_map(|(_, cell)| &cell.models);
        let specimens: Vec<Option<Id>> = models.map(|model| specimen::find(graph, id, &model.source)).collect();
        specimens.iter().for_each(|own| setting.add(own.map(|own| (own, looks.of(graph, own).0))));
        if std::mem::replace(&mut self.setting, setting.finish()) == self.setting {
            return false;
        }

        self.drawn = shown.map(|(frame, cell)| {
            let (shift, mut places) = (cell::shift(frame, node), vec![Vec::new(); cell.models.len()]);
            for instance in &cell.instances {
                places[instance.model as usize].push(matrix(&(shift * instance.transform())));
            }
            let batch = |((model, specimen), places): ((&CellModel, Option<Id>), Vec<_>)| {
                if specimen.is_none() {
                    Log::err(format!(
                        "Dragger: {} cannot draw {}, whose model's node is gone. Lay the layout again.",
                        node.name(),
                        model.name
                    ));
                }
                Some(Batch {
                    look: looks.of(graph, specimen?).1.clone(),
                    draw_distance: model.draw_distance as f32,
                    places,
                })
            };
            DrawnCell::new(cell.models.iter().zip(specimens).zip(places).filter_map(batch).collect()).into()
        });
        true
    }
}
