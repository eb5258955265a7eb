use super::Scene;
use super::tree_builder::TreeBuilder;
use crate::geometry::{Bounds, Hit, Ray, Solid};
use glam::DVec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

/// The tree is not tidied for fewer edits than this.
const GRACE: usize = 16;

/// Names a solid in a [`SolidSet`] until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SolidKey(u32);

impl SolidKey {
    /// That of a solid by its place in the list that its set was made [`of`](SolidSet::of).
    pub(crate) fn at(index: u32) -> Self {
        Self(index)
    }

    /// A small number that no other solid in the set has, for tables kept beside it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Solids in a bounding volume tree: a [`Scene`] whose queries do not grow with its size.
///
/// It builds its meshes' own trees on another thread. A query on a mesh that has none yet waits for it.
#[derive(Clone, Debug)]
pub struct SolidSet<Id> {
    solids: Vec<Option<Solid<Id>>>,
    free: Vec<u32>,
    tree: Bvh,
    /// How many solids the tree was last built from scratch with.
    built_with: usize,
    /// Each removal leaves a dead node in the tree.
    dead_nodes: usize,
    builder: TreeBuilder,
}

impl<Id> Default for SolidSet<Id> {
    fn default() -> Self {
        Self {
            solids: Vec::new(),
            free: Vec::new(),
            tree: Bvh::new(),
            built_with: 0,
            dead_nodes: 0,
            builder: TreeBuilder::default(),
        }
    }
}

impl<Id: Copy> SolidSet<Id> {
    /// Many at once, which is quicker. Each mesh builds its tree when that is first needed.
    pub(crate) fn of(solids: Vec<Solid<Id>>) -> Self {
        let mut set = Self { solids: solids.into_iter().map(Some).collect(), ..Self::default() };
        set.rebuild_tree();
        set
    }

    /// Adds a solid.
    pub fn insert(&mut self, solid: Solid<Id>) -> SolidKey {
        let index = self.free.pop().unwrap_or_else(|| {
            // Doubling would leave up to half of a large level's memory unused.
            if self.solids.len() == self.solids.capacity() {
                self.solids.reserve_exact(self.solids.len() / 8 + 1);
            }
            self.solids.push(None);
            self.solids.len() as u32 - 1
        });
        let bounds = solid.bounds();
        if let Some(aabb) = aabb(&bounds) {
            self.tree.insert(aabb, index);
            self.builder.add(solid.mesh(), bounds);
        }
        self.solids[index as usize] = Some(solid);
        if self.solids.len() > GRACE + self.built_with * 3 / 2 {
            self.rebuild_tree();
        }
        SolidKey(index)
    }

    /// Takes a solid out.
    pub fn remove(&mut self, key: SolidKey) -> Option<Solid<Id>> {
        let solid = self.solids.get_mut(key.index())?.take()?;
        self.tree.remove(key.0);
        self.free.push(key.0);
        self.dead_nodes += 1;
        if self.dead_nodes > GRACE + self.solids.len() / 4 {
            self.dead_nodes = 0;
            self.tree.refit(&mut BvhWorkspace::default());
        }
        Some(solid)
    }

    /// Says where the camera is, so that the trees of the meshes near it are built first.
    pub fn look_from(&self, eye: DVec3) {
        self.builder.look_from(eye);
    }

    /// Waits until every mesh has its tree. A benchmark then times only its queries.
    pub fn finish_trees(&self) {
        self.builder.finish();
    }

    /// The bytes that it takes, with each mesh counted once.
    pub fn bytes(&self) -> usize {
        let mut seen = std::collections::HashSet::new();
        let meshes =
            self.solids.iter().flatten().map(Solid::mesh).filter(|mesh| seen.insert(std::sync::Arc::as_ptr(mesh)));
        let lists = self.solids.capacity() * size_of::<Option<Solid<Id>>>() + self.free.capacity() * size_of::<u32>();
        lists + self.tree.total_memory_size() + meshes.map(|mesh| mesh.bytes()).sum::<usize>()
    }

    /// The solid that a key names.
    pub fn get(&self, key: SolidKey) -> Option<&Solid<Id>> {
        self.solids.get(key.index())?.as_ref()
    }

