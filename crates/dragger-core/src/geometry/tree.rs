//! A bounding volume tree over one mesh's triangles.
//!
//! parry's tree does not expose its nodes. Resting needs to descend two trees at once, best pair
//! first, and judging a dense surface needs a summary of each node, so meshes use this one.

use super::Bounds;
use glam::{DVec3, Mat3A, Vec3, Vec3A, Vec3Swizzles};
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

    /// No corner beneath it is lower than this along a direction. On a curve, its slab says far more than its box.
    #[inline]
    pub fn floor(&self, direction: DVec3) -> f64 {
        let (bounds, area) = (self.bounds(), self.area.as_dvec3());
        let (middle, half_size) = (bounds.centre().dot(direction), 0.5 * bounds.size());
        let by_box = -direction.abs().dot(half_size);
        // The slab bounds the share of the direction that is its own, and the box bounds the rest.
        let share = direction.dot(area) / area.length_squared();
        let by_slab = share * f64::from(self.slab_middle)
            - share.abs() * f64::from(self.slab_half)
            - (direction - area * share).abs().dot(half_size);
        middle + if by_slab > by_box { by_slab } else { by_box }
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
        let mut builder = Builder { vertices, triangles, items: Vec::new(), tree };
        builder.items = (0..triangles.len() as u32).map(|index| builder.item(index)).collect();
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

    /// The triangle of least cost below `limit`. `floor` is a lower bound on a node's triangles.
    pub fn least(
        &self,
        limit: f64,
        floor: impl Fn(&Node) -> f64,
        mut cost: impl FnMut(u32) -> f64,
    ) -> Option<(u32, f64)> {
        let mut best = (None, limit);
        self.descend(self.root(), floor(self.root()), &mut best, &floor, &mut cost);
        best.0.map(|index| (index, best.1))
    }

    fn descend(
        &self,
        node: &Node,
        node_floor: f64,
        best: &mut (Option<u32>, f64),
        floor: &impl Fn(&Node) -> f64,
        cost: &mut impl FnMut(u32) -> f64,
    ) {
        if node_floor >= best.1 {
            return;
        }
        match self.contents(node) {
            Contents::Children([a, b]) => {
                let (a, b) = ((a, floor(a)), (b, floor(b)));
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
    items: Vec<Item>,
    tree: Tree,
}

/// A triangle that is being sorted.
#[derive(Clone, Copy)]
struct Item {
    twice_its_centre: Vec3,
    index: u32,
}

/// The box round some triangles, and their number.
#[derive(Clone, Copy)]
struct Bin {
    min: Vec3A,
    max: Vec3A,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN, count: 0 };

    fn of([a, b, c]: [Vec3A; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c), count: 1 }
    }

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), count: self.count + other.count }
    }

    fn cost(self) -> f32 {
        let size = self.max - self.min;
        size.dot(size.yzx()) * self.count as f32
    }
}

