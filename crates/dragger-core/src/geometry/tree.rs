//! A bounding volume tree over one mesh's triangles.
//!
//! parry's tree does not expose its nodes. Resting needs to descend two trees at once, best pair
//! first, and judging a dense surface needs a summary of each node, so meshes use this one.

use super::Bounds;
use glam::Vec3;

const LEAF_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    min: Vec3,
    max: Vec3,
    /// The sum of the area vectors of the triangles beneath.
    pub area: Vec3,
    /// A leaf's first entry in `Tree::order`, or the first of two adjacent children.
    first: u32,
    /// The number of triangles beneath.
    pub count: u32,
}

impl Node {
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }
}

pub enum Contents<'a> {
    Children([&'a Node; 2]),
    Triangles(&'a [u32]),
}

#[derive(Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

impl Tree {
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.order.capacity() * size_of::<u32>()
    }

    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let corners = |index: u32| triangles[index as usize].map(|vertex| vertices[vertex as usize]);
        let mut centres: Vec<(Vec3, u32)> = (0..triangles.len() as u32)
            .map(|index| {
                let [a, b, c] = corners(index);
                (a.min(b).min(c) + a.max(b).max(c), index)
            })
            .collect();
        let mut nodes = Vec::with_capacity(2 * triangles.len().div_ceil(LEAF_SIZE));
        nodes.push(Node::default());
        nodes[0] = split(&mut nodes, &mut centres, 0, &corners);
        Self { nodes, order: centres.iter().map(|&(_, index)| index).collect() }
    }

    #[inline]
    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    #[inline]
    pub fn contents(&self, node: &Node) -> Contents<'_> {
        let (first, count) = (node.first as usize, node.count as usize);
        if count <= LEAF_SIZE {
            Contents::Triangles(&self.order[first..first + count])
        } else {
            Contents::Children([&self.nodes[first], &self.nodes[first + 1]])
        }
    }

    /// Visits the triangles of the nodes that `enter` accepts.
    pub fn visit(&self, node: &Node, enter: &mut impl FnMut(&Node) -> bool, visit: &mut impl FnMut(u32)) {
        if enter(node) {
            match self.contents(node) {
                Contents::Children(children) => children.iter().for_each(|child| self.visit(child, enter, visit)),
                Contents::Triangles(triangles) => triangles.iter().for_each(|&index| visit(index)),
            }
        }
    }

    /// The triangle of least cost below `limit`. `floor` is a lower bound on a box's triangles.
    pub fn least(
        &self,
        limit: f64,
        floor: impl Fn(&Bounds) -> f64,
        mut cost: impl FnMut(u32) -> f64,
    ) -> Option<(u32, f64)> {
        let mut best = (None, limit);
        self.descend(self.root(), floor(&self.root().bounds()), &mut best, &floor, &mut cost);
        best.0.map(|index| (index, best.1))
    }

    fn descend(
        &self,
        node: &Node,
        node_floor: f64,
        best: &mut (Option<u32>, f64),
        floor: &impl Fn(&Bounds) -> f64,
        cost: &mut impl FnMut(u32) -> f64,
    ) {
        if node_floor >= best.1 {
            return;
        }
        match self.contents(node) {
            Contents::Children([a, b]) => {
                let (a, b) = ((a, floor(&a.bounds())), (b, floor(&b.bounds())));
                for (child, child_floor) in if b.1 < a.1 { [b, a] } else { [a, b] } {
                    self.descend(child, child_floor, best, floor, cost);
                }
            }
            Contents::Triangles(triangles) => {
                for &index in triangles {
                    let cost = cost(index);
                    if cost < best.1 {
                        *best = (Some(index), cost);
                    }
                }
            }
        }
    }
}

fn split(
    nodes: &mut Vec<Node>,
    centres: &mut [(Vec3, u32)],
    offset: usize,
    corners: &impl Fn(u32) -> [Vec3; 3],
) -> Node {
    let count = centres.len() as u32;
    if centres.len() <= LEAF_SIZE {
        let mut leaf = Node { min: Vec3::MAX, max: Vec3::MIN, area: Vec3::ZERO, first: offset as u32, count };
        for &(_, index) in centres.iter() {
            let [a, b, c] = corners(index);
            leaf.min = leaf.min.min(a).min(b).min(c);
            leaf.max = leaf.max.max(a).max(b).max(c);
            leaf.area += (b - a).cross(c - a) * 0.5;
        }
        return leaf;
    }
    let (low, high) =
        centres.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), (centre, _)| (low.min(*centre), high.max(*centre)));
    let axis = (high - low).max_position();
    let half = (centres.len() / 2).next_multiple_of(LEAF_SIZE);
    centres.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));

    let first = nodes.len();
    nodes.extend([Node::default(); 2]);
    let (left, right) = centres.split_at_mut(half);
    let (a, b) = (split(nodes, left, offset, corners), split(nodes, right, offset + half, corners));
    nodes[first..first + 2].copy_from_slice(&[a, b]);
    Node { min: a.min.min(b.min), max: a.max.max(b.max), area: a.area + b.area, first: first as u32, count }
}
