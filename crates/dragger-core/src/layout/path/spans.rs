//! Divides a route into pieces that meet end to end. Where no count of them fits a side within a
//! tenth, the side's corners give way.

use super::route::{Line, Route};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A piece is stretched or squeezed by at most this share, with a little to spare.
const MOST_STRETCH: f64 = 0.098;
const ROUNDS: usize = 24;
/// In these first rounds, a side may still change its count of pieces.
const COUNTING_ROUNDS: usize = 2;

/// Where one piece goes.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// Its joints, on the ground.
    pub from: DVec3,
    pub to: DVec3,
    /// How far it stops short of each, to leave room for a corner or a post.
    pub trims: [f64; 2],
    /// The widest gap that a dip or a crest opens at its start.
    pub wedge: f64,
    /// Its place among the pieces that were asked about.
    pub piece: usize,
    side: usize,
}

/// A piece's length, height and thickness.
pub type Size = DVec3;

pub struct Divider<'a> {
    /// The size of the piece at some place in a side.
    pub size: &'a dyn Fn(usize, usize) -> (usize, Size),
    pub post: Option<Size>,
    pub ground: &'a dyn Fn(DVec3) -> DVec3,
    pub smooth: bool,
    pub plumb: bool,
    pub most: usize,
}

impl Span {
    pub fn chord(&self, plumb: bool) -> DVec3 {
        if plumb { (self.to - self.from).with_y(0.0) } else { self.to - self.from }
    }

    pub fn length(&self, plumb: bool) -> f64 {
        self.chord(plumb).length() - self.trims[0] - self.trims[1]
    }
}

struct Leg {
    line: Line,
    pieces: Vec<(usize, Size)>,
    /// How much of the line each takes.
    shares: Vec<f64>,
    /// The line's length for each metre of pieces.
    slack: f64,
}

impl Leg {
    fn natural(&self) -> f64 {
        self.pieces.iter().map(|(_, size)| size.x).sum()
    }
}

