//! The surfaces of a prop that others can stand on, or back onto.

use super::piece::heading_of;
use crate::edit::dice::Dice;
use crate::geometry::triangle::Triangle;
use crate::geometry::{Bounds, Solid, triangle};
use glam::{DQuat, DVec3};
use std::collections::BTreeMap;

/// The cosine of the steepest slope that is stood on, and the sine of the greatest lean of a wall.
const GENTLE: f64 = 0.85;
const UPRIGHT: f64 = 0.2;
/// Triangles this close in height are one top, and this close in depth one side.
const ONE_TOP: f64 = 0.03;
const ONE_SIDE: f64 = 0.3;
/// A surface with less than this share of the largest one's area is a detail.
const DETAIL: f64 = 0.2;

/// Things to choose among, each as often as its weight says.
pub struct Urn<T>(Vec<(f64, T)>);

impl<T> FromIterator<(f64, T)> for Urn<T> {
    fn from_iter<I: IntoIterator<Item = (f64, T)>>(weighted: I) -> Self {
        let running =
            weighted.into_iter().filter(|(weight, _)| *weight > 0.0).scan(0.0, |sum: &mut f64, (weight, thing)| {
                *sum += weight;
                Some((*sum, thing))
            });
        Self(running.collect())
    }
}

impl<T> Urn<T> {
    pub fn total(&self) -> f64 {
        self.0.last().map_or(0.0, |(sum, _)| *sum)
    }

    pub fn draw(&self, dice: &mut Dice) -> Option<&T> {
        let drawn = dice.share() * self.total();
        self.0.get(self.0.partition_point(|(sum, _)| *sum <= drawn)).map(|(_, thing)| thing)
    }
}

/// A table's top, a shelf, a seat or a floor.
pub struct Top {
    triangles: Urn<Triangle>,
    /// Along its prop's own heading.
    pub extent: Bounds,
    pub is_detail: bool,
}

impl Top {
    pub fn area(&self) -> f64 {
        self.triangles.total()
    }

    pub fn point(&self, dice: &mut Dice) -> Option<DVec3> {
        let [a, b, c] = *self.triangles.draw(dice)?;
        Some(a.lerp(b.lerp(c, dice.share()), dice.share().sqrt()))
    }
}

/// An upright face.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// Its +Z is the face's normal.
    pub frame: DQuat,
    /// In that frame, with no depth.
    pub extent: Bounds,
    pub area: f64,
}

impl Side {
    pub fn normal(&self) -> DVec3 {
        self.frame * DVec3::Z
    }

    /// The point of its foot that is so far along.
    pub fn at(&self, along: f64) -> DVec3 {
        self.frame * self.extent.min.with_x(along)
    }

    pub fn along(&self, point: DVec3) -> f64 {
        (self.frame * DVec3::X).dot(point)
    }
}

/// Each triangle, with its outward normal and its area.
fn facets(solids: &[Solid<u32>]) -> impl Iterator<Item = (Triangle, DVec3, f64)> {
    solids.iter().flat_map(|solid| {
        let winding = solid.transform().matrix3.determinant().signum();
        solid.mesh().triangles().filter_map(move |corners| {
            let corners = corners.map(|corner| solid.transform().transform_point3(corner));
            let area = triangle::area_vector(&corners) * winding;
            Some((corners, area.try_normalize()?, area.length()))
        })
    })
}

fn extent<'a>(triangles: impl Iterator<Item = &'a Triangle>, frame: DQuat) -> Bounds {
    Bounds::of(triangles.flatten().map(|&corner| frame.inverse() * corner))
}

pub fn tops(solids: &[Solid<u32>], frame: DQuat) -> Vec<Top> {
    let upward = facets(solids).filter(|(_, normal, _)| normal.y >= GENTLE);
    let mut upward: Vec<(Bounds, f64, Triangle)> =
        upward.map(|(corners, _, area)| (triangle::bounds(&corners), area, corners)).collect();
    upward.sort_by(|a, b| a.0.min.y.total_cmp(&b.0.min.y));
    let top = |level: &[(Bounds, f64, Triangle)]| Top {
        triangles: level.iter().map(|&(_, area, corners)| (area, corners)).collect(),
        extent: extent(level.iter().map(|(.., corners)| corners), frame),
        is_detail: false,
    };
    let mut tops: Vec<Top> = upward.chunk_by(|a, b| b.0.min.y <= a.0.max.y + ONE_TOP).map(top).collect();
    let largest = tops.iter().map(Top::area).fold(0.0, f64::max);
    tops.iter_mut().for_each(|top| top.is_detail = top.area() < DETAIL * largest);
    tops
}

pub fn sides(solids: &[Solid<u32>]) -> Vec<Side> {
    let mut by_degree: BTreeMap<i64, Vec<(Triangle, DVec3, f64)>> = BTreeMap::new();
    for facet in facets(solids).filter(|(_, normal, _)| normal.y.abs() <= UPRIGHT) {
        // The offset keeps the usual headings away from the edges between two degrees.
        let degree = (heading_of(facet.1).to_degrees() + 0.3).rem_euclid(360.0) as i64;
        by_degree.entry(degree).or_default().push(facet);
    }
    let mut sides = Vec::new();
    for mut facets in by_degree.into_values() {
        let normal = facets.iter().map(|(_, normal, area)| normal.with_y(0.0) * *area).sum::<DVec3>().normalize();
        let (frame, depth) = (DQuat::from_rotation_y(heading_of(normal)), |corners: &Triangle| corners[0].dot(normal));
        facets.sort_by(|a, b| depth(&a.0).total_cmp(&depth(&b.0)));
        for plane in facets.chunk_by(|a, b| depth(&b.0) - depth(&a.0) <= ONE_SIDE) {
            let area: f64 = plane.iter().map(|(.., area)| area).sum();
            let middle = plane.iter().map(|(corners, _, area)| depth(corners) * area).sum::<f64>() / area;
            let Bounds { min, max } = extent(plane.iter().map(|(corners, ..)| corners), frame);
            sides.push(Side { frame, extent: Bounds { min: min.with_z(middle), max: max.with_z(middle) }, area });
        }
    }
    let largest = sides.iter().map(|side| side.area).fold(0.0, f64::max);
    sides.retain(|side| side.area >= DETAIL * largest);
    sides
}
