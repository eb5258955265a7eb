//! The lines that show a layout's shape.

use super::scatter::coverage::Coverage;
use crate::geometry::rotation::basis;
use crate::level::layout::Dab;
use crate::level::layout::floorplan::Storey;
use crate::level::{Draft, Layout, Level, Region, Shape, World};
use crate::place::SurfaceFilter;
use glam::DVec3;

const CIRCLE_SIDES: u32 = 48;
/// A line follows the ground in steps of a metre, unless that would take more than this many in all.
const MOST_STEPS: f64 = 2000.0;

/// The lines from each of some points to the next.
pub fn joined(points: impl IntoIterator<Item = DVec3>) -> Vec<[DVec3; 2]> {
    let points: Vec<DVec3> = points.into_iter().collect();
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

/// The points of a circle, with the first again at the end.
pub fn circle(centre: DVec3, up: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..=CIRCLE_SIDES).map(move |side| {
        let (y, x) = (std::f64::consts::TAU * f64::from(side) / f64::from(CIRCLE_SIDES)).sin_cos();
        centre + basis(up, DVec3::X) * DVec3::new(x, y, 0.0) * radius
    })
}

/// A layout's shape, on the ground.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its lines.
    pub edges: Vec<Edge>,
    /// The corners that can be dragged.
    pub corners: Vec<DVec3>,
}

/// One line of an outline.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its ends.
    pub ends: [DVec3; 2],
    /// The place among the corners that a new one on it would take.
    pub place: Option<usize>,
}

impl Outline {
    /// That of one of a level's layouts.
    pub fn of<L: Level + ?Sized>(level: &L, id: L::Id) -> Option<Self> {
        let (layout, draft) = (level.layout(id)?.layout(), Draft::new(level));
        let world = World::bare(&draft, &layout.settings);
        // A building is level, whatever the ground does.
        let follows_the_ground = layout.floorplan().is_none();
        let surface = follows_the_ground
            .then(|| SurfaceFilter::of_layout(&layout, level.members(id).into_iter().collect(), false, &world))
            .flatten();
        let on_the_ground = |point: DVec3| {
            let ground = surface.as_ref().and_then(|surface| surface.under(point, f64::INFINITY, &world));
            ground
                .map(|ground| ground.point)
                .filter(|ground| !layout.bed.is_an_object() || ground.distance(point) < 1.0)
                .unwrap_or(point)
        };
        let edges = edges(&layout);
        let step = (edges.iter().map(|edge| edge.ends[0].distance(edge.ends[1])).sum::<f64>() / MOST_STEPS).max(1.0);
        let draped = |Edge { ends: [from, to], place }: Edge| {
            let count = (from.distance(to) / step).ceil().max(1.0) as u32;
            let points = (0..=count).map(|part| on_the_ground(from.lerp(to, f64::from(part) / f64::from(count))));
            joined(points).into_iter().map(move |ends| Edge { ends, place })
        };
        Some(Self {
            edges: edges.into_iter().flat_map(draped).collect(),
            corners: layout.shape.corners().into_iter().map(on_the_ground).collect(),
        })
    }
}

fn edges(layout: &Layout) -> Vec<Edge> {
    let plain =
        |lines: Vec<[DVec3; 2]>| lines.into_iter().map(|ends| Edge { ends, place: None }).collect::<Vec<Edge>>();
    match &layout.shape {
        Shape::Scatter(region) => {
            let sides = joined(region.outline.iter().chain(region.outline.first()).copied()).into_iter().zip(1..);
            sides
                .map(|(ends, place)| Edge { ends, place: Some(place) })
                .chain(plain(painted_edge(region, layout.bed.up)))
                .collect()
        }
        Shape::Path(route) => {
            let sides = route.lines(layout.settings.path_smooth, 0.0).into_iter().zip(1..);
            sides
                .flat_map(|(side, place)| {
                    joined(side.points).into_iter().map(move |ends| Edge { ends, place: Some(place) })
                })
                .collect()
        }
        Shape::Ring(ring) => plain(joined(circle(ring.centre, DVec3::Y, ring.centre.distance(ring.first)))),
        Shape::Fill(tiling) => {
            let [from, to] = tiling.corners;
            let across = (to - from).project_onto_normalized(tiling.axes.x_axis);
            plain(joined([from, from + across, to, to - across, from]))
        }
        Shape::Building(plan) => {
            let walls = plan.storeys.iter().take(1).flat_map(Storey::outer_walls);
            plain(walls.map(|edge| edge.vertices().map(|vertex| plan.in_world(vertex.vertex(), 0))).collect())
        }
        Shape::Room(_) => Vec::new(),
    }
}

/// The parts of the dabs' rims that have the region on one side only.
fn painted_edge(region: &Region, up: DVec3) -> Vec<[DVec3; 2]> {
    let coverage = Coverage::new(region, up);
    let is_covered = |point: DVec3| coverage.at(coverage.plane.flat(point), |_| true).is_some();
    let edge = |dab: &Dab| {
        let share = |place: usize| dab.sight.get(place % Dab::DIRECTIONS).map_or(1.0, |share| f64::from(*share));
        let mut lines = joined(
            (0..=Dab::DIRECTIONS).map(|place| dab.centre + coverage.plane.direction(place) * dab.radius * share(place)),
        );
        lines.retain(|[from, to]| {
            let [inner, outer] = [0.99, 1.02].map(|share| is_covered(dab.centre.lerp(from.midpoint(*to), share)));
            inner != outer
        });
        lines
    };
    region.dabs.iter().flat_map(edge).collect()
}