impl Divider<'_> {
    /// `None` if the route takes too many pieces.
    pub fn divide(&self, route: &Route) -> Option<Vec<Span>> {
        let mut route = route.clone();
        let side = |line: Line| Leg { line, pieces: Vec::new(), shares: Vec::new(), slack: 1.0 };
        let (mut sides, mut spans): (Vec<Leg>, Vec<Span>) =
            (route.lines(self.smooth).into_iter().map(side).collect(), Vec::new());
        for round in 0..ROUNDS {
            let mut room = self.most;
            for (index, (side, line)) in sides.iter_mut().zip(route.lines(self.smooth)).enumerate() {
                side.line = line;
                if round < COUNTING_ROUNDS {
                    side.pieces = self.count(index, side.line.length() / side.slack, room)?;
                    side.shares = side.pieces.iter().map(|(_, size)| size.x / side.natural()).collect();
                    room -= side.pieces.len();
                }
            }
            spans = self.spans(&sides, route.closed);
            let (mut is_even, mut wants) = (true, Vec::new());
            for (side, own) in sides.iter_mut().zip(spans.chunk_by(|a, b| a.side == b.side)) {
                let total = own.iter().map(|span| span.length(self.plumb)).sum::<f64>().max(0.1 * side.line.length());
                let (natural, length) = (side.natural(), side.line.length().max(f64::MIN_POSITIVE));
                for ((share, (_, size)), span) in side.shares.iter_mut().zip(&side.pieces).zip(own) {
                    let lack = size.x * total / natural - span.length(self.plumb);
                    is_even &= lack.abs() <= 1e-4;
                    *share = (*share + lack / total.max(length)).max(0.5 * *share);
                }
                side.slack = length / total;
                wants.push(total.clamp(natural * (1.0 - MOST_STRETCH), natural * (1.0 + MOST_STRETCH)) - total);
            }
            if round >= COUNTING_ROUNDS - 1 {
                if is_even && wants.iter().all(|want| want.abs() <= 1e-3) {
                    break;
                }
                self.give_way(&mut route, &sides, &wants);
            }
        }
        Some(spans)
    }

    /// The pieces whose whole length is nearest to a side's.
    fn count(&self, side: usize, length: f64, most: usize) -> Option<Vec<(usize, Size)>> {
        let (mut pieces, mut total) = (Vec::new(), 0.0);
        loop {
            let next = (self.size)(side, pieces.len());
            if !pieces.is_empty() && (total + next.1.x) * total >= length * length {
                return Some(pieces);
            }
            total += next.1.x;
            pieces.push(next);
            (pieces.len() <= most).then_some(())?;
        }
    }

    /// Moves the corners, so that each side grows by what it wants.
    fn give_way(&self, route: &mut Route, sides: &[Leg], wants: &[f64]) {
        let count = route.corners.len();
        for (index, (Leg { line, .. }, &want)) in sides.iter().zip(wants).enumerate() {
            let push = line.at(line.length()).1 * want;
            match (self.smooth, route.closed) {
                (true, true) => {
                    let centre = route.corners.iter().sum::<DVec3>() / count as f64;
                    route
                        .corners
                        .iter_mut()
                        .for_each(|corner| *corner += (*corner - centre).with_y(0.0) * want / line.length());
                }
                (true, false) => route.corners[count - 1] += push,
                (false, true) => {
                    route.corners[index] -= push * 0.5;
                    route.corners[(index + 1) % count] += push * 0.5;
                }
                (false, false) => route.corners[index + 1] += push,
            }
        }
    }

    fn spans(&self, sides: &[Leg], closed: bool) -> Vec<Span> {
        let (mut spans, mut sizes): (Vec<Span>, Vec<Size>) = Default::default();
        let end = self.post.map_or(0.0, |post| post.x * 0.5);
        for (side, Leg { line, pieces, shares, .. }) in sides.iter().enumerate() {
            let (whole, mut along, mut from) = (shares.iter().sum::<f64>(), 0.0, (self.ground)(line.points[0]));
            for (&(piece, size), share) in pieces.iter().zip(shares) {
                along += share / whole;
                let to = (self.ground)(line.at(along * line.length()).0);
                spans.push(Span {
                    from: std::mem::replace(&mut from, to),
                    to,
                    trims: [end; 2],
                    wedge: 0.0,
                    piece,
                    side,
                });
                sizes.push(size);
            }
        }
        for next in usize::from(!closed)..spans.len() {
            let last = (next + spans.len() - 1) % spans.len();
            let ([before, after], wedge) =
                self.joint([last, next].map(|index| (spans[index].chord(self.plumb), sizes[index])));
            (spans[last].trims[1], spans[next].trims[0], spans[next].wedge) = (before, after, wedge);
        }
        spans
    }

    /// How far two pieces stop short of their joint, and the wedge between them. With no post, the
    /// first runs on round the corner, and the second butts against it.
    fn joint(&self, [(into, first), (out, second)]: [(DVec3, Size); 2]) -> ([f64; 2], f64) {
        let way = |chord: DVec3| chord.xz().normalize_or(DVec2::X);
        let turned = DVec2::new(way(into).dot(way(out)), way(into).perp_dot(way(out)));
        let clear_of = |back: f64, front: f64, half: f64| {
            reach([(back, -half), (front, -half), (front, half), (back, half)].map(DVec2::from), turned, second.z * 0.5)
        };
        let before = self.post.map_or(-first.z * 0.5 * turned.y.powi(2), |post| post.x * 0.5);
        let after = clear_of(-first.x, -before, first.z * 0.5).min(2.0 * first.z.max(second.z));
        let after = self.post.map_or(after, |post| after.max(clear_of(-post.x * 0.5, post.x * 0.5, post.z * 0.5)));
        let pitch = |chord: DVec3| chord.y.atan2(chord.xz().length());
        let dip = first.y.min(second.y) * ((pitch(out) - pitch(into)) * 0.5).tan();
        // Tops that lean together meet head on only where the line runs straight.
        let room = dip.max(0.0) * turned.x.max(0.0);
        ([before + room, after + room], 2.0 * dip.abs())
    }
}

/// How far a rectangle reaches along a way from the origin, within a strip that is `half` to each side of it.
fn reach(corners: [DVec2; 4], way: DVec2, half: f64) -> f64 {
    let corners = corners.map(|corner| DVec2::new(way.dot(corner), way.perp_dot(corner)));
    let crossings = (0..4).flat_map(|index| {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        let shares = [half, -half].map(|edge| (edge - from.y) / (to.y - from.y));
        shares.into_iter().filter(|share| (0.0..=1.0).contains(share)).map(move |share| from.lerp(to, share).x)
    });
    corners.iter().filter(|corner| corner.y.abs() <= half).map(|corner| corner.x).chain(crossings).fold(0.0, f64::max)
}
