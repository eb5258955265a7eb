//! A building stands level on the highest ground beneath it, and its outer walls go down to the rest.

use super::assembly::Assembly;
use super::walls::Wall;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, triangle};
use crate::level::layout::floorplan::{GridEdge, rows};
use crate::level::pick::HIGHEST;
use crate::level::{Floorplan, Key, Scene, World};
use crate::place::SurfaceFilter;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The walls go no more than this many storeys down.
const MOST_COURSES: i32 = 16;
/// The ground is looked for at this many points along a wall.
const SAMPLES: i32 = 9;
/// A face that is this many metres over the ground is a ceiling's.
const OVERHEAD: f64 = 0.5;

pub struct Ground<'a, S: Scene> {
    pub surface: &'a SurfaceFilter<S::Id>,
    pub world: &'a World<'a, S>,
}

impl<S: Scene> Ground<'_, S> {
    fn under(&self, point: DVec3) -> Option<f64> {
        self.surface.under(point, f64::INFINITY, self.world).map(|ground| ground.point.y)
    }

    pub fn highest_under(&self, plan: &Floorplan) -> Option<f64> {
        let (rows, cell) = (rows(&plan.storeys.first()?.cells), plan.module.cell);
        let to_world = DAffine3::from_rotation_translation(plan.rotation(), plan.origin.with_y(0.0));
        let column = |low: DVec3, high: DVec3| Bounds {
            min: (low * cell + CONTACT).with_y(-HIGHEST),
            max: (high * cell - CONTACT).with_y(HIGHEST),
        };
        let mut highest = self.surface.is_the_plane().then_some(self.surface.start.point.y);
        for row in rows {
            let region = column(row.rectangle().low.vertex(), row.rectangle().high.vertex());
            for solid in self
                .world
                .solids(&region.transformed(&to_world))
                .into_iter()
                .filter(|solid| self.surface.includes(solid))
            {
                solid.placed().then(&to_world.inverse()).triangles_in(&region, |face| {
                    let is_ground = |part: &Bounds| {
                        let point = to_world.transform_point3(part.centre()).with_y(plan.origin.y);
                        self.under(point).is_some_and(|ground| part.min.y <= ground + OVERHEAD)
                    };
                    let higher = triangle::clipped_bounds(face, &region)
                        .filter(|part| highest.is_none_or(|so_far| part.max.y > so_far));
                    highest = higher.filter(is_ground).map(|part| part.max.y).or(highest);
                });
            }
        }
        highest
    }

    /// How many storeys it takes for a wall to reach the ground all along it.
    fn courses(&self, plan: &Floorplan, edge: GridEdge, wall: &Wall) -> i32 {
        let (along, outer_face) = (edge.along().vector() * plan.module.cell, wall.outer_face());
        let offsets = (0..SAMPLES).map(|step| outer_face + along * (f64::from(step) / f64::from(SAMPLES - 1) - 0.5));
        let grounds =
            offsets.filter_map(|offset| self.under(plan.in_world(edge.middle(), 0) + plan.rotation() * offset));
        let gap = plan.origin.y - grounds.fold(plan.origin.y, f64::min) - 2.0 * CONTACT;
        ((gap / plan.module.storey).ceil() as i32).min(MOST_COURSES)
    }
}

impl<'a> Assembly<'a> {
    pub fn add_foundation<S: Scene>(&mut self, ground: &Ground<S>, taken: &FxHashSet<Key>) {
        let Some(own) = self.plan.storeys.first() else { return };
        let mut courses: Vec<BTreeMap<GridEdge, Wall<'a>>> = Vec::new();
        for edge in own.outer_walls() {
            let wall = self.wall(own, edge).plain();
            let count = ground.courses(self.plan, edge, &wall).max(0) as usize;
            courses.resize_with(courses.len().max(count), BTreeMap::new);
            courses[..count].iter_mut().for_each(|course| _ = course.insert(edge, wall));
        }
        for (course, depth) in courses.iter().zip(1..) {
            self.add_walls(-depth, course, taken);
        }
    }
}
