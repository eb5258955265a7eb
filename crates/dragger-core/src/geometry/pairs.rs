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
        let mut descent = Descent { fixed, prop, search, spent: 4, allowed: effort.left() };
        descent.descend(Pair { fixed: ROOT, prop: ROOT });
        effort.spend(descent.spent as usize);
    }
}

/// The place of a mesh's root among its pieces.
const ROOT: usize = 0;

/// A node or a triangle, in the search's space.
struct Piece<'a, H> {
    bounds: Bounds,
    /// Most pieces are ruled out by their box, and never need it.
    hull: Option<H>,
    inside: Inside<'a>,
}

enum Inside<'a> {
    /// `first_part` is a place among the pieces, once the node has been opened.
    Node { node: &'a Node, first_part: Option<usize> },
    /// `is_admitted` is set once the search has been asked.
    Triangle { corners: Triangle, index: u32, is_admitted: Option<bool> },
}

/// One of the two meshes. A piece meets many of the other's, so it is kept once it has been carried into the search's space.
struct Operand<'a, H> {
    placed: &'a Placed<'a>,
    tree: &'a Tree,
    /// Carries a box's half size out of the mesh's space.
    spread: DMat3,
    cofactors: DMat3,
    determinant: f64,
    is_fixed: bool,
    reach: f64,
    pieces: Vec<Piece<'a, H>>,
}

impl<'a, H: Hull> Operand<'a, H> {
    fn new(placed: &'a Placed<'a>, is_fixed: bool, reach: f64) -> Self {
        const USUAL_PIECES: usize = 64;
        let cofactors = placed.cofactors();
        let mut operand = Self {
            placed,
            tree: placed.mesh.tree(),
            spread: placed.transform.matrix3.abs(),
            cofactors,
            determinant: cofactors.x_axis.dot(placed.transform.matrix3.x_axis),
            is_fixed,
            reach,
            pieces: Vec::with_capacity(USUAL_PIECES),
        };
        operand.add_node(operand.tree.root());
        operand
    }

    #[inline(always)]
    fn add_node(&mut self, node: &'a Node) {
        let own = node.bounds();
        let centre = self.placed.transform.transform_point3(own.centre());
        let bounds = Bounds::around(centre, self.spread * (own.size() * 0.5));
        self.pieces.push(Piece { bounds, hull: None, inside: Inside::Node { node, first_part: None } });
    }

    #[inline(always)]
    fn add_triangle(&mut self, index: u32) {
        let corners = self.placed.triangle(index);
        let inside = Inside::Triangle { corners, index, is_admitted: None };
        self.pieces.push(Piece { bounds: triangle::bounds(&corners), hull: None, inside });
    }

    /// The place of the first of a node's children or triangles. The others follow it.
    #[inline(always)]
    fn open(&mut self, place: usize) -> usize {
        let end = self.pieces.len();
        let Inside::Node { node, first_part } = &mut self.pieces[place].inside else { return place };
        let first = *first_part.get_or_insert(end);
        if first == end {
            match self.tree.contents(node) {
                Contents::Children([left, right]) => {
                    self.add_node(left);
                    self.add_node(right);
                }
                Contents::Triangles(triangles) => {
                    for &index in triangles {
                        self.add_triangle(index);
                    }
                }
            }
        }
        first
    }

    #[inline(always)]
    fn hull(&mut self, place: usize) -> H {
        let piece = &mut self.pieces[place];
        if let Some(hull) = piece.hull {
            return hull;
        }
        let slab = match &piece.inside {
            Inside::Triangle { corners, .. } => Slab::of(corners),
            Inside::Node { node, .. } => Slab {
                normal: self.cofactors * node.area.as_dvec3(),
                origin: piece.bounds.centre(),
                middle: f64::from(node.slab_middle) * self.determinant,
                half: f64::from(node.slab_half) * self.determinant.abs(),
            },
        };
        *piece.hull.insert(H::new(slab, &piece.bounds, self.is_fixed, self.reach))
    }
}

/// The places of two pieces.
#[derive(Clone, Copy)]
struct Pair {
    fixed: usize,
    prop: usize,
}

