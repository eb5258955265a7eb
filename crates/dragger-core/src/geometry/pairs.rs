//! Descends two meshes' trees together, most promising pair first.

use super::slab::{Hull, Slab};
use super::tree::{Contents, Node, Tree};
use super::triangle::Triangle;
use super::{Bounds, Effort, Placed, triangle};
use glam::DMat3;

/// A search over pairs of triangles, one from a fixed mesh and one from the prop.
pub trait Search {
    type Hull: Hull;

    /// An upper bound on what the contents of two boxes can score.
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64;
    /// The score that a pair must beat to be worth a look.
    fn threshold(&self) -> f64;
    /// The bounds of the part of a fixed triangle that matters, if any does.
    fn admit(&mut self, _fixed: &Triangle, whole: &Bounds) -> Option<Bounds> {
        Some(*whole)
    }
    /// Pieces that are this far apart may still score.
    fn reach(&self) -> f64 {
        0.0
    }
    /// Looks at one pair. `index` is the prop triangle's place in its mesh.
    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, index: u32);
}

pub fn search<S: Search>(fixed: &Placed, prop: &Placed, search: &mut S, effort: &Effort) {
    if search.promise(&fixed.bounds(), &prop.bounds()) > search.threshold() {
        let (fixed, prop) = (Operand::new(fixed, true, search.reach()), Operand::new(prop, false, search.reach()));
        let (a, b) = (fixed.root::<S>(), prop.root::<S>());
        let mut descent = Descent { fixed, prop, search, spent: 4, allowed: effort.left() };
        descent.pieces(&a, &b);
        effort.spend(descent.spent as usize);
    }
}

/// A node or a triangle, in the search's space.
struct Piece<'a, S: Search> {
    bounds: Bounds,
    hull: S::Hull,
    inside: Inside<'a>,
}

enum Inside<'a> {
    Node(&'a Node),
    Triangle(&'a Triangle, u32),
}

/// One of the two meshes.
struct Operand<'a> {
    placed: &'a Placed<'a>,
    tree: &'a Tree,
    /// Carries a box's half size out of the mesh's space.
    spread: DMat3,
    cofactors: DMat3,
    determinant: f64,
    is_fixed: bool,
    reach: f64,
}

impl<'a> Operand<'a> {
    fn new(placed: &'a Placed<'a>, is_fixed: bool, reach: f64) -> Self {
        let cofactors = placed.cofactors();
        let determinant = cofactors.x_axis.dot(placed.transform.matrix3.x_axis);
        Self {
            placed,
            tree: placed.mesh.tree(),
            spread: placed.transform.matrix3.abs(),
            cofactors,
            determinant,
            is_fixed,
            reach,
        }
    }

    fn root<S: Search>(&self) -> Piece<'a, S> {
        self.node(self.tree.root(), self.bounds(self.tree.root()))
    }

    #[inline(always)]
    fn bounds(&self, node: &Node) -> Bounds {
        let own = node.bounds();
        Bounds::around(self.placed.transform.transform_point3(own.centre()), self.spread * (own.size() * 0.5))
    }

    #[inline(always)]
    fn node<S: Search>(&self, node: &'a Node, bounds: Bounds) -> Piece<'a, S> {
        let slab = Slab {
            normal: self.cofactors * node.area.as_dvec3(),
            origin: bounds.centre(),
            middle: f64::from(node.slab_middle) * self.determinant,
            half: f64::from(node.slab_half) * self.determinant.abs(),
        };
        Piece { bounds, hull: Hull::new(slab, &bounds, self.is_fixed, self.reach), inside: Inside::Node(node) }
    }

    #[inline(always)]
    fn triangle<'b, S: Search>(&self, corners: &'b Triangle, index: u32, bounds: Bounds) -> Piece<'b, S> {
        let hull = Hull::new(Slab::of(corners), &bounds, self.is_fixed, self.reach);
        Piece { bounds, hull, inside: Inside::Triangle(corners, index) }
    }
}

struct Descent<'a, S> {
    fixed: Operand<'a>,
    prop: Operand<'a>,
    search: &'a mut S,
    spent: i64,
    allowed: i64,
}

