//! The faces of a mesh near the origin, each with the area that it has there.

use super::tree::{Contents, Node, Tree};
use super::{Placed, triangle};
use glam::{DMat3, DVec3};

/// A patch of many triangles counts as one facet if it is this much smaller than the ball.
const PATCH: f64 = 0.4;
const PATCH_TRIANGLES: u32 = 8;
/// A facet this much smaller than the ball is weighed by its centre, not cut by the ball.
const SMALL: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// Outward by winding.
    pub normal: DVec3,
    /// The area inside the ball.
    pub area: f64,
    /// The centre's distance from the origin, as a share of the radius.
    pub distance: f64,
    /// How far its plane is from the origin, along the normal.
    pub offset: f64,
}

/// With `seen_along`, the facets that face away from that direction are left out.
pub fn facets_in_ball(placed: &Placed, radius: f64, seen_along: Option<DVec3>, visit: &mut impl FnMut(Facet)) {
    let sign = if placed.transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
    let tree = placed.mesh.tree();
    Ball { placed, tree, radius, sign, to_area: placed.cofactors() * sign, seen_along }.descend(tree.root(), visit);
}

struct Ball<'a> {
    placed: &'a Placed<'a>,
    tree: &'a Tree,
    radius: f64,
    seen_along: Option<DVec3>,
    /// −1 where mirroring reverses the winding.
    sign: f64,
    /// Carries an area vector out of the mesh's space.
    to_area: DMat3,
}

impl Ball<'_> {
    fn descend(&self, node: &Node, visit: &mut impl FnMut(Facet)) {
        let bounds = node.bounds().transformed(&self.placed.transform);
        if bounds.distance_squared(DVec3::ZERO) >= self.radius * self.radius {
            return;
        }
        let size = bounds.size().max_element();
        if node.count >= PATCH_TRIANGLES && size < self.radius * PATCH {
            let area = self.to_area * node.area.as_dvec3();
            if !self.is_hidden(area) {
                self.weigh(area, bounds.centre(), size, None, visit);
            }
            return;
        }
        match self.tree.contents(node) {
            Contents::Children(children) => children.iter().for_each(|child| self.descend(child, visit)),
            Contents::Triangles(triangles) => {
                for &index in triangles {
                    let corners = self.placed.triangle(index);
                    let area = triangle::area_vector(&corners) * self.sign;
                    if self.is_hidden(area) {
                        continue;
                    }
                    let bounds = triangle::bounds(&corners);
                    if bounds.distance_squared(DVec3::ZERO) < self.radius * self.radius {
                        let centre = (corners[0] + corners[1] + corners[2]) * (1.0 / 3.0);
                        self.weigh(area, centre, bounds.size().max_element(), Some(&corners), visit);
                    }
                }
            }
        }
    }

    fn is_hidden(&self, area: DVec3) -> bool {
        self.seen_along.is_some_and(|direction| area.dot(direction) >= 0.0)
    }

    #[inline]
    fn weigh(
        &self,
        area: DVec3,
        centre: DVec3,
        size: f64,
        corners: Option<&triangle::Triangle>,
        visit: &mut impl FnMut(Facet),
    ) {
        let (whole, distance) = (area.length(), centre.length());
        let normal = area * whole.recip();
        let area = match corners {
            Some(corners) if size > self.radius * SMALL => triangle::area_in_ball(corners, normal, self.radius),
            _ => whole * ((self.radius - distance) / size).clamp(0.0, 1.0),
        };
        if area > 0.0 && normal.is_finite() {
            visit(Facet { normal, area, distance: distance / self.radius, offset: centre.dot(normal) });
        }
    }
}
