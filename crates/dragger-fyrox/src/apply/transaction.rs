use super::hold::Hold;
use super::packed::named_by;
use super::pose::{Poser, Start};
use super::stamp::{self, Names};
use super::{Change, family, group};
use crate::convert::point;
use crate::scene::Id;
use crate::scene::bodies::{self, Earlier, fit, fit_new, give_friction};
use crate::scene::index::SceneIndex;
use crate::scene::layouts::mark;
use crate::scene::profile::{own_profile, set_profile};
use crate::scene::props::subtree;
use dragger_core::{Bounds, Plan, Pose, Step, ops};
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::transform::Transform;
use glam::DVec3;

/// The most nodes that the copies of one undo step add.
pub const MOST_COPIED_NODES: usize = 100_000;

/// Steps that are in the graph, but not yet an undo step, and the roots that are in hand meanwhile.
#[derive(Default)]
#[must_use = "a transaction must be committed or cancelled"]
pub struct Transaction {
    /// Where each root in hand was when it was taken up. Its poses start from there, wherever it is shown.
    held: FxHashMap<Id, Start>,
    roots: Vec<Id>,
    hold: Hold,
    /// The roots in hand were added for this.
    is_new: bool,
    /// Of the other nodes that steps have changed.
    earlier: Earlier,
    added: Vec<Id>,
    /// The nodes that plans' spare ids stand for.
    pub(super) made: FxHashMap<Id, Id>,
    /// What has been removed, and the properties that have been written.
    so_far: Option<Change>,
    /// The layout that each of a plan's new props belongs to.
    pub(super) homes: FxHashMap<Id, Id>,
    names: Option<Names>,
    /// The group that new instances go under: its name, and its node once there is one.
    group: Option<(String, Id)>,
    /// The groups and the layouts that have been added.
    pub(super) groups: FxHashSet<Id>,
    /// The part of each large group that was last added to.
    pub(super) shelves: FxHashMap<Id, Id>,
    /// The ids in `made` that were those of packed members.
    pub(super) were_packed: FxHashSet<Id>,
    /// How many nodes the copies that were asked for have.
    copied_nodes: usize,
}

impl Change {
    /// Carries a plan out, and keeps the index up to date. Layouts make room for it. Steps about nodes that have gone are left out.
    ///
    /// ```
    /// use dragger_fyrox::core::{Site, ops};
    /// use dragger_fyrox::{Change, SceneIndex, Settings, glam::dvec3};
    /// # use fyrox::scene::mesh::{MeshBuilder, surface::{Surface, SurfaceData, SurfaceResource}};
    /// # let mut graph = fyrox::scene::graph::Graph::new();
    /// # let cube = SurfaceResource::new_embedded(SurfaceData::make_cube(fyrox::core::algebra::Matrix4::identity()));
    /// # let cube = MeshBuilder::new(Default::default()).with_surfaces(vec![Surface::new(cube)]).build(&mut graph).to_base();
    /// # graph.update_hierarchical_data();
    ///
    /// let mut index = SceneIndex::new(&graph, graph.get_root());
    /// let plan = ops::put(&index.targets(&graph), &[cube], &Site::at(dvec3(3.0, 9.0, 0.0)), &Settings::default());
    /// assert!(plan.skipped.is_empty());
    ///
    /// let mut change = Change::apply(&plan, &mut graph, &mut index);
    /// assert_eq!(graph[cube].global_position().as_slice(), [3.0, 0.5, 0.0]);
    /// change.undo(&mut graph, &mut Vec::new());
    /// ```
    pub fn apply(plan: &Plan<Id>, graph: &mut Graph, index: &mut SceneIndex) -> Self {
        super::add_ballast(graph);
        index.track_changes();
        Transaction::default().commit(plan, graph, index).with_room_made(plan, graph, index)
    }

    /// Adds what layouts do about a plan that has been carried out, while the index was tracking changes.
    pub(crate) fn with_room_made(self, plan: &Plan<Id>, graph: &mut Graph, index: &mut SceneIndex) -> Self {
        let changes = index.stop_tracking();
        let needs_room = !plan.has_made_room && self.edits_scene();
        self.then(needs_room.then(|| Self::of_layouts(&changes, graph, index)).flatten())
    }

    /// Has layouts follow changes in some boxes.
    pub(crate) fn of_layouts(changes: &[Bounds], graph: &mut Graph, index: &mut SceneIndex) -> Option<Self> {
        let plan = index.has_layouts().then(|| ops::follow(&index.targets(graph), changes))?;
        Transaction::default().commit(&plan, graph, index).if_any()
    }
}

