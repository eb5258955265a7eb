//! The items of one lane.

use super::lanes::Lane;
use super::piece::Piece;
use super::route::Line;
use super::spans::{Divider, MOST_STRETCH, Size, Span};
use super::{Grounds, MOST_PIECES};
use crate::edit::wish::Wish;
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::geometry::{Bounds, Ray, Solid};
use crate::layout::item::{Give, Item, Wanted, key_of};
use crate::layout::placer::Placer;
use crate::level::{Key, Layout, Refusal, Route, Scene, World};
use glam::{DQuat, DVec3};
use std::cell::RefCell;

/// Leaning pieces may open a wedge of this many metres between them. A wider one is a hole.
const WIDEST_WEDGE: f64 = 0.15;
/// Every other tile of those that overlap on a bend is this much thinner, or the two would flicker.
const THINNER: f64 = 0.003;
/// A piece that something crosses is cut in two, if each part has this share of it.
const SMALLEST_PART: f64 = 0.2;

pub struct Paver<'a, S: Scene> {
    pub layout: &'a Layout,
    pub placer: &'a Placer<S::Id>,
    pub world: &'a World<'a, S>,
    pub pieces: &'a [Piece<'a, S::Id>],
    pub lane: &'a Lane,
    pub grounds: &'a RefCell<&'a mut Grounds>,
}

/// What a lane has at a place.
#[derive(Clone, Copy)]
enum Part {
    Piece,
    SecondHalf,
    Post,
}

