//! All the cells of a level, in a tree of their boxes.

use super::{Packed, PackedIds, PlacedCell};
use crate::geometry::{Bounds, Hit, Ray, Solid};
use crate::level::{Identity, Scene, SolidKey, SolidSet};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The shapes of this many members are kept between edits, which takes about 60 MB.
const MOST_WITH_SHAPES: usize = 250_000;

/// The packed members of a level.
#[derive(Clone, Debug)]
pub struct Cells<Id> {
    /// How the host names them.
    pub ids: PackedIds<Id>,
    cells: BTreeMap<u32, (Arc<PlacedCell<Id>>, SolidKey)>,
    boxes: SolidSet<u32>,
}

impl<Id: Identity> Cells<Id> {
    /// With no cells yet.
    pub fn new(ids: PackedIds<Id>) -> Self {
        Self { ids, cells: BTreeMap::new(), boxes: SolidSet::default() }
    }

    /// Adds a cell, in place of any with its number.
    pub fn insert(&mut self, cell: PlacedCell<Id>) {
        self.remove(cell.number);
        let key = self.boxes.insert(Solid::filling(cell.number, &cell.bounds));
        self.cells.insert(cell.number, (cell.into(), key));
    }

    /// Takes one out.
    pub fn remove(&mut self, number: u32) -> Option<Arc<PlacedCell<Id>>> {
        let (cell, key) = self.cells.remove(&number)?;
        self.boxes.remove(key);
        Some(cell)
    }

    /// The cell that has a number.
    pub fn get(&self, number: u32) -> Option<&PlacedCell<Id>> {
        self.cells.get(&number).map(|(cell, _)| &**cell)
    }

    /// The same, to keep.
    pub(crate) fn shared(&self, number: u32) -> Option<Arc<PlacedCell<Id>>> {
        self.cells.get(&number).map(|(cell, _)| cell.clone())
    }

    /// In the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &PlacedCell<Id>> {
        self.cells.values().map(|(cell, _)| &**cell)
    }

    /// Those of one layout.
    pub fn of(&self, layout: Id) -> impl Iterator<Item = &PlacedCell<Id>> {
        self.iter().filter(move |cell| cell.layout == layout)
    }

    /// The member that an id stands for.
    #[inline]
    pub fn member(&self, id: Id) -> Option<Packed<'_, Id>> {
        let address = (!self.cells.is_empty()).then(|| (self.ids.address)(id))??;
        self.get(address.cell)?.member(id, address.member)
    }

    /// Visits the solids whose boxes meet a region, but for those of the cells that are to be skipped.
    #[inline]
    pub fn visit_solids<'a>(
        &'a self,
        region: &Bounds,
        skips: &dyn Fn(u32) -> bool,
        visit: &mut dyn FnMut(&'a Solid<Id>),
    ) {
        if !self.cells.is_empty() {
            let near = self.boxes.near(region).map(|(_, solid)| solid.prop()).filter(|&number| !skips(number));
            near.filter_map(|number| self.get(number)).for_each(|cell| cell.solids().visit_solids(region, visit));
        }
    }

    /// The nearest hit within `reach` on a solid that `accept` admits, in the cells that are not to be skipped.
    #[inline]
    pub fn cast_ray(
        &self,
        ray: &Ray,
        reach: f64,
        skips: &dyn Fn(u32) -> bool,
        accept: &dyn Fn(&Solid<Id>) -> bool,
    ) -> Option<Hit<'_, Id>> {
        if self.cells.is_empty() {
            return None;
        }
        let (slab, passed) = (ray.for_boxes(), RefCell::new(Vec::new()));
        self.boxes.cast_ray_where(ray, reach, |_, solid| {
            let cell = self.get(solid.prop()).filter(|cell| !skips(cell.number));
            passed.borrow_mut().extend(cell.and_then(|cell| Some((cell.bounds.entry(&slab)?, cell))));
            false
        });
        let mut passed = passed.into_inner();
        passed.sort_by(|a, b| a.0.total_cmp(&b.0));
        passed.into_iter().fold(None, |nearest: Option<Hit<Id>>, (entry, cell)| {
            let reach = nearest.map_or(reach, |hit| hit.distance);
            (entry <= reach).then(|| cell.solids().cast_ray(ray, reach, accept)).flatten().or(nearest)
        })
    }

    /// Frees the members' shapes, if queries have called for very many.
    pub fn trim(&mut self) {
        let with_shapes = self.iter().filter(|cell| cell.has_shapes()).map(|cell| cell.cell.instances.len());
        if with_shapes.sum::<usize>() > MOST_WITH_SHAPES {
            self.cells.values_mut().filter_map(|(cell, _)| Arc::get_mut(cell)).for_each(PlacedCell::drop_shapes);
        }
    }
}
