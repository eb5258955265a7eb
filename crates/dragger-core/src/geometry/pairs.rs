//! Descends two meshes' trees together, most promising pair first.

use super::tree::{Contents, Node};
use super::triangle::{self, Triangle};
use super::{Bounds, Placed};

/// A search over pairs of triangles, one from a fixed mesh and one from the prop.
pub trait Search {
    /// An upper bound on what the contents of two boxes can score.
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64;
    /// The score that a pair must beat to be worth a look.
    fn threshold(&self) -> f64;
    /// The bounds of the part of a fixed triangle that matters, if any does.
    fn admit(&mut self, fixed: &Triangle) -> Option<Bounds>;
    /// Looks at one pair. `index` is the prop triangle's place in its mesh.
    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, index: u32);
}

type Boxed<'a> = (&'a Node, Bounds);

pub fn search(fixed: &Placed, prop: &Placed, search: &mut impl Search) {
    if search.promise(&fixed.bounds(), &prop.bounds()) > search.threshold() {
        nodes(fixed, prop, boxed(fixed, fixed.mesh.tree().root()), boxed(prop, prop.mesh.tree().root()), search);
    }
}

#[inline]
fn boxed<'a>(owner: &Placed, node: &'a Node) -> Boxed<'a> {
    (node, node.bounds().transformed(&owner.transform))
}

/// Calls `descend` on the children that can still beat the threshold, the better one first.
#[inline]
fn best_first<'a, S: Search>(
    owner: &Placed,
    children: [&'a Node; 2],
    search: &mut S,
    promise: impl Fn(&S, &Bounds) -> f64,
    mut descend: impl FnMut(Boxed<'a>, &mut S),
) {
    let [a, b] = children.map(|child| {
        let child = boxed(owner, child);
        (promise(search, &child.1), child)
    });
    for (promise, child) in if b.0 > a.0 { [b, a] } else { [a, b] } {
        if promise > search.threshold() {
            descend(child, search);
        }
    }
}

fn nodes<S: Search>(fixed: &Placed, prop: &Placed, a: Boxed, b: Boxed, search: &mut S) {
    match (fixed.mesh.tree().contents(a.0), prop.mesh.tree().contents(b.0)) {
        (Contents::Triangles(triangles), _) => {
            for &index in triangles {
                let corners = fixed.triangle(index);
                if search.promise(&triangle::bounds(&corners), &b.1) > search.threshold()
                    && let Some(part) = search.admit(&corners)
                    && search.promise(&part, &b.1) > search.threshold()
                {
                    one_triangle(&corners, &part, prop, b.0, search);
                }
            }
        }
        (_, Contents::Children(children)) if b.1.size().length_squared() > a.1.size().length_squared() => {
            best_first(
                prop,
                children,
                search,
                |search, child| search.promise(&a.1, child),
                |child, search| {
                    nodes(fixed, prop, a, child, search);
                },
            );
        }
        (Contents::Children(children), _) => {
            best_first(
                fixed,
                children,
                search,
                |search, child| search.promise(child, &b.1),
                |child, search| {
                    nodes(fixed, prop, child, b, search);
                },
            );
        }
    }
}

fn one_triangle<S: Search>(corners: &Triangle, part: &Bounds, prop: &Placed, node: &Node, search: &mut S) {
    match prop.mesh.tree().contents(node) {
        Contents::Children(children) => {
            best_first(
                prop,
                children,
                search,
                |search, child| search.promise(part, child),
                |child, search| {
                    one_triangle(corners, part, prop, child.0, search);
                },
            );
        }
        Contents::Triangles(triangles) => {
            for &index in triangles {
                let other = prop.triangle(index);
                if search.promise(part, &triangle::bounds(&other)) > search.threshold() {
                    search.pair(corners, &other, index);
                }
            }
        }
    }
}