impl<S: Scene> Paver<'_, S> {
    fn key(&self, side: u32, place: usize, part: Part) -> Key {
        key_of([self.lane.salt, side.into(), place as i64, part as i64])
    }

    fn ground(&self, point: DVec3) -> DVec3 {
        let under = || self.placer.surface.under(point, f64::INFINITY, self.world).map_or(point, |ground| ground.point);
        let bits = point.to_array().map(|value| value.to_bits().cast_signed());
        self.grounds.borrow_mut().get(key_of(bits.into_iter().chain([self.layout.age.into()])), under)
    }

    fn is_plumb(&self) -> bool {
        let settings = &self.layout.settings;
        let stays_upright = |&place: &usize| {
            let prop = &self.pieces[place].model.measured.prop;
            prop.is_kit() || !prop.profile.apply(settings).surface_align
        };
        settings.path_plumb || !self.lane.posts.is_empty() || self.lane.pieces.iter().any(stays_upright)
    }

    /// A piece that is beside the path has its front to it.
    fn turned(&self, piece: &Piece<S::Id>, way: DVec3, up: DVec3) -> DQuat {
        let (along, inward) = (piece.turned(way, up), way.cross(DVec3::Y) * -self.lane.offset);
        if (along * piece.model.measured.forward()).dot(inward) < -CONTACT { piece.turned(-way, up) } else { along }
    }

    /// So far from each other, from the first corner on.
    pub fn spaced(&self, route: &Route, wanted: &mut Wanted<S::Id>) {
        let (every, lines) = (self.lane.every, route.lines(self.layout.settings.path_smooth, 0.0));
        let Some(&first) = route.corners.first() else { return };
        let line = Line::new([first; 2].into_iter().chain(lines.into_iter().flat_map(|line| line.points)).collect());
        let length = line.length() - if route.closed { 0.5 * every } else { -CONTACT };
        for place in (0..).take_while(|&place| place as f64 * every <= length) {
            if place == MOST_PIECES {
                return wanted.refusals.push(Refusal::Limit(MOST_PIECES));
            }
            let ((point, way), key) = (line.at(place as f64 * every), self.key(0, place, Part::Piece));
            let entry = self.layout.winner(&self.lane.pieces, key);
            let (piece, point) = (&self.pieces[entry], self.ground(point + way.cross(DVec3::Y) * self.lane.offset));
            let upright = Wish { rotation: self.turned(piece, way, DVec3::Y), bedded: true, ..Wish::at(point) };
            let leaning = Wish { heading: Some(0.0), bedded: false, may_tip: piece.size.y < piece.size.z, ..upright };
            wanted.items.push(match self.is_plumb() {
                true => Item::new(key, entry, upright),
                false => Item { otherwise: Some(upright.into()), ..Item::new(key, entry, leaning) },
            });
        }
    }

    /// `None` if it takes too many pieces. The middle lane moves the route's corners where it has to.
    pub fn end_to_end(&self, route: &mut Route) -> Option<Vec<Item>> {
        let numbers = route.numbers();
        let size = |side: usize, place: usize| {
            let piece = self.layout.winner(&self.lane.pieces, self.key(numbers[side], place, Part::Piece));
            (piece, self.pieces[piece].size)
        };
        let mut divider = Divider {
            size: &size,
            post: self.lane.posts.iter().map(|&post| self.pieces[post].size).reduce(Size::max),
            ground: &|point| self.ground(point),
            smooth: self.layout.settings.path_smooth,
            offset: self.lane.offset,
            plumb: vec![self.is_plumb(); numbers.len()],
            overlaps_on_bends: self.lane.pieces.iter().all(|&place| self.pieces[place].is_paving()),
            stretch: if self.layout.settings.path_stretch { MOST_STRETCH } else { 0.0 },
            most: MOST_PIECES,
        };
        let (mut spans, mut given_way) = divider.divide(route)?;
        // A side leans with the ground, unless that leaves a hole or a piece that falls.
        let unfit: Vec<usize> =
            spans.iter().filter(|span| !span.is_plumb && !self.can_lean(span)).map(|span| span.side).collect();
        if !unfit.is_empty() {
            unfit.into_iter().for_each(|side| divider.plumb[side] = true);
            (spans, given_way) = divider.divide(route)?;
        }
        *route = given_way;

        let first = spans.first().filter(|_| !route.closed).map(|span| (span, span.from, 0));
        let joints = first.into_iter().chain(spans.iter().map(|span| (span, span.to, span.place + 1)));
        let post = |(span, joint, place): (&Span, DVec3, usize)| {
            let key = self.key(numbers[span.side], place, Part::Post);
            let entry = self.layout.winner(&self.lane.posts, key);
            let rotation = self.pieces[entry].turned(span.chord().with_y(0.0), DVec3::Y);
            Item::new(key, entry, Wish { rotation, bedded: true, ..Wish::at(joint) })
        };
        let posts = joints.filter(|_| !self.lane.posts.is_empty()).map(post);
        let pieces = spans.iter().flat_map(|span| {
            let parts = self.cut(span).into_iter().zip([Part::Piece, Part::SecondHalf]);
            parts.map(|(span, part)| self.item(self.key(numbers[span.side], span.place, part), &span))
        });
        Some(posts.chain(pieces).collect())
    }

    /// The way up across a span, where it lies on the ground.
    fn lean(&self, span: &Span) -> DVec3 {
        let (way, point) = (span.chord().normalize_or(DVec3::X), span.from.midpoint(span.to));
        let across = way.cross(DVec3::Y).normalize_or_zero() * self.pieces[span.piece].size.z.max(AGAINST) * 0.5;
        (self.ground(point + across) - self.ground(point - across)).cross(way).normalize_or(DVec3::Y)
    }

    fn can_lean(&self, span: &Span) -> bool {
        let (piece, surface) = (&self.pieces[span.piece], &self.placer.surface);
        let sideways = self.lean(span).dot(span.chord().cross(DVec3::Y).normalize_or_zero()).abs();
        let topples = !piece.is_paving() && sideways * piece.size.y > 0.8 * piece.size.z;
        let beneath = Bounds::of([span.from, span.to]).grown(0.5 * piece.width);
        let has_a_step = || {
            self.world
                .solids(&beneath)
                .into_iter()
                .any(|solid| surface.is_a_step(solid) && solid.bounds().intersects(&beneath))
        };
        (span.wedge <= WIDEST_WEDGE || piece.is_paving()) && !topples && !has_a_step()
    }

    /// A span, or its two parts on each side of something that crosses it.
    fn cut(&self, span: &Span) -> Vec<Span> {
        let (piece, way) = (&self.pieces[span.piece], span.chord().normalize_or(DVec3::X));
        let (length, rise) = (span.length(), DVec3::Y * 0.5 * piece.size.y);
        let is_in_the_way = |solid: &Solid<S::Id>| {
            !self.placer.surface.includes(solid) && (!solid.is_kit() || !piece.model.measured.prop.is_kit())
        };
        let free = |end: DVec3, way: DVec3| {
            let hit = self.world.cast_ray(&Ray::new(end + rise, way), length, is_in_the_way);
            hit.filter(|hit| !hit.from_behind && hit.distance >= SMALLEST_PART * length).map(|hit| hit.distance)
        };
        let before = free(span.from + way * span.trims[0], way);
        let Some((before, after)) = before
            .filter(|_| self.layout.settings.path_stretch)
            .and_then(|before| Some((before, free(span.to - way * span.trims[1], -way)?)))
        else {
            return vec![*span];
        };
        let [start, end] = span.trims;
        vec![
            Span { trims: [start, end + length - before], ..*span },
            Span { trims: [start + length - after, end], ..*span },
        ]
    }

    fn item(&self, key: Key, span: &Span) -> Item {
        let (piece, way) = (&self.pieces[span.piece], span.chord().normalize_or(DVec3::X));
        let (measured, length) = (&piece.model.measured, span.length().max(AGAINST));
        let rotation = self.turned(piece, way, if span.is_plumb { DVec3::Y } else { self.lean(span) });
        let mut point = span.from.midpoint(span.to) + way * (span.trims[0] - span.trims[1]) * 0.5;
        if measured.prop.is_kit() {
            // A kit's wall may be at the edge of its cell. Then that edge is on the line, and the pivot on the grid.
            let (across, half) = (way.cross(DVec3::Y).normalize_or_zero(), 0.5 * piece.size.x);
            let aside = (rotation * measured.foot(measured.footing.side)).dot(across);
            point += across * (aside - (aside / half).round() * half);
        }
        let bedded = span.is_plumb && !measured.prop.is_kit();
        let mut wish = Wish {
            rotation,
            bedded,
            may_tip: piece.is_paving(),
            may_overlap: span.overlaps,
            ..Wish::at(self.ground(point))
        };
        let mut give = Give::Not;
        if self.layout.settings.path_stretch {
            give = Give::Lengthwise { way, axis: piece.axis, length };
            wish.stretch[piece.axis] =
                if (length - piece.size.x).abs() < 0.1 * CONTACT { 1.0 } else { length / piece.size.x };
            if span.overlaps && span.is_odd && piece.size.y > 4.0 * THINNER {
                wish.stretch[measured.footing.side.axis] = 1.0 - THINNER / piece.size.y;
            }
        }
        Item {
            otherwise: (!bedded).then(|| Wish { bedded: true, ..wish }.into()),
            give,
            ..Item::new(key, span.piece, wish)
        }
    }
}
