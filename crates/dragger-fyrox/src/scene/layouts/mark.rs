//! What a layout's member has on it: its place in the layout, and how it was laid.

use super::{property, set_property};
use crate::scene::Id;
use crate::scene::profile::own_profile;
use crate::scene::props::subtree;
use dragger_core::internal::digest;
use dragger_core::layouts::{Mark, Member};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

const PROPERTY: &str = "dragger.member";

/// It is stored as four numbers in hexadecimal.
#[derive(Clone, Copy)]
struct Stored {
    mark: Mark,
    /// A digest of the local transform that it was given.
    pose: u64,
    /// Its model or its palette entry locks it, which is no hand edit.
    came_locked: bool,
}

impl Stored {
    fn of(node: &Base) -> Option<Self> {
        let mut numbers = property(node, PROPERTY)?.split(' ').map(|number| u64::from_str_radix(number, 16).ok());
        let mut next = || numbers.next().flatten();
        Some(Self { mark: Mark { key: next()?, stamp: next()? }, pose: next()?, came_locked: next()? != 0 })
    }

    fn write(self, node: &mut Base) {
        let Self { mark: Mark { key, stamp }, pose, came_locked } = self;
        set_property(node, PROPERTY, Some(format!("{key:x} {stamp:x} {pose:x} {}", u8::from(came_locked))));
    }
}

fn pose_of(node: &Base) -> u64 {
    let transform = node.local_transform();
    let numbers = transform.position().iter().chain(&transform.rotation().coords).chain(transform.scale().iter());
    // Adding zero makes a negative zero a plain one.
    digest(numbers.map(|number| i64::from((number + 0.0).to_bits())))
}

fn is_locked(node: &Node) -> bool {
    own_profile(node).locked == Some(true)
}

/// Says that a node is as it was laid.
pub fn write(node: &mut Node, mark: Mark) {
    Stored { mark, pose: pose_of(node), came_locked: is_locked(node) }.write(node);
}

/// Makes a node a plain prop.
pub fn remove(node: &mut Node) {
    set_property(node, PROPERTY, None);
}

/// Gives a replacement the place of a member, as a hand edit.
pub fn hand_over(graph: &mut Graph, old: Id, new: Id) {
    if let Some(stored) = Stored::of(&graph[old]) {
        Stored { pose: 0, ..stored }.write(&mut graph[new]);
    }
}

/// The members beneath a layout's node, at any depth, but not those of another layout.
pub fn members(graph: &Graph, layout: Id) -> Vec<Member<Id>> {
    let (mut members, mut parents) = (Vec::new(), vec![layout]);
    while let Some(parent) = parents.pop() {
        for &id in graph.try_get_node(parent).map_or(&[][..], |parent| parent.children()) {
            match member(graph, id) {
                Some(member) => members.push(member),
                None => parents
                    .extend(graph.try_get_node(id).is_ok_and(|node| super::text::of(node).is_none()).then_some(id)),
            }
        }
    }
    members
}

pub fn member(graph: &Graph, id: Id) -> Option<Member<Id>> {
    let node = graph.try_get_node(id).ok()?;
    let stored = Stored::of(node)?;
    let mut member = Member::new(id, stored.mark);
    member.is_edited = stored.pose != pose_of(node);
    member.is_locked = !(node.visibility() && node.is_enabled()) || (!stored.came_locked && is_locked(node));
    member.has_additions =
        has_a_new_script(node) || node.children().iter().any(|&child| has_additions(graph, child, node));
    Some(member)
}

fn has_additions(graph: &Graph, part: Id, member: &Node) -> bool {
    let is_added = |node: &Node| {
        !node.has_inheritance_parent() || (node.is_resource_instance_root() && node.resource() != member.resource())
    };
    subtree(graph, part).any(|(_, node)| is_added(node) || has_a_new_script(node))
}

fn has_a_new_script(part: &Node) -> bool {
    let inherited = || {
        let model = part.resource()?;
        let data = model.data_ref();
        let original = data.as_loaded_ref()?.get_scene().graph.try_get_node(part.original_handle_in_resource()).ok()?;
        Some(original.scripts().count())
    };
    part.scripts().next().is_some() && part.scripts().count() > inherited().unwrap_or(0)
}