impl Builder<'_> {
    fn finish(mut self) -> Tree {
        self.tree.nodes.push(Node::default());
        self.tree.nodes[0] = self.node(0..self.triangles.len());
        self.tree.nodes.shrink_to_fit();
        self.tree
    }

    #[inline(always)]
    fn corners(&self, index: u32) -> [Vec3A; 3] {
        let [a, b, c] = self.triangles[index as usize];
        [self.vertices[a as usize].into(), self.vertices[b as usize].into(), self.vertices[c as usize].into()]
    }

    fn item(&self, index: u32) -> Item {
        let Bin { min, max, .. } = Bin::of(self.corners(index));
        Item { twice_its_centre: (min + max).into(), index }
    }

    fn node(&mut self, range: Range<usize>) -> Node {
        let node = if range.len() <= LEAF_SIZE { self.leaf(range.clone()) } else { self.branch(range.clone()) };
        let node = Node { count: range.len() as u32, slab_middle: 0.0, slab_half: f32::INFINITY, ..node };
        if range.len() <= LARGEST_SLAB { self.with_slab(node, range) } else { node }
    }

    fn with_slab(&self, node: Node, range: Range<usize>) -> Node {
        let ([min, max], area) = (node.corners(), Vec3A::from(node.area));
        let (mut lowest, mut highest) = (Vec3A::MAX, Vec3A::MIN);
        for &index in &self.tree.order[range] {
            let [a, b, c] = self.corners(index);
            let heights = Mat3A::from_cols(a - min, b - min, c - min).transpose() * area;
            (lowest, highest) = (lowest.min(heights), highest.max(heights));
        }
        let (lowest, highest) = (lowest.min_element(), highest.max_element());
        let rounding = 4.0 * f32::EPSILON * (max - min).dot(area.abs());
        let slab_middle = 0.5 * (lowest + highest - (max - min).dot(area));
        Node { slab_middle, slab_half: 0.5 * (highest - lowest) + rounding, ..node }
    }

    fn leaf(&mut self, range: Range<usize>) -> Node {
        let (mut all, mut area) = (Bin::EMPTY, Vec3A::ZERO);
        for place in range.clone() {
            self.tree.order[place] = self.items[place].index;
            let [a, b, c] = self.corners(self.tree.order[place]);
            all = all.with(Bin::of([a, b, c]));
            area += (b - a).cross(c - a) * 0.5;
        }
        Node {
            min: all.min.into(),
            max: all.max.into(),
            area: area.into(),
            first: range.start as u32,
            ..Node::default()
        }
    }

    /// The box round twice the centres of some triangles.
    fn spread(&self, range: Range<usize>) -> Bin {
        self.items[range].iter().fold(Bin::EMPTY, |all, item| all.with(Bin::of([item.twice_its_centre.into(); 3])))
    }

    /// Splits some triangles where the two boxes have the least area for their counts, and returns the first count.
    /// Game art has long triangles beside short ones, which halving leaves in boxes that overlap.
    fn split_tightly(&mut self, range: Range<usize>) -> Option<usize> {
        let spread = self.spread(range.clone());
        let scale = BINS as f32 / (spread.max - spread.min).max(Vec3A::splat(1e-20));
        let bin_on_each_axis = |item: &Item| {
            ((Vec3A::from(item.twice_its_centre) - spread.min) * scale).min(Vec3A::splat(BINS as f32 - 1.0)).as_ivec3()
        };
        let mut bins = [[Bin::EMPTY; BINS]; 3];
        for item in &self.items[range.clone()] {
            let own = Bin::of(self.corners(item.index));
            for (bins, place) in bins.iter_mut().zip(bin_on_each_axis(item).to_array()) {
                bins[place as usize] = bins[place as usize].with(own);
            }
        }
        let (mut least_cost, mut split) = (f32::INFINITY, None);
        for (axis, bins) in bins.iter().enumerate() {
            let (mut left, mut from_here_on) = (Bin::EMPTY, *bins);
            (1..BINS - 1).rev().for_each(|at| from_here_on[at] = bins[at].with(from_here_on[at + 1]));
            for at in (1..BINS).filter(|at| bins[at - 1].count > 0) {
                left = left.with(bins[at - 1]);
                // A lopsided tree could be too deep for the stack.
                let is_balanced = left.count.min(from_here_on[at].count) * 16 >= range.len();
                let cost = left.cost() + from_here_on[at].cost();
                if is_balanced && cost < least_cost {
                    (least_cost, split) = (cost, Some((axis, at as i32)));
                }
            }
        }
        let ((axis, at), items, mut count) = (split?, &mut self.items[range], 0);
        for place in 0..items.len() {
            if bin_on_each_axis(&items[place])[axis] < at {
                items.swap(place, count);
                count += 1;
            }
        }
        Some(count)
    }

    fn halve(&mut self, range: Range<usize>) -> usize {
        let (spread, half) = (self.spread(range.clone()), (range.len() / 2).next_multiple_of(LEAF_SIZE));
        let axis = (spread.max - spread.min).max_position();
        self.items[range]
            .select_nth_unstable_by(half, |a, b| a.twice_its_centre[axis].total_cmp(&b.twice_its_centre[axis]));
        half
    }

    fn branch(&mut self, range: Range<usize>) -> Node {
        let tight = (self.triangles.len() <= LARGEST_TIGHT).then(|| self.split_tightly(range.clone())).flatten();
        let middle = range.start + tight.unwrap_or_else(|| self.halve(range.clone()));
        let first = self.tree.nodes.len();
        self.tree.nodes.extend([Node::default(); 2]);
        let (a, b) = (self.node(range.start..middle), self.node(middle..range.end));
        self.tree.nodes[first..first + 2].copy_from_slice(&[a, b]);
        Node { min: a.min.min(b.min), max: a.max.max(b.max), area: a.area + b.area, first: first as u32, ..a }
    }
}
