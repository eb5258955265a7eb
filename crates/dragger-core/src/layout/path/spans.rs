//! Divides a route into pieces that meet end to end. Where no count of them fits a side within a
//! tenth, the side's corners give way.

use super::route::Line;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::level::Route;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A piece is stretched or squeezed by at most this share, with a little to spare.
pub const MOST_STRETCH: f64 = 0.098;
/// Nobody sees a wedge of this many metres, and a bend of more than that is a corner.
const NARROWEST_WEDGE: f64 = 0.004;
const SHARPEST_BEND: f64 = 85.0_f64.to_radians();
const ROUNDS: usize = 24;
/// Pieces are even if none is this many metres off its share of a side.
const EVEN: f64 = 5e-4;
/// On rough ground they never are, and more rounds than this do no good.
const EVENING_ROUNDS: usize = 5;
const EASINGS: usize = 4;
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
    /// Its side, and its place in that.
    pub side: usize,
    pub place: usize,
    pub is_plumb: bool,
    /// It overlaps a neighbour to close the wedge of a bend, and is every other one of those.
    pub overlaps: bool,
    pub is_odd: bool,
}

/// A piece's length, height and thickness.
pub type Size = DVec3;

pub struct Divider<'a> {
    /// The size of the piece at some place in a side.
    pub size: &'a dyn Fn(usize, usize) -> (usize, Size),
    pub post: Option<Size>,
    pub ground: &'a dyn Fn(DVec3) -> DVec3,
    pub smooth: bool,
    /// To the right of the route. Only the middle lane moves its corners.
    pub offset: f64,
    /// For each side.
    pub plumb: Vec<bool>,
    pub overlaps_on_bends: bool,
    /// The share by which a piece may be stretched or squeezed.
    pub stretch: f64,
    pub most: usize,
}

impl Span {
    pub fn chord(&self) -> DVec3 {
        if self.is_plumb { (self.to - self.from).with_y(0.0) } else { self.to - self.from }
    }

    pub fn length(&self) -> f64 {
        self.chord().length() - self.trims[0] - self.trims[1]
    }
}

#[derive(Clone)]
struct Leg {
    /// Its place among the route's sides.
    side: usize,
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

    /// Passes on to its neighbour what each piece has too much or too little, from each end inward.
    fn ease(&mut self, spans: &[Span]) {
        let (mut lengths, last): (Vec<f64>, usize) = (spans.iter().map(Span::length).collect(), spans.len() - 1);
        for (own, next) in (0..last).zip(1..).chain((1..=last).rev().map(|own| (own, own - 1))) {
            let size = self.pieces[own].1.x;
            let excess = lengths[own] - lengths[own].clamp(size * (1.0 - MOST_STRETCH), size * (1.0 + MOST_STRETCH));
            (lengths[own], lengths[next]) = (lengths[own] - excess, lengths[next] + excess);
            self.shares[own] -= excess / self.line.length();
            self.shares[next] += excess / self.line.length();
        }
    }

    fn fits(&self, spans: &[Span]) -> bool {
        let fits = |(span, (_, size)): (&Span, &(usize, Size))| (span.length() / size.x - 1.0).abs() < 0.1;
        self.shares.iter().all(|share| *share > 0.0) && spans.iter().zip(&self.pieces).all(fits)
    }
}

