//! What a layout's member has on it: its place in the layout, and how it was laid.

use super::{property, set_property, specimen, text};
use crate::scene::Id;
use crate::scene::profile::own_profile;
use crate::scene::props::subtree;
use dragger_core::internal::digest;
use dragger_core::layouts::{Mark, Member};
use fyrox::core::algebra::Vector4;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

const PROPERTY: &str = "dragger.member";

/// Two turns whose quaternions are this near are one.
const SAME_TURN: f32 = 1e-5;

/// It is stored as eight numbers in hexadecimal.
#[derive(Clone, Copy)]
struct Stored {
    mark: Mark,
    /// Its palette entry locks it, which is no hand edit.
    came_locked: bool,
    /// A digest of the local position and scale that it was given.
    place: u64,
    /// The rotation itself, because Fyrox changes its last bits when a level is opened.
    rotation: Vector4<f32>,
}

impl Stored {
    fn of(node: &Base) -> Option<Self> {
        let mut numbers = property(node, PROPERTY)?.split(' ').map(|number| u64::from_str_radix(number, 16).ok());
        let mut next = || numbers.next().flatten();
        let (mark, came_locked, place) = (Mark { key: next()?, stamp: next()? }, next()? != 0, next()?);
        let rotation = [next()?, next()?, next()?, next()?].map(|bits| f32::from_bits(bits as u32)).into();
        Some(Self { mark, came_locked, place, rotation })
    }

    fn write(self, node: &mut Base) {
        let Self { mark: Mark { key, stamp }, came_locked, place, rotation } = self;
        let [x, y, z, w] = <[f32; 4]>::from(rotation).map(f32::to_bits);
        let text = format!("{key:x} {stamp:x} {} {place:x} {x:x} {y:x} {z:x} {w:x}", u8::from(came_locked));
        set_property(node, PROPERTY, Some(text));
    }
}

fn place_of(node: &Base) -> u64 {
    let numbers = node.local_transform().position().iter().chain(node.local_transform().scale().iter());
    // Adding zero makes a negative zero a plain one.
    digest(numbers.map(|number| i64::from((number + 0.0).to_bits())))
}

fn is_locked(node: &Node) -> bool {
    own_profile(node).locked == Some(true)
}

/// Says that a node is as it was laid.
pub fn write(node: &mut Node, mark: Mark) {
    let rotation = node.local_transform().rotation().coords;
    Stored { mark, came_locked: is_locked(node), place: place_of(node), rotation }.write(node);
}

pub fn is_on(node: &Base) -> bool {
    property(node, PROPERTY).is_some()
}

/// Makes a node a plain prop.
pub fn remove(node: &mut Node) {
    set_property(node, PROPERTY, None);
}

/// Gives a replacement the place of a member, as a hand edit.
pub fn hand_over(graph: &mut Graph, old: Id, new: Id) {
    if let Some(stored) = Stored::of(&graph[old]) {
        Stored { place: 0, ..stored }.write(&mut graph[new]);
    }
}

/// The members beneath a layout's node, at any depth, but not those of another layout.
pub fn members(graph: &Graph, layout: Id) -> Vec<Member<Id>> {
    let (mut members, mut parents) = (Vec::new(), vec![layout]);
    while let Some(parent) = parents.pop() {
        for &id in graph.try_get_node(parent).map_or(&[][..], |parent| parent.children()) {
            match member(graph, id) {
                Some(member) => members.push(member),
                None => parents.extend(
                    graph
                        .try_get_node(id)
                        .is_ok_and(|node| text::of(node).is_none() && !specimen::is_a_holder(node))
                        .then_some(id),
                ),
            }
        }
    }
    members
}

pub fn member(graph: &Graph, id: Id) -> Option<Member<Id>> {
    let node = graph.try_get_node(id).ok()?;
    let stored = Stored::of(node)?;
    let mut member = Member::new(id, stored.mark);
    let turn = node.local_transform().rotation().coords - stored.rotation;
    member.is_edited = stored.place != place_of(node) || turn.amax() > SAME_TURN;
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
