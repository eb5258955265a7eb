use glam::DVec3;

/// A smooth side is this many straight lines.
const CURVE_STEPS: u32 = 24;

/// The corners that a path goes through.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// On the ground or over it, in order. The first says which kind of surface the path keeps to.
    pub corners: Vec<DVec3>,
    /// Whether the last leads back to the first.
    pub closed: bool,
    /// How far each piece spins from lying along the path, in degrees.
    pub heading: f64,
}

impl Route {
    /// An open route.
    pub fn new(corners: impl IntoIterator<Item = DVec3>) -> Self {
        Self { corners: corners.into_iter().collect(), ..Self::default() }
    }

    /// A line for each side, or one for all of a smooth route.
    pub(crate) fn lines(&self, smooth: bool) -> Vec<Line> {
        let count = self.corners.len();
        let corner = |index: usize| {
            self.corners[if self.closed { (index + count - 1) % count } else { index.clamp(1, count) - 1 }]
        };
        let sides =
            (1..count + usize::from(self.closed)).map(|index| [index - 1, index, index + 1, index + 2].map(corner));
        if !smooth {
            return sides.map(|[_, from, to, _]| Line::new(vec![from, to])).collect();
        }
        let curve = |[before, from, to, after]: [DVec3; 4]| {
            // A tangent halves the angle at its corner, and is as long as the side, so that no loop forms.
            let tangent = |a: DVec3, b: DVec3| {
                (a.normalize_or_zero() + b.normalize_or_zero()).normalize_or_zero() * from.distance(to)
            };
            let handles = [from + tangent(from - before, to - from) / 3.0, to - tangent(to - from, after - to) / 3.0];
            (1..=CURVE_STEPS).map(move |step| {
                let share = f64::from(step) / f64::from(CURVE_STEPS);
                let middle = handles[0].lerp(handles[1], share);
                from.lerp(handles[0], share)
                    .lerp(middle, share)
                    .lerp(middle.lerp(handles[1].lerp(to, share), share), share)
            })
        };
        let points: Vec<DVec3> = self.corners.first().copied().into_iter().chain(sides.flat_map(curve)).collect();
        (points.len() > 1).then(|| Line::new(points)).into_iter().collect()
    }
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