impl Divider<'_> {
    /// The spans, and the route with its corners where they end up. `None` if it takes too many pieces.
    pub fn divide(&self, route: &Route) -> Option<(Vec<Span>, Route)> {
        let (mut spans, route) = self.fitted(route)?;
        for span in spans.iter_mut().filter(|span| span.is_plumb) {
            (span.from, span.to) = ((self.ground)(span.from), (self.ground)(span.to));
        }
        Some((spans, route))
    }

    fn fitted(&self, route: &Route) -> Option<(Vec<Span>, Route)> {
        let mut route = route.clone();
        let even = self.balance(&mut route, 0)?;
        // An even side would shift from end to end whenever the next one turns. So unless it fits as it is, only its ends give.
        let local = |(leg, own): (&Leg, &[Span])| {
            let is_exact = (own.iter().map(Span::length).sum::<f64>() - leg.natural()).abs() <= CONTACT;
            (!is_exact).then(|| self.alone(leg, &route)).flatten().unwrap_or_else(|| leg.clone())
        };
        let mut legs: Vec<Leg> =
            even.iter().zip(self.spans(&even, route.closed).chunk_by(|a, b| a.side == b.side)).map(local).collect();
        for round in 0..2 * EASINGS {
            let spans = self.spans(&legs, route.closed);
            let mut is_done = true;
            for ((leg, even), own) in legs.iter_mut().zip(&even).zip(spans.chunk_by(|a, b| a.side == b.side)) {
                if leg.shares != even.shares && !leg.fits(own) {
                    is_done = false;
                    if round < EASINGS { leg.ease(own) } else { leg.clone_from(even) }
                }
            }
            if is_done {
                return Some((spans, route));
            }
        }
        Some((self.spans(&even, route.closed), route))
    }

    fn divides_each_side_alone(&self, route: &Route) -> bool {
        !self.smooth && self.stretch > 0.0 && route.corners.len() > 2
    }

    /// A straight side, divided as if it had no others. Its first and last pieces then reach to its real ends.
    fn alone(&self, leg: &Leg, route: &Route) -> Option<Leg> {
        let ends = [leg.side, leg.side + 1].map(|place| route.corners[place % route.corners.len()]);
        let mut side = self.divides_each_side_alone(route).then(|| Route::new(ends))?;
        let Leg { line, pieces, mut shares, .. } = self.balance(&mut side, leg.side)?.pop()?;
        let (whole, (start, way)) = (shares.iter().sum::<f64>(), leg.line.at(0.0));
        let before = (line.points[0] - start).dot(way);
        shares.iter_mut().for_each(|share| *share *= line.length() / whole);
        *shares.first_mut()? += before;
        *shares.last_mut()? += leg.line.length() - line.length() - before;
        shares.iter_mut().for_each(|share| *share /= leg.line.length());
        (side.corners == ends && shares.iter().all(|share| *share > 0.0)).then(|| Leg { pieces, shares, ..leg.clone() })
    }

    /// Divides each side evenly. `first` is the place of the route's first side.
    fn balance(&self, route: &mut Route, first: usize) -> Option<Vec<Leg>> {
        let leg = |(line, side): (Line, usize)| Leg { side, line, pieces: Vec::new(), shares: Vec::new(), slack: 1.0 };
        let mut sides: Vec<Leg> = route.lines(self.smooth, self.offset).into_iter().zip(first..).map(leg).collect();
        for round in 0..ROUNDS {
            let mut room = self.most;
            for (side, line) in sides.iter_mut().zip(route.lines(self.smooth, self.offset)) {
                side.line = line;
                if round < COUNTING_ROUNDS {
                    side.pieces = self.count(side.side, side.line.length() / side.slack, room)?;
                    side.shares = side.pieces.iter().map(|(_, size)| size.x / side.natural()).collect();
                    room -= side.pieces.len();
                }
            }
            let spans = self.spans(&sides, route.closed);
            let (mut is_even, mut wants) = (true, Vec::new());
            for (side, own) in sides.iter_mut().zip(spans.chunk_by(|a, b| a.side == b.side)) {
                let total = own.iter().map(|span| span.length()).sum::<f64>().max(0.1 * side.line.length());
                let (natural, length) = (side.natural(), side.line.length().max(f64::MIN_POSITIVE));
                let lacks =
                    side.pieces.iter().zip(own).map(|((_, size), span)| size.x * total / natural - span.length());
                // A side that is even enough stays as it is, however long the others take. So does one that is to be divided alone.
                let will_do =
                    self.divides_each_side_alone(route) && (total - natural).abs() > CONTACT && side.fits(own);
                if !will_do && lacks.clone().any(|lack| lack.abs() > EVEN) {
                    is_even = false;
                    for (share, lack) in side.shares.iter_mut().zip(lacks) {
                        *share = (*share + lack / total.max(length)).max(0.5 * *share);
                    }
                }
                side.slack = length / total;
                let fitting = total.clamp(natural * (1.0 - self.stretch), natural * (1.0 + self.stretch));
                wants.push(if self.offset == 0.0 { fitting - total } else { 0.0 });
            }
            if round >= COUNTING_ROUNDS - 1 {
                if (is_even || round >= EVENING_ROUNDS) && wants.iter().all(|want| want.abs() <= 1e-3) {
                    break;
                }
                self.give_way(route, &sides, &wants);
            }
        }
        Some(sides)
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
            if route.closed {
                route.corners[index] -= push * 0.5;
                route.corners[(index + 1) % count] += push * 0.5;
            } else {
                route.corners[index + 1] += push;
            }
        }
    }

    fn spans(&self, sides: &[Leg], closed: bool) -> Vec<Span> {
        let (mut spans, mut sizes): (Vec<Span>, Vec<Size>) = Default::default();
        let end = self.post.map_or(0.0, |post| post.x * 0.5);
        for &Leg { side, ref line, ref pieces, ref shares, .. } in sides {
            // The length of a plumb piece does not depend on the ground.
            let ground = |point: DVec3| if self.plumb[side] { point } else { (self.ground)(point) };
            let (whole, mut along, mut from) = (shares.iter().sum::<f64>(), 0.0, ground(line.points[0]));
            for (place, (&(piece, size), share)) in pieces.iter().zip(shares).enumerate() {
                along += share / whole;
                let to = ground(line.at(along * line.length()).0);
                spans.push(Span {
                    from: std::mem::replace(&mut from, to),
                    to,
                    trims: [end; 2],
                    wedge: 0.0,
                    piece,
                    side,
                    place,
                    is_plumb: self.plumb[side],
                    overlaps: false,
                    // A side's last piece meets the next one's first.
                    is_odd: place % 2 == 1 || place + 1 == pieces.len(),
                });
                sizes.push(size);
            }
        }
        for next in usize::from(!closed)..spans.len() {
            let last = (next + spans.len() - 1) % spans.len();
            let pieces = [last, next].map(|index| (spans[index].chord(), sizes[index]));
            let (mut trims, wedge) = self.joint(pieces);
            if let Some(overlap) = self.mitre(pieces) {
                (trims, spans[last].overlaps, spans[next].overlaps) = ([-overlap; 2], true, true);
            }
            let [before, after] = trims;
            (spans[last].trims[1], spans[next].trims[0], spans[next].wedge) = (before, after, wedge);
        }
        spans
    }

    /// How far two tiles run on past their joint for their outer corners to meet, if it is on a bend. Round a square corner, one butts on the other.
    fn mitre(&self, [(into, first), (out, second)]: [(DVec3, Size); 2]) -> Option<f64> {
        let (angle, half) = (into.xz().angle_to(out.xz()).abs(), 0.5 * first.z.max(second.z));
        let overlap = half * (0.5 * angle).tan();
        (self.overlaps_on_bends && self.post.is_none() && overlap > NARROWEST_WEDGE && angle < SHARPEST_BEND)
            .then_some(overlap)
    }

    /// How far two pieces stop short of their joint, and the wedge between them. With no post, the
    /// first runs on round the corner, and the second butts against it.
    fn joint(&self, [(into, first), (out, second)]: [(DVec3, Size); 2]) -> ([f64; 2], f64) {
        let way = |chord: DVec3| chord.xz().normalize_or(DVec2::X);
        let turned = DVec2::new(way(into).dot(way(out)), way(into).perp_dot(way(out)));
        let is_straight = turned.x > 0.0 && turned.y.abs() < NOISE;
        let clear_of = |back: f64, front: f64, half: f64| {
            if is_straight {
                return front.max(0.0);
            }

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
