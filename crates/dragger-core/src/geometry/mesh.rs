use super::balance::{ConvexHull, MOST_TRIANGLES};
use super::proportions::KnownProportions;
use super::tolerance::NOISE;
use super::tree::Tree;
use super::triangle::Triangle;
use super::{Bounds, Ray, triangle};
use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3A};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Triangles in their own space. Share one between all instances of a model: its bounding volume
/// tree is built once.
#[derive(Debug)]
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Bounds,
    closed: bool,
    tree: OnceLock<Tree>,
    /// Another thread is to build the tree.
    promised: AtomicBool,
    serial: u64,
    hull: OnceLock<ConvexHull>,
    pub(super) proportions: KnownProportions,
    convex_parts: OnceLock<Vec<Vec<DVec3>>>,
}

impl Mesh {
    pub(crate) fn bytes(&self) -> usize {
        let lists = self.vertices.capacity() * size_of::<Vec3>() + self.triangles.capacity() * size_of::<[u32; 3]>();
        size_of::<Self>() + lists + self.tree.get().map_or(0, Tree::bytes)
    }

    /// A mesh of the usable triangles. Those with no area, a missing vertex or a coordinate that
    /// is not finite are left out.
    pub fn new(mut vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Self {
        let (mut bounds, mut area, mut area_vector) = (Bounds::EMPTY, 0.0, DVec3::ZERO);
        triangles.retain(|indices| {
            let [Some(a), Some(b), Some(c)] = indices.map(|index| vertices.get(index as usize)) else {
                return false;
            };
            let corners = [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()];
            let vector = triangle::area_vector(&corners);
            let length = vector.length();
            let usable = length.is_finite() && length > 0.0;
            if usable {
                bounds = bounds.union(&triangle::bounds(&corners));
                area += length;
                area_vector += vector;
            }
            usable
        });
        let closed = area_vector.length() <= area * 1e-4;
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (tree, promised, hull, proportions, convex_parts) = Default::default();
        let serial = MADE.fetch_add(1, Ordering::Relaxed);
        Self { vertices, triangles, bounds, closed, tree, promised, serial, hull, proportions, convex_parts }
    }

    /// The box round the triangles.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> + '_ {
        (0..self.triangles.len() as u32).map(|index| self.triangle(index))
    }

    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Its convex hull, which is worked out once for all its instances.
    pub(crate) fn hull(&self) -> &ConvexHull {
        self.hull.get_or_init(|| {
            let mut is_used = vec![false; self.vertices.len()];
            let sample = self.triangles.iter().step_by(self.triangles.len().div_ceil(MOST_TRIANGLES).max(1));
            sample.flatten().for_each(|&index| is_used[index as usize] = true);
            let used = self.vertices.iter().zip(is_used).filter(|(_, is_used)| *is_used);
            ConvexHull::of(&used.map(|(vertex, _)| vertex.as_dvec3()).collect::<Vec<DVec3>>())
        })
    }

    /// The corners of convex parts that make it up, which are worked out once too.
    pub(crate) fn convex_parts(&self) -> &[Vec<DVec3>] {
        self.convex_parts.get_or_init(|| super::convex::parts(self))
    }

    /// Whether the faces enclose a volume and agree on which side is outside.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    #[inline(always)]
    pub(crate) fn triangle(&self, index: u32) -> Triangle {
        let ([a, b, c], corner) = (self.triangles[index as usize], |at: u32| self.vertices[at as usize].as_dvec3());
        [corner(a), corner(b), corner(c)]
    }

    #[inline(always)]
    pub(super) fn corners(&self, index: u32) -> [Vec3A; 3] {
        let ([a, b, c], corner) = (self.triangles[index as usize], |at: u32| self.vertices[at as usize].into());
        [corner(a), corner(b), corner(c)]
    }

