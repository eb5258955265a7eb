use crate::geometry::{Bounds, Ray, Solid};
use crate::socket::Socket;
use glam::DVec3;
use std::fmt::Debug;
use std::hash::Hash;

/// What the solver asks a host. Neither query may report what is being dragged.
///
/// [`SolidSet`](crate::SolidSet) is a ready implementation.
pub trait Scene {
    /// The host's name for an object.
    type Id: Copy + Eq + Hash + Debug;

    /// The nearest hit within `reach` on a solid that `accept` admits.
    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Self::Id>) -> bool) -> Option<Hit<'_, Self::Id>>;

    /// Visits at least every solid whose bounds meet `region`.
    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Self::Id>));

    /// Visits at least every socket in `region`. A host with no sockets need not implement it.
    fn visit_sockets<'a>(&'a self, _region: &Bounds, _visit: &mut dyn FnMut(Socket<'a, Self::Id>)) {}
}

/// Where a ray meets a solid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a, Id> {
    /// What was hit.
    pub solid: &'a Solid<Id>,
    /// How far along the ray.
    pub distance: f64,
    /// Where, in the world.
    pub point: DVec3,
    /// The unit normal there, on the side that the ray came from.
    pub normal: DVec3,
    pub(crate) from_behind: bool,
    /// The triangle of the solid's mesh, if that is known.
    pub(crate) triangle: Option<u32>,
}

impl<'a, Id> Hit<'a, Id> {
    /// A hit at `distance` along `ray`, on a face whose unit normal by winding is `outward`.
    pub fn new(solid: &'a Solid<Id>, ray: &Ray, distance: f64, outward: DVec3) -> Self {
        let from_behind = outward.dot(ray.direction) > 0.0;
        let normal = if from_behind { DVec3::ZERO - outward } else { outward };
        Self { solid, distance, point: ray.at(distance), normal, from_behind, triangle: None }
    }
}
