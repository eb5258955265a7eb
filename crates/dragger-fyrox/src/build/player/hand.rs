use crate::apply::Transaction;
use crate::apply::hold::Hold;
use crate::build::protocol::{EditError, PieceId, PiecePose};
use crate::build::world::Building;
use crate::convert::{affine, point, vector3};
use crate::scene::Id;
use crate::scene::inherited::quietly;
use crate::show::{ghost, tint::Tint};
use dragger_core::internal::DragStroke;
use dragger_core::{Level, Prop, View};
use fyrox::core::color::Color;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;

/// How far from the camera a piece floats while there is nothing to rest on, in metres.
pub const ARMS_LENGTH: f64 = 6.0;

/// The ghosts that stand in for the pieces in hand. They end through [`put_away`](Self::put_away).
pub struct StandIns {
    pub ghosts: Vec<StandIn>,
    pub transaction: Transaction,
    /// With none, they show their own materials.
    tint: Option<(Color, Tint)>,
    /// The built pieces that are being moved are hidden and held still. What is on them stays there.
    originals: (Vec<Id>, Hold),
    places: FxHashMap<Id, usize>,
}

/// Something to take in hand.
pub struct Wanted {
    pub prefab: String,
    /// Its turn, and its place among the others.
    pub pose: Option<PiecePose>,
    /// The built piece that it stands in for.
    pub moving: Option<PieceId>,
}

pub struct StandIn {
    pub prefab: String,
    /// The ghost as it was taken up.
    pub prop: Prop<Id>,
    pub moving: Option<PieceId>,
}

impl StandIns {
    pub fn new<D: Clone>(
        wanted: &[Wanted],
        view: &View,
        graph: &mut Graph,
        building: &mut Building<D>,
    ) -> Result<(Self, Option<DragStroke<Id>>), EditError> {
        building.index.refresh_bodies(graph);
        let describe = |name: &String| {
            let both = building.index.targets(graph).prefab(name).zip(building.catalogue().get(name).cloned());
            both.ok_or_else(|| EditError::UnknownPrefab(name.clone()))
        };
        let prefabs: Vec<(Prop<Id>, ModelResource)> =
            wanted.iter().map(|wanted| describe(&wanted.prefab)).collect::<Result<_, _>>()?;
        let (mut ghosts, mut originals, mut travel) = (Vec::new(), Vec::new(), None);
        for (Wanted { prefab, pose, moving }, (prop, model)) in wanted.iter().zip(prefabs) {
            let model = model.data_ref();
            let root = ghost::likeness(graph, &model.get_scene().graph, model.get_scene().graph.get_root());
            building.catalogue().entry(prefab).into_iter().for_each(|entry| entry.resize(root, graph));
            let authored = affine(&graph[root].local_transform().matrix());
            let original = moving.and_then(|id| building.node(id)).filter(|&node| graph.is_valid_handle(node));
            pose.iter().for_each(|pose| pose.write(&mut graph[root]));
            let position = point(**graph[root].local_transform().position());
            let travel = *travel.get_or_insert(view.eye() + view.forward() * ARMS_LENGTH - position);
            graph[root].set_position(vector3(position + travel));
            graph[root].set_name("Ghost");
            graph.update_hierarchical_data_for_descendants(root);
            let prop = prop.renamed(root).shifted(&(affine(&graph[root].global_transform()) * authored.inverse()));
            originals.extend(original);
            ghosts.push(StandIn { prefab: prefab.clone(), prop, moving: moving.filter(|_| original.is_some()) });
        }
        set_aside(&originals, graph, building, true);
        let props: Vec<Prop<Id>> = ghosts.iter().map(|ghost| ghost.prop.clone()).collect();
        let transaction = Transaction::holding(props.iter().map(Prop::id).collect(), true, graph, &mut building.index);
        let hand =
            DragStroke::holding(props, travel.filter(|_| !originals.is_empty()), view, &building.index.targets(graph));
        let (hold, places) =
            (Hold::in_place(graph, &originals), ghosts.iter().map(|ghost| ghost.prop.id()).zip(0..).collect());
        Ok((Self { ghosts, transaction, tint: None, originals: (originals, hold), places }, hand))
    }

    /// The built pieces that are being moved.
    pub fn moving(&self) -> impl Iterator<Item = PieceId> {
        self.ghosts.iter().filter_map(|ghost| ghost.moving)
    }

    /// The prefabs of those that stand in for no built piece.
    pub fn new_prefabs(&self) -> impl Iterator<Item = &str> {
        self.ghosts.iter().filter(|ghost| ghost.moving.is_none()).map(|ghost| ghost.prefab.as_str())
    }

    pub fn set_tint(&mut self, color: Option<Color>, graph: &mut Graph) {
        if self.tint.as_ref().map(|(color, _)| *color) != color {
            self.tint.take().into_iter().for_each(|(_, tint)| tint.remove(graph));
            let roots: Vec<Id> = self.ghosts.iter().map(|ghost| ghost.prop.id()).collect();
            self.tint = color.map(|color| (color, Tint::apply(graph, &roots, color)));
        }
    }

    pub fn put_away<D: Clone>(self, graph: &mut Graph, building: &mut Building<D>) {
        self.transaction.cancel(graph, &mut building.index);
        let (originals, hold) = self.originals;
        hold.release(graph, false);
        set_aside(&originals, graph, building, false);
    }

    /// Takes the built pieces that are being moved out of the level, or puts them back for a moment.
    pub fn set_aside<D: Clone>(&self, graph: &mut Graph, building: &mut Building<D>, aside: bool) {
        set_aside(&self.originals.0, graph, building, aside);
    }

    /// The place among the ghosts of the one with this root.
    pub fn place_of(&self, root: Id) -> Option<usize> {
        self.places.get(&root).copied()
    }
}

fn set_aside<D: Clone>(nodes: &[Id], graph: &mut Graph, building: &mut Building<D>, aside: bool) {
    for &node in nodes {
        building.outdate_round(graph, node);
        show(graph, node, !aside);
        building.index.set_held(graph, node, aside);
        building.outdate_round(graph, node);
    }
}

fn show(graph: &mut Graph, handle: Id, visible: bool) {
    if let Ok(node) = graph.try_get_node_mut(handle) {
        let base: &mut Base = node;
        quietly(base, "visibility", |base| base.set_visibility(visible));
        graph.update_hierarchical_data_for_descendants(handle);
    }
}