impl Transaction {
    /// Takes roots in hand. Those that are `new` were added for this, and go if it is cancelled.
    pub fn holding(roots: Vec<Id>, new: bool, graph: &mut Graph, index: &mut SceneIndex) -> Self {
        let mut transaction =
            Self { added: if new { roots.clone() } else { Vec::new() }, is_new: new, ..Self::default() };
        transaction.added.iter().for_each(|&root| index.refresh_node(graph, root));
        transaction.make_nodes_of(&roots, graph, index);
        let roots: Vec<Id> = roots.into_iter().map(|root| transaction.real(root)).collect();
        roots.iter().for_each(|&root| index.set_held(graph, root, true));
        let start = |&root: &Id| Some((root, Start::of(graph.try_get_node(root).ok()?)));
        let held: FxHashMap<Id, Start> = roots.iter().filter_map(start).collect();
        let roots: Vec<Id> = roots.into_iter().filter(|root| held.contains_key(root)).collect();
        Self { held, hold: Hold::take(graph, &roots), roots, ..transaction }
    }

    /// One that will be taken back, so that what it adds needs no names of its own.
    pub fn for_a_preview() -> Self {
        Self { names: Some(Names::default()), ..Self::default() }
    }

    /// Whether the roots in hand go if it is cancelled.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The roots in hand.
    pub fn roots(&self) -> &[Id] {
        &self.roots
    }

    /// Whether every root in hand is still in the graph.
    pub fn is_intact(&self, graph: &Graph) -> bool {
        self.roots.iter().all(|&root| graph.is_valid_handle(root))
    }

    /// Whether a copy has been refused for being over the limit.
    pub fn is_full(&self) -> bool {
        self.copied_nodes > MOST_COPIED_NODES
    }

    /// Writes those of some poses that are for roots in hand.
    pub fn show(&mut self, poses: &[Pose<Id>], graph: &mut Graph) {
        let mut poser = Poser::default();
        for pose in poses {
            let pose = if self.were_packed.is_empty() { *pose } else { self.real_pose(pose, graph) };
            self.held.get_mut(&pose.id).into_iter().for_each(|start| poser.write(graph, pose.id, &pose, start));
        }
    }

    /// Shows the roots in hand where they were taken up.
    pub fn put_back(&mut self, graph: &mut Graph) {
        for (&root, start) in self.held.iter_mut().filter(|(_, start)| start.moved) {
            start.moved = false;
            graph[root].set_local_transform(start.transform.clone());
            graph.update_hierarchical_data_for_descendants(root);
        }
    }

    /// The local transform that a pose would give its root.
    pub fn transform(&self, pose: &Pose<Id>, graph: &Graph) -> Option<Transform> {
        Some(Poser::default().transform(graph, pose.id, pose, &self.start(pose.id, graph)?)?.0)
    }