    /// A number that no other mesh has.
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    /// Its tree, which it builds or waits for. A stand-in would make poses depend on how the threads are timed.
    #[inline]
    pub(super) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(&self.vertices, &self.triangles))
    }

    pub(crate) fn build_tree(&self) {
        self.tree();
    }

    /// Takes on the building of the tree, unless it is built or somebody else has.
    pub(crate) fn promise_tree(&self) -> bool {
        self.tree.get().is_none() && !self.promised.swap(true, Ordering::Relaxed)
    }

    pub(crate) fn withdraw_promise(&self) {
        self.promised.store(false, Ordering::Relaxed);
    }

    /// The nearest triangle on the ray, and the distance to it.
    pub(crate) fn cast_ray(&self, ray: &Ray, reach: f64) -> Option<(u32, f64)> {
        self.cast_ray_where(ray, reach, |_| true)
    }

    #[inline]
    pub(crate) fn cast_ray_where(
        &self,
        ray: &Ray,
        reach: f64,
        accept: impl Fn(&Triangle) -> bool,
    ) -> Option<(u32, f64)> {
        let slab = ray.for_boxes();
        let margin = self.bounds.size().max_element() * NOISE;
        self.bounds.grown(margin).entry(&slab)?;

        self.tree().least(
            reach,
            |node| node.bounds().grown(margin).entry(&slab).unwrap_or(f64::INFINITY),
            |index| {
                let corners = self.triangle(index);
                triangle::cast_ray(&corners, ray).filter(|_| accept(&corners)).unwrap_or(f64::INFINITY)
            },
        )
    }
}

/// A mesh, seen in some other space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub transform: DAffine3,
}

impl Placed<'_> {
    #[inline]
    pub fn then(&self, transform: &DAffine3) -> Self {
        Self { mesh: self.mesh, transform: *transform * self.transform }
    }

    #[inline]
    pub fn moved(mut self, offset: DVec3) -> Self {
        self.transform.translation += offset;
        self
    }

    /// A number that changes with its mesh or its place.
    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.mesh.serial, self.transform.to_cols_array().map(f64::to_bits)))
    }

    /// A box round it, which is loose if it is turned.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds.transformed(&self.transform)
    }

    #[inline(always)]
    pub fn triangle(&self, index: u32) -> Triangle {
        let [a, b, c] = self.mesh.triangle(index);
        [self.transform.transform_point3(a), self.transform.transform_point3(b), self.transform.transform_point3(c)]
    }

    /// Carries a normal or an area vector out of the mesh's space. Mirroring reverses it.
    #[inline]
    pub fn cofactors(&self) -> DMat3 {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.transform.matrix3;
        DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
    }

    /// The least of `limit` and each vertex's dot product with `direction`.
    #[inline]
    pub fn lowest(&self, direction: DVec3, limit: f64) -> f64 {
        let local = self.transform.matrix3.transpose() * direction;
        let offset = self.transform.translation.dot(direction);
        let Bounds { min, max } = self.mesh.bounds;
        // The slack ends the search at the first of the many vertices of a flat underside.
        let raised = offset + NOISE * 0.1;
        if (min * local).min(max * local).element_sum() + raised >= limit {
            return limit;
        }
        let cost = |index| triangle::heights(&self.mesh.triangle(index), local).min_element() + offset;
        self.mesh.tree().least(limit, |node| node.floor(local) + raised, cost).map_or(limit, |(_, lowest)| lowest)
    }

    /// Visits the triangles whose boxes meet `region`.
    pub fn triangles_in(&self, region: &Bounds, mut visit: impl FnMut(&Triangle)) {
        let tree = self.mesh.tree();
        tree.visit(
            tree.root(),
            &mut |node| node.bounds().transformed(&self.transform).intersects(region),
            &mut |index| {
                let corners = self.triangle(index);
                if triangle::bounds(&corners).intersects(region) {
                    visit(&corners);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unusable_triangles_are_left_out() {
        let vertices = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN];
        let mesh = Mesh::new(vertices, vec![[0, 1, 2], [0, 1, 1], [0, 1, 3], [0, 1, 9]]);
        assert_eq!(mesh.triangles().len(), 1);
        assert!(!mesh.is_closed());
    }

    #[test]
    fn the_tree_agrees_with_a_scan() {
        let meshes = [24, 96].map(|sides| Mesh::sphere(1.0, sides));
        for step in 0..200 {
            let angle = f64::from(step);
            let origin = DVec3::new(angle.sin() * 3.0, (angle * 0.7).cos() * 2.0, angle.cos() * 3.0);
            let ray = Ray::new(origin, DVec3::new((angle * 1.3).sin(), 0.4, 0.1) - origin);
            for mesh in &meshes {
                let scan = mesh.triangles().filter_map(|corners| triangle::cast_ray(&corners, &ray)).reduce(f64::min);
                assert_eq!(mesh.cast_ray(&ray, f64::INFINITY).map(|hit| hit.1), scan);
            }
        }
    }
}