struct Descent<'a, S: Search> {
    fixed: Operand<'a, S::Hull>,
    prop: Operand<'a, S::Hull>,
    search: &'a mut S,
    spent: i64,
    allowed: i64,
}

impl<S: Search> Descent<'_, S> {
    /// An upper bound on what a pair can score. The cheapest tests come first.
    #[inline(always)]
    fn promise(&mut self, pair: Pair) -> f64 {
        let threshold = self.search.threshold();
        let mut promise =
            self.search.promise(&self.fixed.pieces[pair.fixed].bounds, &self.prop.pieces[pair.prop].bounds);
        if promise <= threshold {
            return promise;
        }
        let (fixed_hull, prop_hull) = (self.fixed.hull(pair.fixed), self.prop.hull(pair.prop));
        let (fixed, prop) = (&self.fixed.pieces[pair.fixed], &self.prop.pieces[pair.prop]);
        let least = |a: f64, b: f64| if b < a { b } else { a };
        if let Inside::Triangle { corners, .. } = &fixed.inside {
            promise = least(promise, prop_hull.limit_with(corners, false));
        }
        if promise > threshold
            && let Inside::Triangle { corners, .. } = &prop.inside
        {
            promise = least(promise, fixed_hull.limit_with(corners, true));
        }
        if promise > threshold {
            promise = least(promise, Hull::limit((&fixed_hull, &fixed.bounds), (&prop_hull, &prop.bounds)));
        }
        promise
    }

    /// Whether the search wants a fixed triangle, whose box then shrinks to the part that matters.
    #[inline(always)]
    fn admit(&mut self, place: usize) -> bool {
        let Piece { bounds, inside, .. } = &mut self.fixed.pieces[place];
        let Inside::Triangle { corners, is_admitted, .. } = inside else { return true };
        *is_admitted.get_or_insert_with(|| self.search.admit(corners, bounds).map(|part| *bounds = part).is_some())
    }

    /// Opens the larger of the two.
    fn descend(&mut self, pair: Pair) {
        let (fixed, prop) = (&self.fixed.pieces[pair.fixed], &self.prop.pieces[pair.prop]);
        let is_larger = || fixed.bounds.size().length_squared() >= prop.bounds.size().length_squared();
        match (&fixed.inside, &prop.inside) {
            _ if self.spent >= self.allowed => {}
            (Inside::Triangle { corners: fixed, .. }, Inside::Triangle { corners: prop, index, .. }) => {
                self.spent += 1;
                self.search.pair(fixed, prop, *index);
            }
            (Inside::Node { node, .. }, Inside::Triangle { .. }) => self.open::<true>(node, pair),
            (Inside::Node { node, .. }, _) if is_larger() => self.open::<true>(node, pair),
            (_, Inside::Node { node, .. }) => self.open::<false>(node, pair),
        }
    }

    /// Goes on with each part of one of the two that can still beat the threshold.
    #[inline(always)]
    fn open<const FIXED: bool>(&mut self, node: &Node, pair: Pair) {
        let (operand, place) = if FIXED { (&mut self.fixed, pair.fixed) } else { (&mut self.prop, pair.prop) };
        let first = operand.open(place);
        let with = |part: usize| {
            if FIXED { Pair { fixed: first + part, ..pair } } else { Pair { prop: first + part, ..pair } }
        };
        match operand.tree.contents(node) {
            Contents::Children(_) => {
                self.spent += 2;
                let promises = [self.promise(with(0)), self.promise(with(1))];
                let better = usize::from(promises[1] > promises[0]);
                for part in [better, 1 - better] {
                    if promises[part] > self.search.threshold() {
                        self.descend(with(part));
                    }
                }
            }
            Contents::Triangles(triangles) => {
                self.spent += 1 + triangles.len() as i64 / 2;
                for pair in (0..triangles.len()).map(with) {
                    if self.promise(pair) > self.search.threshold() && (!FIXED || self.admit(pair.fixed)) {
                        self.descend(pair);
                    }
                }
            }
        }
    }
}