    /// Takes a step, and returns the props that it added. `None` if it cannot be taken.
    pub fn take(&mut self, step: &Step<Id>, graph: &mut Graph, index: &mut SceneIndex) -> Option<Vec<Id>> {
        self.make_nodes_of(&named_by(step).collect::<Vec<Id>>(), graph, index);
        let poses = step.placement().map_or(&[][..], |placement| &placement.poses);
        let poses = &poses.iter().map(|pose| self.real_pose(pose, graph)).collect::<Vec<Pose<Id>>>();
        let roots: Vec<Id> = poses.iter().map(|pose| pose.id).collect();
        match step {
            Step::Move(_) => {
                self.show(poses, graph);
                for (&root, pose) in roots.iter().zip(poses).filter(|(root, _)| !self.held.contains_key(root)) {
                    let start = Start::of(graph.try_get_node(root).ok()?);
                    put(root, pose, start, graph, index, &mut self.earlier);
                }
            }
            Step::Add { prefab, ids, profile, replaces, name, .. } => {
                let replaced = replaces.map(|old| self.real(old)).filter(|&old| graph.is_valid_handle(old));
                if let Some(old) = replaced {
                    self.so_far().note_family(graph, graph[old].parent());
                }
                let pivot = step.placement()?.pivot;
                let home = prefab.as_ref().zip(ids.first()).and_then(|(_, &id)| self.home(id, pivot, graph, index));
                let home = home.map(|home| self.shelf(home, graph));
                // A prefab's pose is worked out for a parent that is turned as the level is.
                let parent = home.filter(|&home| family::are_alike(graph, home, index.root())).unwrap_or(index.root());
                let made = match prefab {
                    Some(prefab) => {
                        vec![self.add_instance(prefab, name.as_ref().unwrap_or(prefab), parent, graph, index)?]
                    }
                    None => self.copy(&roots, graph)?,
                };
                for (((root, start), pose), &id) in made.iter().zip(poses).zip(ids) {
                    let profile = profile.or(&own_profile(&graph[*root]));
                    set_profile(&mut graph[*root], &profile);
                    put(*root, pose, start.clone(), graph, index, &mut Earlier::default());
                    let home = home.filter(|&home| home != parent);
                    match (replaced, home) {
                        (Some(old), _) => {
                            family::put_before(graph, *root, old);
                            mark::hand_over(graph, old, *root);
                        }
                        (None, Some(home)) => family::relink(graph, *root, home),
                        (None, None) => {}
                    }
                    if replaced.or(home).is_some() {
                        fit_new(graph, *root, DVec3::ONE);
                        index.refresh_node(graph, *root);
                    }
                    self.note_added(*root, graph);
                    self.made.insert(id, *root);
                }
                let parts = made.iter().flat_map(|(root, _)| subtree(graph, *root));
                return Some(parts.filter_map(|(part, _)| Some(index.entry(part)?.prop)).collect());
            }
            &Step::Remove(id) => {
                let root =
                    Some(self.real(id)).filter(|&root| graph.is_valid_handle(root) && root != graph.get_root())?;
                let parent = graph[root].parent();
                index.remove_node(graph, root);
                match self.added.iter().position(|added| *added == root) {
                    Some(place) => graph.remove_node(self.added.remove(place)),
                    None => self.so_far().park(graph, root),
                }
                if group::is_spent(parent, graph) {
                    self.take(&Step::Remove(parent), graph, index);
                }
            }
            Step::Amend(id, profile) => {
                let root = self.real(*id);
                self.so_far().edit_properties(graph, root, |node| set_profile(node, &profile.or(&own_profile(node))));
                index.refresh_node(graph, root);
            }
            _ => return None,
        }
        Some(Vec::new())
    }

    /// Takes a last plan's steps, and makes one undo step of it all, with that plan's name.
    pub fn commit(mut self, plan: &Plan<Id>, graph: &mut Graph, index: &mut SceneIndex) -> Change {
        self.group = plan.group.clone().map(|name| (name, Id::NONE));
        self.make_nodes_of(&plan.steps.iter().flat_map(named_by).collect::<Vec<Id>>(), graph, index);
        plan.layouts.iter().for_each(|record| self.open(record, graph, index));
        plan.steps.iter().for_each(|step| _ = self.take(step, graph, index));
        plan.layouts.iter().for_each(|record| self.store(record, graph, index));
        let is_moved = |(_, start): &(&Id, &Start)| start.moved;
        let has_changed = self.held.iter().any(|held| is_moved(&held)) || !self.added.is_empty();
        std::mem::take(&mut self.hold).release(graph, has_changed);
        for (&root, start) in self.held.iter().filter(is_moved) {
            let Ok(node) = graph.try_get_node(root) else { continue };
            let stretch = point(**node.local_transform().scale()) / point(**start.transform.scale());
            if self.is_new {
                fit_new(graph, root, stretch);
            } else {
                self.earlier.transforms.insert(root, start.transform.clone());
                fit(graph, root, stretch, &mut self.earlier);
            }
        }
        if let Some(friction) = plan.friction {
            for step in &plan.steps {
                match step {
                    Step::Add { ids, .. } => ids.iter().for_each(|&id| {
                        give_friction(graph, self.real(id), friction, &mut Earlier::default());
                    }),
                    _ => step
                        .subject()
                        .into_iter()
                        .for_each(|root| give_friction(graph, self.real(root), friction, &mut self.earlier)),
                }
            }
        }
        let mut change = self.so_far.unwrap_or_else(|| Change::new(""));
        change.name.clone_from(&plan.name);
        change.note_earlier(self.earlier);
        self.added.iter().for_each(|&node| change.note_added(node));
        self.roots.iter().for_each(|&root| index.set_held(graph, root, false));
        change
    }

