use super::Scene;
use crate::geometry::{Bounds, Hit, Ray, Solid};

/// The solids of a scene that a filter admits, and no sockets.
pub struct Only<'a, S: Scene + ?Sized>(pub &'a S, pub &'a dyn Fn(&Solid<S::Id>) -> bool);

impl<S: Scene + ?Sized> Scene for Only<'_, S> {
    type Id = S::Id;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<S::Id>) -> bool) -> Option<Hit<'_, S::Id>> {
        self.0.cast_ray(ray, reach, &|solid| self.1(solid) && accept(solid))
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<S::Id>)) {
        self.0.visit_solids(region, &mut |solid| {
            if self.1(solid) {
                visit(solid);
            }
        });
    }

    fn is_cut_away(&self, prop: S::Id) -> bool {
        self.0.is_cut_away(prop)
    }

    fn is_obstacle(&self, solid: &Solid<S::Id>) -> bool {
        self.0.is_obstacle(solid)
    }
}