    /// The nearest hit within `reach` on a solid that `accept` admits, with that solid's key.
    pub fn cast_ray_where(
        &self,
        ray: &Ray,
        reach: f64,
        accept: impl Fn(SolidKey, &Solid<Id>) -> bool,
    ) -> Option<(SolidKey, Hit<'_, Id>)> {
        let slab = ray.for_boxes();
        let nearest: Cell<Option<(SolidKey, Hit<'_, Id>)>> = Cell::new(None);
        let entry = |node: &BvhNode, _| {
            let bounds = Bounds { min: node.mins().as_dvec3(), max: node.maxs().as_dvec3() };
            bounds.entry(&slab).map_or(f32::MAX, |distance| distance as f32)
        };
        self.tree.find_best(reach.min(f64::from(f32::MAX)) as f32, entry, |index, _| {
            let key = SolidKey(index);
            let solid = self.get(key).filter(|solid| accept(key, solid))?;
            let hit = solid.cast_ray(ray, nearest.get().map_or(reach, |(_, hit)| hit.distance))?;
            nearest.set(Some((key, hit)));
            Some(hit.distance as f32)
        });
        nearest.get()
    }

    /// The solids whose bounds meet `region`.
    pub fn near<'a>(&'a self, region: &Bounds) -> impl Iterator<Item = (SolidKey, &'a Solid<Id>)> + use<'a, Id> {
        let region = aabb(region);
        let meets = move |node: &BvhNode| {
            region.is_some_and(|region| node.mins().cmple(region.maxs).all() && region.mins.cmple(node.maxs()).all())
        };
        self.tree.leaves(meets).filter_map(|index| Some((SolidKey(index), self.get(SolidKey(index))?)))
    }

    /// A tree that is built at once is better than one that grew.
    fn rebuild_tree(&mut self) {
        (self.built_with, self.dead_nodes) = (self.solids.len(), 0);
        let leaves: Vec<(usize, Aabb)> = self
            .solids
            .iter()
            .enumerate()
            .filter_map(|(index, solid)| Some((index, aabb(&solid.as_ref()?.bounds())?)))
            .collect();
        // parry's bulk build misnumbers one or two leaves.
        if leaves.len() > 2 {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else {
            self.tree = Bvh::new();
            leaves.into_iter().for_each(|(index, aabb)| self.tree.insert(aabb, index as u32));
        }
    }
}

/// The box in `f32`, grown past its rounding error. The limit keeps parry's volumes finite.
fn aabb(bounds: &Bounds) -> Option<Aabb> {
    const LIMIT: f64 = 1e11;
    let largest = bounds.min.abs().max(bounds.max.abs()).max_element();
    let grown = bounds.grown(1e-4 + largest * 1e-6);
    (!bounds.is_empty() && largest < LIMIT).then(|| Aabb::new(grown.min.as_vec3(), grown.max.as_vec3()))
}

impl<Id: Copy + Eq + Hash + Debug> Scene for SolidSet<Id> {
    type Id = Id;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Id>) -> bool) -> Option<Hit<'_, Id>> {
        self.cast_ray_where(ray, reach, |_, solid| accept(solid)).map(|(_, hit)| hit)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Id>)) {
        self.near(region).for_each(|(_, solid)| visit(solid));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;
    use glam::DAffine3;
    use std::sync::Arc;

    #[test]
    fn queries_follow_any_run_of_edits() {
        let mesh = Arc::new(Mesh::cuboid(DVec3::ONE));
        let mut set = SolidSet::default();
        let mut keys = [None; 23];
        for step in 0..3000_usize {
            let slot = (step * step / 7 + step) % if step % 500 < 250 { 23 } else { 3 };
            let place = DAffine3::from_translation(DVec3::X * 2.0 * slot as f64);
            keys[slot] = match keys[slot] {
                Some(key) => set.remove(key).and(None),
                None => Some(set.insert(Solid::new(slot, mesh.clone(), place))),
            };
            for (slot, key) in keys.iter().enumerate() {
                let ray = Ray::new(DVec3::new(2.0 * slot as f64, 5.0, 0.0), DVec3::NEG_Y);
                let hit = set.cast_ray(&ray, f64::INFINITY, &|_| true).map(|hit| (hit.solid.prop(), hit.distance));
                assert_eq!(hit, key.map(|_| (slot, 4.5)));
            }
        }
    }
}