    /// Puts everything back, bit for bit.
    pub fn cancel(mut self, graph: &mut Graph, index: &mut SceneIndex) {
        self.so_far.iter_mut().for_each(|removed| removed.undo(graph, &mut Vec::new()));
        let mut touched: Vec<Id> = self.so_far.iter().flat_map(Change::nodes).collect();
        for (node, mut other) in self.earlier.colliders {
            graph.try_get_node_mut(node).into_iter().for_each(|collider| bodies::swap_values(collider, &mut other));
        }
        let held = self.held.into_iter().map(|(root, start)| (root, start.transform));
        for (node, transform) in held.chain(self.earlier.transforms) {
            if graph.is_valid_handle(node) {
                graph[node].set_local_transform(transform);
                graph.update_hierarchical_data_for_descendants(node);
                touched.push(node);
            }
        }
        self.hold.release(graph, false);
        self.added.iter().for_each(|&node| index.remove_node(graph, node));
        graph.remove_nodes(&self.added);
        touched.into_iter().for_each(|node| index.set_held(graph, node, false));
    }

    /// The node that an id stands for.
    pub fn real(&self, id: Id) -> Id {
        self.made.get(&id).copied().unwrap_or(id)
    }

    fn start(&self, root: Id, graph: &Graph) -> Option<Start> {
        self.held.get(&root).cloned().or_else(|| graph.try_get_node(root).ok().map(Start::of))
    }

    pub(super) fn so_far(&mut self) -> &mut Change {
        self.so_far.get_or_insert_with(|| Change::new(""))
    }

    /// A new group takes what is in it along.
    pub(super) fn note_added(&mut self, node: Id, graph: &Graph) {
        self.added.extend((!self.groups.contains(&graph[node].parent())).then_some(node));
    }

    pub(super) fn add_group(&mut self, name: &str, at: DVec3, graph: &mut Graph, index: &SceneIndex) -> Id {
        let name = self.names.get_or_insert_with(|| Names::of(graph)).free(name);
        let group = group::add(&name, index.root(), at, graph);
        self.added.push(group);
        self.groups.insert(group);
        group
    }

    /// The layout or the group that a new instance goes beneath, if any.
    fn home(&mut self, id: Id, near: DVec3, graph: &mut Graph, index: &SceneIndex) -> Option<Id> {
        if let Some(&layout) = self.homes.get(&id) {
            return Some(layout);
        }
        let (name, mut group) = self.group.clone()?;
        if group.is_none() {
            group = self.add_group(&name, (near + 0.01).round(), graph, index);
            group::mark(&mut graph[group]);
            self.group = Some((name, group));
        }
        Some(group)
    }

    pub(super) fn add_instance(
        &mut self,
        prefab: &str,
        name: &str,
        parent: Id,
        graph: &mut Graph,
        index: &SceneIndex,
    ) -> Option<(Id, Start)> {
        let names = self.names.get_or_insert_with(|| Names::of(graph));
        let root = index.prefab_entry(prefab)?.instantiate(graph)?;
        let name = names.for_instance(name, graph, root);
        graph[root].set_name(name);
        graph.link_nodes(root, parent);
        fit_new(graph, root, DVec3::ONE);
        Some((root, Start::of(&graph[root])))
    }

    /// Copies of some roots, each with where its original started.
    fn copy(&mut self, roots: &[Id], graph: &mut Graph) -> Option<Vec<(Id, Start)>> {
        let starts: Vec<Start> = roots.iter().map(|&root| self.start(root, graph)).collect::<Option<_>>()?;
        self.copied_nodes += roots.iter().flat_map(|&root| subtree(graph, root)).count();
        if self.is_full() {
            return None;
        }
        // The copies must not inherit the hold.
        std::mem::take(&mut self.hold).release(graph, false);
        let copies = stamp::copy(graph, roots, self.names.get_or_insert_with(|| Names::of(graph)));
        self.hold = Hold::take(graph, &self.roots);
        Some(copies.into_iter().zip(starts).collect())
    }
}

pub(super) fn put(
    root: Id,
    pose: &Pose<Id>,
    mut start: Start,
    graph: &mut Graph,
    index: &mut SceneIndex,
    earlier: &mut Earlier,
) {
    let hold = Hold::take(graph, &[root]);
    Poser::default().write(graph, root, pose, &mut start);
    hold.release(graph, true);
    if start.moved {
        earlier.transforms.entry(root).or_insert(start.transform);
        fit(graph, root, pose.stretch * pose.scale, earlier);
    }
    index.refresh_node(graph, root);
}