impl<S: Search> Descent<'_, S> {
    #[inline(always)]
    fn promise(&self, fixed: &Piece<S>, prop: &Piece<S>) -> f64 {
        let by_boxes = self.search.promise(&fixed.bounds, &prop.bounds);
        if by_boxes <= self.search.threshold() {
            return by_boxes;
        }
        let by_hulls = Hull::limit((&fixed.hull, &fixed.bounds), (&prop.hull, &prop.bounds));
        let least = |a: f64, b: f64| if b < a { b } else { a };
        let mut promise = least(by_boxes, by_hulls);
        if let Inside::Triangle(corners, _) = fixed.inside {
            promise = least(promise, prop.hull.limit_with(corners, false));
        }
        if let Inside::Triangle(corners, _) = prop.inside {
            promise = least(promise, fixed.hull.limit_with(corners, true));
        }
        promise
    }

    /// Opens the larger of the two.
    fn pieces(&mut self, a: &Piece<S>, b: &Piece<S>) {
        let is_larger = || a.bounds.size().length_squared() >= b.bounds.size().length_squared();
        match (&a.inside, &b.inside) {
            _ if self.spent >= self.allowed => {}
            (Inside::Triangle(fixed, _), Inside::Triangle(prop, index)) => {
                self.spent += 1;
                self.search.pair(fixed, prop, *index);
            }
            (Inside::Node(node), Inside::Triangle(..)) => self.open::<true>(node, b),
            (Inside::Node(node), _) if is_larger() => self.open::<true>(node, b),
            (_, Inside::Node(node)) => self.open::<false>(node, a),
        }
    }

    /// Pairs `other` with each part of a node that can still beat the threshold.
    fn open<const FIXED: bool>(&mut self, node: &Node, other: &Piece<S>) {
        fn ordered<const FIXED: bool, T>(own: T, other: T) -> (T, T) {
            if FIXED { (own, other) } else { (other, own) }
        }
        let operand = if FIXED { &self.fixed } else { &self.prop };
        match operand.tree.contents(node) {
            Contents::Children([first, second]) => {
                self.spent += 2;
                let rate = |node| {
                    let bounds = operand.bounds(node);
                    let (a, b) = ordered::<FIXED, _>(&bounds, &other.bounds);
                    let piece =
                        (self.search.promise(a, b) > self.search.threshold()).then(|| operand.node::<S>(node, bounds));
                    let (a, b) = ordered::<FIXED, _>(piece.as_ref().unwrap_or(other), other);
                    (if piece.is_some() { self.promise(a, b) } else { f64::NEG_INFINITY }, piece)
                };
                let (first, second) = (rate(first), rate(second));
                for (promise, piece) in if second.0 > first.0 { [&second, &first] } else { [&first, &second] } {
                    if let Some(piece) = piece.as_ref().filter(|_| *promise > self.search.threshold()) {
                        let (a, b) = ordered::<FIXED, _>(piece, other);
                        self.pieces(a, b);
                    }
                }
            }
            Contents::Triangles(triangles) => {
                self.spent += 1 + triangles.len() as i64 / 2;
                for &index in triangles {
                    let operand = if FIXED { &self.fixed } else { &self.prop };
                    let corners = operand.placed.triangle(index);
                    if other.hull.limit_with(&corners, !FIXED) <= self.search.threshold() {
                        continue;
                    }
                    let whole = triangle::bounds(&corners);
                    let (a, b) = ordered::<FIXED, _>(&whole, &other.bounds);
                    if self.search.promise(a, b) <= self.search.threshold() {
                        continue;
                    }
                    let piece = operand.triangle::<S>(&corners, index, whole);
                    let (a, b) = ordered::<FIXED, _>(&piece, other);
                    if self.promise(a, b) <= self.search.threshold() {
                        continue;
                    }
                    if !FIXED {
                        self.pieces(other, &piece);
                    } else if let Some(bounds) = self.search.admit(&corners, &whole) {
                        self.pieces(&Piece { bounds, ..piece }, other);
                    }
                }
            }
        }
    }
}
