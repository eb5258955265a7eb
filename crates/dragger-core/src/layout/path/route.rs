//! The lines that a route makes.

use crate::geometry::tolerance::AGAINST;
use crate::level::Route;
use glam::DVec3;

/// A smooth side is this many straight lines.
const CURVE_STEPS: usize = 24;
/// A lane's corner is no more than this many times its offset from the path's.
const LONGEST_MITRE: f64 = 3.0;

impl Route {
    /// The same without corners that are in one place.
    pub(super) fn tidied(&self) -> Self {
        let mut corners: Vec<(DVec3, u32)> = self.corners.iter().copied().zip(self.numbers()).collect();
        corners.dedup_by(|a, b| (a.0 - b.0).with_y(0.0).length() <= AGAINST);
        let (corners, numbers): (Vec<DVec3>, Vec<u32>) = corners.into_iter().unzip();
        Self { closed: self.closed && corners.len() > 2, corners, numbers, heading: self.heading }
    }

    /// A line for each side, so many metres to the right of it.
    pub(crate) fn lines(&self, smooth: bool, offset: f64) -> Vec<Line> {
        let count = self.corners.len();
        let corner = |index: usize| {
            self.corners[if self.closed { (index + count - 1) % count } else { index.clamp(1, count) - 1 }]
        };
        let sides =
            (1..count + usize::from(self.closed)).map(|index| [index - 1, index, index + 1, index + 2].map(corner));
        let steps = if smooth { CURVE_STEPS } else { 1 };
        let points = sides.flat_map(|side| {
            (1..=steps).map(move |step| if smooth { on_the_curve(side, step as f64 / steps as f64) } else { side[2] })
        });
        let points: Vec<DVec3> = self.corners.first().copied().into_iter().chain(points).collect();
        let points = if offset == 0.0 { points } else { beside(&points, self.closed, offset) };
        (0..points.len().saturating_sub(1) / steps)
            .map(|side| Line::new(points[side * steps..=(side + 1) * steps].to_vec()))
            .collect()
    }
}

fn on_the_curve([before, from, to, after]: [DVec3; 4], share: f64) -> DVec3 {
    // A tangent halves the angle at its corner, and is as long as the side, so that no loop forms.
    let tangent =
        |a: DVec3, b: DVec3| (a.normalize_or_zero() + b.normalize_or_zero()).normalize_or_zero() * from.distance(to);
    let handles = [from + tangent(from - before, to - from) / 3.0, to - tangent(to - from, after - to) / 3.0];
    let middle = handles[0].lerp(handles[1], share);
    from.lerp(handles[0], share).lerp(middle, share).lerp(middle.lerp(handles[1].lerp(to, share), share), share)
}

/// The points of a line that runs beside another, with mitred corners.
fn beside(points: &[DVec3], closed: bool, offset: f64) -> Vec<DVec3> {
    let rights: Vec<DVec3> =
        points.windows(2).map(|pair| (pair[1] - pair[0]).cross(DVec3::Y).normalize_or_zero()).collect();
    let moved = |(place, point): (usize, &DVec3)| {
        let before = place.checked_sub(1).and_then(|place| rights.get(place)).or(if closed {
            rights.last()
        } else {
            rights.first()
        });
        let after = rights.get(place).or(if closed { rights.first() } else { rights.last() });
        let (before, after) = (before.copied().unwrap_or_default(), after.copied().unwrap_or_default());
        let mitre = (before + after).normalize_or(after);
        point + mitre * offset / mitre.dot(after).max(LONGEST_MITRE.recip())
    };
    points.iter().enumerate().map(moved).collect()
}

/// At least two points, measured as on a map.
#[derive(Clone, Debug)]
pub struct Line {
    pub points: Vec<DVec3>,
    distances: Vec<f64>,
}

impl Line {
    pub fn new(points: Vec<DVec3>) -> Self {
        let mut distances = vec![0.0];
        points
            .windows(2)
            .for_each(|pair| distances.push(distances[distances.len() - 1] + (pair[1] - pair[0]).with_y(0.0).length()));
        Self { points, distances }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point this far along it, and the level way that it goes there.
    pub fn at(&self, distance: f64) -> (DVec3, DVec3) {
        let end = self.distances.partition_point(|&other| other <= distance).clamp(1, self.points.len() - 1);
        let (from, to, length) =
            (self.points[end - 1], self.points[end], self.distances[end] - self.distances[end - 1]);
        (
            from.lerp(to, (distance - self.distances[end - 1]) / length.max(f64::MIN_POSITIVE)),
            (to - from).with_y(0.0).normalize_or(DVec3::X),
        )
    }
}
