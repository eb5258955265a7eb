//! A bounding volume tree over one mesh's triangles.
//!
//! parry's tree does not expose its nodes. Resting needs to descend two trees at once, best pair
//! first, and judging a dense surface needs a summary of each node, so meshes use this one.

use super::Bounds;
use glam::{DVec3, Vec3, Vec3A, Vec3Swizzles};
use std::ops::Range;

const LEAF_SIZE: usize = 4;

/// A node of more triangles than this gains too little from a slab to pay for measuring it.
const LARGEST_SLAB: usize = 16_384;

/// A larger mesh is finely cut all over, so halving serves, and is quicker.
const LARGEST_TIGHT: usize = 8192;
const BINS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    min: Vec3,
    max: Vec3,
    /// The sum of the area vectors of the triangles beneath.
    pub area: Vec3,
    /// Each corner's dot product with `area`, from the box's centre, is within `slab_half` of this.
    pub slab_middle: f32,
    pub slab_half: f32,
    /// A leaf's first entry in `Tree::order`, or the first of two adjacent children.
    first: u32,
    /// The number of triangles beneath.
    pub count: u32,
}

impl Node {
    #[inline]
    pub fn corners(&self) -> [Vec3A; 2] {
        [self.min.into(), self.max.into()]
    }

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

    /// A tree whose nodes hold triangles that are near each other.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let nodes = Vec::with_capacity(2 * triangles.len().div_ceil(LEAF_SIZE));
        let tree = Tree { nodes, order: vec![0; triangles.len()] };
        let mut builder = Builder { vertices, triangles, centres: Vec::new(), tree };
        builder.centres = (0..triangles.len() as u32).map(|index| (builder.twice_centre(index), index)).collect();
        builder.finish()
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

struct Builder<'a> {
    vertices: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    /// Each triangle's place and index.
    centres: Vec<(Vec3, u32)>,
    tree: Tree,
}

impl Builder<'_> {
    fn finish(mut self) -> Tree {
        self.tree.nodes.push(Node::default());
        self.tree.nodes[0] = self.node(0..self.triangles.len());
        self.tree.nodes.shrink_to_fit();
        self.tree
    }

    fn corners(&self, index: u32) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[index as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    fn twice_centre(&self, index: u32) -> Vec3 {
        let [a, b, c] = self.corners(index);
        a.min(b).min(c) + a.max(b).max(c)
    }

    fn node(&mut self, range: Range<usize>) -> Node {
        let mut node = if range.len() <= LEAF_SIZE { self.leaf(range.clone()) } else { self.branch(range.clone()) };
        node.count = range.len() as u32;
        (node.slab_middle, node.slab_half) = (0.0, f32::INFINITY);
        if range.len() <= LARGEST_SLAB {
            let (centre, area) = (node.bounds().centre(), node.area.as_dvec3());
            let corners = self.tree.order[range].iter().flat_map(|&index| self.corners(index));
            let heights = Bounds::of(corners.map(|corner| DVec3::splat((corner.as_dvec3() - centre).dot(area))));
            node.slab_middle = heights.centre().x as f32;
            let half = heights.size().x * 0.5 + (heights.centre().x - f64::from(node.slab_middle)).abs();
            node.slab_half = (half * (1.0 + 1e-6)) as f32;
        }
        node
    }

    fn leaf(&mut self, range: Range<usize>) -> Node {
        let mut leaf = Node { min: Vec3::MAX, max: Vec3::MIN, first: range.start as u32, ..Node::default() };
        for place in range {
            self.tree.order[place] = self.centres[place].1;
            let [a, b, c] = self.corners(self.tree.order[place]);
            leaf.min = leaf.min.min(a).min(b).min(c);
            leaf.max = leaf.max.max(a).max(b).max(c);
            leaf.area += (b - a).cross(c - a) * 0.5;
        }
        leaf
    }

    /// Splits some triangles where the two boxes have the least area for their counts, and returns the first count.
    /// Game art has long triangles beside short ones, which halving leaves in boxes that overlap.
    fn split_tightly(&mut self, range: Range<usize>) -> Option<usize> {
        type Bin = (Vec3, Vec3, usize);
        const EMPTY: Bin = (Vec3::MAX, Vec3::MIN, 0);
        let merge = |a: Bin, b: &Bin| (a.0.min(b.0), a.1.max(b.1), a.2 + b.2);
        let centres = self.centres.get(range.clone())?;
        let (low, high, _) = centres.iter().fold(EMPTY, |all, &(centre, _)| merge(all, &(centre, centre, 0)));
        let bin = |centre: Vec3, axis: usize| {
            (((centre - low) / (high - low))[axis] * BINS as f32).min(BINS as f32 - 1.0) as usize
        };
        let mut bins = [[EMPTY; BINS]; 3];
        for &(centre, index) in centres {
            let [a, b, c] = self.corners(index);
            for (axis, bins) in bins.iter_mut().enumerate() {
                bins[bin(centre, axis)] = merge(bins[bin(centre, axis)], &(a.min(b).min(c), a.max(b).max(c), 1));
            }
        }
        let cost = |(min, max, count): Bin| (max - min).dot((max - min).yzx()) * count as f32;
        let split = |(axis, at): (usize, usize)| {
            let [left, right] = [&bins[axis][..at], &bins[axis][at..]].map(|bins| bins.iter().fold(EMPTY, merge));
            // A lopsided tree could be too deep for the stack.
            (left.2.min(right.2) * 16 >= range.len()).then(|| (cost(left) + cost(right), axis, at, left.2))
        };
        let splits = (0..3).flat_map(|axis| (1..BINS).map(move |at| (axis, at))).filter_map(split);
        let (_, axis, at, count) = splits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.centres[range].sort_by_key(|&(centre, _)| bin(centre, axis) >= at);
        Some(count)
    }

    fn branch(&mut self, range: Range<usize>) -> Node {
        let tight = (self.triangles.len() <= LARGEST_TIGHT).then(|| self.split_tightly(range.clone())).flatten();
        let half = tight.unwrap_or((range.len() / 2).next_multiple_of(LEAF_SIZE));
        if tight.is_none() {
            let centres = &mut self.centres[range.clone()];
            let (low, high) = centres
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(low, high), (centre, _)| (low.min(*centre), high.max(*centre)));
            let axis = (high - low).max_position();
            centres.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        }
        let first = self.tree.nodes.len();
        self.tree.nodes.extend([Node::default(); 2]);
        let (a, b) = (self.node(range.start..range.start + half), self.node(range.start + half..range.end));
        self.tree.nodes[first..first + 2].copy_from_slice(&[a, b]);
        Node { min: a.min.min(b.min), max: a.max.max(b.max), area: a.area + b.area, first: first as u32, ..a }
    }
}
