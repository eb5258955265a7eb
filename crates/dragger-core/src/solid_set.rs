use crate::geometry::{Bounds, Ray, Solid};
use crate::scene::{Hit, Scene};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

/// Names a solid in a [`SolidSet`] until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SolidKey(u32);

impl SolidKey {
    /// A small number that no other solid in the set has, for tables kept beside it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Solids in a bounding volume tree: a [`Scene`] whose queries do not grow with its size.
pub struct SolidSet<Id> {
    solids: Vec<Option<Solid<Id>>>,
    free: Vec<u32>,
    tree: Bvh,
    /// Edits since the tree was last built from scratch.
    wear: usize,
}

impl<Id> Default for SolidSet<Id> {
    fn default() -> Self {
        Self { solids: Vec::new(), free: Vec::new(), tree: Bvh::new(), wear: 0 }
    }
}

impl<Id: Copy> SolidSet<Id> {
    /// Adds a solid.
    pub fn insert(&mut self, solid: Solid<Id>) -> SolidKey {
        let index = self.free.pop().unwrap_or_else(|| {
            self.solids.push(None);
            self.solids.len() as u32 - 1
        });
        if let Some(aabb) = aabb(&solid.bounds()) {
            self.tree.insert(aabb, index);
        }
        self.solids[index as usize] = Some(solid);
        self.wear_tree();
        SolidKey(index)
    }

    /// Takes a solid out.
    pub fn remove(&mut self, key: SolidKey) -> Option<Solid<Id>> {
        let solid = self.solids.get_mut(key.index())?.take()?;
        self.tree.remove(key.0);
        self.free.push(key.0);
        self.wear_tree();
        Some(solid)
    }

    /// The memory that it takes, with each mesh counted once.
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

    /// Edits unbalance the tree and leave dead nodes in it. Rebuilding it once they rival its size
    /// keeps their average cost constant.
    fn wear_tree(&mut self) {
        const GRACE: usize = 16;
        self.wear += 1;
        if self.wear < GRACE + self.solids.len() / 2 {
            return;
        }
        self.wear = 0;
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
    use crate::Mesh;
    use glam::{DAffine3, DVec3};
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
