//! The nodes that a scenario can see, and how it names them.

use crate::error::Error;
use dragger_fyrox::internal::is_a_kit_socket;
use dragger_fyrox::internal::{affine, lineage, subtree, suggestion};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DMat3, DQuat, DVec3};
use std::collections::HashMap;

/// The tag on what a declared node builds inside itself. Copies keep it; a saved scene does not.
pub const INNER: &str = "dragger-test: inner";

/// Finds a node without a pass over the scene, unless its name is shared. A shared name maps to `None`.
#[derive(Default)]
pub struct UniqueNames(HashMap<String, Option<Handle<Node>>>);

impl UniqueNames {
    pub fn note(&mut self, name: &str, node: Handle<Node>) {
        self.0.entry(name.to_owned()).and_modify(|shared| *shared = None).or_insert(Some(node));
    }

    pub fn find(&self, reference: &str, nodes: Nodes) -> Result<Handle<Node>, Error> {
        self.0.get(reference).copied().flatten().map_or_else(|| nodes.find(reference), Ok)
    }
}

/// A scene, and the node that its contents are beneath.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "internal")]
pub struct Nodes<'a> {
    pub graph: &'a Graph,
    pub root: Handle<Node>,
}

#[allow(missing_docs, reason = "internal")]
impl<'a> Nodes<'a> {
    /// Depth first, without the root and without inner nodes.
    pub fn listed(&self) -> Vec<Handle<Node>> {
        let (mut listed, mut stack) = (Vec::new(), vec![self.root]);
        while let Some(handle) = stack.pop() {
            listed.extend((handle != self.root).then_some(handle));
            let is_listed =
                |child: &&Handle<Node>| self.graph[**child].tag() != INNER && !is_a_kit_socket(&self.graph[**child]);
            stack.extend(self.graph[handle].children().iter().rev().filter(is_listed));
        }
        listed
    }

    pub fn name(&self, node: Handle<Node>) -> &'a str {
        fyrox::graph::SceneGraph::try_get_node(self.graph, node).map_or("", |node| node.name())
    }

    pub fn parent_name(&self, node: Handle<Node>) -> Option<&'a str> {
        Some(self.graph[node].parent()).filter(|&parent| parent != self.root).map(|parent| self.name(parent))
    }

    /// Whether any listed node has the name in `Name` or `Name#3`.
    pub fn has(&self, reference: &str) -> bool {
        let stem = reference.rsplit_once('#').map_or(reference, |(name, _)| name);
        self.listed().into_iter().any(|node| [reference, stem].contains(&self.name(node)))
    }

    /// The node that `Name` or `Name#3` means. An inner node is found only if no listed one is.
    pub fn find(&self, reference: &str) -> Result<Handle<Node>, Error> {
        let listed = self.listed();
        let named = |name: &str| {
            let found: Vec<Handle<Node>> = listed.iter().copied().filter(|&node| self.name(node) == name).collect();
            let inner = || {
                subtree(self.graph, self.root)
                    .skip(1)
                    .filter(|(_, node)| node.name() == name)
                    .map(|(handle, _)| handle)
                    .collect()
            };
            if found.is_empty() { inner() } else { found }
        };
        let numbered =
            reference.rsplit_once('#').and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?)));
        match (&named(reference)[..], numbered) {
            (&[only], _) => Ok(only),
            (&[], Some((name, number))) if !named(name).is_empty() => {
                let found = named(name);
                found.get(number.wrapping_sub(1)).copied().ok_or_else(|| {
                    Error::unusable(format!(
                        "There is no node \"{reference}\". The numbers for \"{name}\" go from 1 to {}.",
                        found.len()
                    ))
                })
            }
            (&[], _) => {
                let remedy = suggestion(
                    numbered.map_or(reference, |(name, _)| name),
                    listed.iter().map(|&node| self.name(node)),
                );
                let remedy = remedy.unwrap_or_else(|| "A Snapshot step lists the nodes, with --json.".to_owned());
                Err(Error::unusable(format!("There is no node called \"{reference}\". {remedy}")))
            }
            (several, _) => {
                const SHOWN: usize = 12;
                let describe = |(index, &node): (usize, &Handle<Node>)| {
                    let at = self.graph[node].global_position();
                    format!("\"{reference}#{}\" at ({}, {}, {})", index + 1, at.x, at.y, at.z)
                };
                let list: Vec<String> = several.iter().enumerate().take(SHOWN).map(describe).collect();
                let more = if several.len() > SHOWN { ", and so on" } else { "" };
                Err(Error::unusable(format!(
                    "{} nodes are called \"{reference}\". Say which: {}{more}.",
                    several.len(),
                    list.join(", ")
                )))
            }
        }
    }

    /// [`find`](Self::find) for many, in one pass over the scene where their names are unique.
    pub fn find_all(&self, references: &[String]) -> Result<Vec<Handle<Node>>, Error> {
        let mut names = UniqueNames::default();
        if !references.is_empty() {
            self.listed().into_iter().for_each(|node| names.note(self.name(node), node));
        }
        references.iter().map(|reference| names.find(reference, *self)).collect()
    }

    /// The text that [`find`](Self::find) takes to this node.
    pub fn reference(&self, node: Handle<Node>) -> String {
        let name = self.name(node);
        let namesakes: Vec<Handle<Node>> =
            self.listed().into_iter().filter(|&other| self.name(other) == name).collect();
        match namesakes.iter().position(|&other| other == node) {
            Some(index) if namesakes.len() > 1 => format!("{name}#{}", index + 1),
            _ => name.to_owned(),
        }
    }

    /// The same for every listed node, in one pass.
    pub fn references(&self) -> Vec<(Handle<Node>, String)> {
        let (listed, mut counts) = (self.listed(), HashMap::<&str, (usize, usize)>::new());
        listed.iter().for_each(|&node| counts.entry(self.name(node)).or_default().1 += 1);
        let refer = |node: Handle<Node>| {
            let name = self.name(node);
            let (seen, all) = counts.entry(name).or_default();
            *seen += 1;
            (node, if *all > 1 { format!("{name}#{seen}") } else { name.to_owned() })
        };
        listed.into_iter().map(refer).collect()
    }

    /// The node's rotation in the world. The mirroring that scales ask for is no part of it.
    pub fn rotation(&self, node: Handle<Node>) -> DQuat {
        let linear = affine(&self.graph[node].global_transform()).matrix3;
        let scales = lineage(self.graph, Handle::NONE, node)
            .map(|(_, node)| dragger_fyrox::internal::point(**node.local_transform().scale()));
        let signs = scales.map(DVec3::signum).product::<DVec3>();
        let [x, y, z] = [0, 1, 2].map(|axis| linear.col(axis).normalize_or_zero() * signs[axis]);
        let y = y.try_normalize().unwrap_or(z.cross(x)).normalize_or(DVec3::Y);
        let x =
            x.try_normalize().unwrap_or(y.cross(z)).reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
        DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
    }
}
