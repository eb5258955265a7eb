//! Fences, walls and paving along a route.

mod route;
mod spans;

pub use route::Route;

use super::placer::{Fit, Miss, Placer, miss};
use crate::edit::refused;
use crate::edit::stock::{Model, Stock};
use crate::edit::wish::Wish;
use crate::geometry::rotation::{basis, between, nearest_axis};
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::level::{Blocked, Draft, Level, Pick, Plan, Refusal, Settings, World};
use crate::place::SurfaceFilter;
use glam::{DQuat, DVec3};
use route::Line;
use spans::{Divider, Size, Span};

/// The most pieces in one path.
pub const MOST_PIECES: usize = 2000;
/// Leaning pieces may open a wedge of this many metres between them. A wider one is a hole.
const WIDEST_WEDGE: f64 = 0.15;
/// A piece that has come to rest inside the last is shortened at its start, at its end or at both, by one of these.
const EASINGS: [f64; 7] = [0.002, 0.008, 0.016, 0.028, 0.042, 0.06, 0.08];

/// A model as it lies along a path.
struct Piece<'a, Id> {
    model: &'a Model<Id>,
    /// Its own direction that runs along the path, and the axis of that.
    ahead: DVec3,
    axis: usize,
    size: Size,
}

impl<'a, Id: Copy> Piece<'a, Id> {
    fn new(model: &'a Model<Id>, heading: f64) -> Self {
        let (body, side) = (&model.measured.body, model.measured.footing.side);
        let (own, [a, b]) = (body.own.size(), side.across());
        let long = if own[a.max(b)] > own[a.min(b)] * 1.05 { a.max(b) } else { a.min(b) };
        let ahead = DQuat::from_axis_angle(body.up(side), -heading.to_radians()) * body.axes.col(long);
        let axis = nearest_axis(&body.axes, ahead);
        // Kit pieces are made to overlap where they meet.
        let thickness = if model.measured.prop.is_kit() { 0.0 } else { own[a + b - axis] };
        let ahead = body.axes.col(axis) * body.axes.col(axis).dot(ahead).signum();
        Self {
            model,
            ahead,
            axis,
            size: Size::new(model.measured.pitch()[axis].max(AGAINST), own[side.axis], thickness),
        }
    }

    fn turned(&self, way: DVec3, up: DVec3) -> DQuat {
        between(basis(self.model.measured.up(), self.ahead), basis(up.reject_from(way).normalize_or(DVec3::Y), way))
    }
}

/// Lays pieces along a route, each turned to it. With `path_spacing` 0 they meet end to end, stretched by up to a
/// tenth, and a pick that is tall and under a third as long as another is a post for each joint.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3, dvec3};
/// use dragger_core::{Mesh, Pick, Prop, PropSet, Route, Settings, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// level.insert_prefab("panel", Prop::new(0, origin).with_mesh(Mesh::cuboid(dvec3(2.0, 1.0, 0.1)).into(), origin));
/// let route = Route::new([DVec3::ZERO, dvec3(6.0, 0.0, 8.5)]);
/// let plan = ops::path(&level, &[Pick::new("panel", 1.0)], &route, &Settings::default());
/// assert_eq!(plan.steps.len(), 5);
/// ```
pub fn path<L: Level + ?Sized>(level: &L, picks: &[Pick], route: &Route, settings: &Settings) -> Plan<L::Id> {
    let (draft, mut route) = (Draft::new(level), route.clone());
    let world = World::bare(&draft, settings);
    route.corners.retain(|corner| corner.is_finite());
    route.corners.dedup_by(|a, b| (*a - *b).with_y(0.0).length() <= AGAINST);
    route.closed &= route.corners.len() > 2;
    let Some(stock) = Stock::of(level, picks) else { return refused("Path", Refusal::Missing) };
    let surface = route.corners.first().and_then(|&first| SurfaceFilter::at(first, DVec3::Y, &world, |_| true));
    let Some(surface) = surface else { return refused("Path", Refusal::Unsupported) };
    let mut pieces: Vec<Piece<L::Id>> = stock.models.iter().map(|model| Piece::new(model, route.heading)).collect();
    let longest = pieces.iter().map(|piece| piece.size.x).fold(0.0, f64::max);
    let is_post = |piece: &mut Piece<L::Id>| {
        settings.path_spacing == 0.0 && 3.0 * piece.size.x < longest && piece.size.y > piece.size.x
    };
    let posts: Vec<Piece<L::Id>> = pieces.extract_if(.., is_post).collect();
    let placer = Placer::new("Path", stock.title("Line"), surface, settings);
    let paver = Paver { level, world: &world, placer, pieces, posts, stock: &stock, route };
    if settings.path_spacing > 0.0 { paver.spaced() } else { paver.end_to_end() }
}

struct Paver<'a, L: Level + ?Sized> {
    level: &'a L,
    world: &'a World<'a, Draft<'a, L>>,
    /// With nothing laid.
    placer: Placer<L::Id>,
    stock: &'a Stock<L::Id>,
    pieces: Vec<Piece<'a, L::Id>>,
    posts: Vec<Piece<'a, L::Id>>,
    route: Route,
}

impl<L: Level + ?Sized> Paver<'_, L> {
    fn choose(&self, among: &[Piece<L::Id>], side: usize, place: usize) -> usize {
        self.stock
            .dice(&self.placer.settings)
            .with([side as i64, place as i64])
            .choose(among.iter().map(|piece| piece.model.weight))
    }

    fn ground(&self, point: DVec3) -> DVec3 {
        self.placer.surface.under(point, f64::INFINITY, self.world).map_or(point, |ground| ground.point)
    }

    fn is_plumb(&self) -> bool {
        let settings = &self.placer.settings;
        let stays_upright = |piece: &Piece<L::Id>| {
            piece.model.measured.prop.is_kit() || !piece.model.measured.prop.profile.apply(settings).surface_align
        };
        settings.path_plumb || !self.posts.is_empty() || self.pieces.iter().any(stays_upright)
    }

    /// At `path_spacing` from each other, from the first corner on.
    fn spaced(&self) -> Plan<L::Id> {
        let (mut placer, Settings { path_spacing, path_smooth, .. }) = (self.placer.clone(), self.placer.settings);
        let points = self.route.lines(path_smooth).into_iter().flat_map(|line| line.points);
        let line = Line::new([self.route.corners[0]; 2].into_iter().chain(points).collect());
        let length = line.length() - if self.route.closed { 0.5 * path_spacing } else { -CONTACT };
        for place in (0..).take_while(|&place| place as f64 * path_spacing <= length) {
            if place == MOST_PIECES {
                placer.take(self.level, Err(miss(Refusal::Limit(MOST_PIECES), None)));
                break;
            }
            let ((point, way), piece) =
                (line.at(place as f64 * path_spacing), &self.pieces[self.choose(&self.pieces, 0, place)]);
            let upright = Wish { rotation: piece.turned(way, DVec3::Y), bedded: true, ..Wish::at(self.ground(point)) };
            let leaning = Wish { heading: Some(0.0), bedded: false, may_tip: piece.size.y < piece.size.z, ..upright };
            let fit = (!self.is_plumb()).then(|| placer.fit(self.level, piece.model, &leaning).ok()).flatten();
            placer.take(self.level, fit.map_or_else(|| placer.fit(self.level, piece.model, &upright), Ok));
        }
        placer.plan
    }

    /// Leaning with the ground, unless that leaves a hole or a piece that falls.
    fn end_to_end(&self) -> Plan<L::Id> {
        let leaning = (!self.is_plumb()).then(|| self.lay(false)).flatten();
        leaning.or_else(|| self.lay(true)).unwrap_or_else(|| refused("Path", Refusal::Limit(MOST_PIECES)))
    }

    fn lay(&self, plumb: bool) -> Option<Plan<L::Id>> {
        let size = |side: usize, place: usize| {
            let piece = self.choose(&self.pieces, side, place);
            (piece, self.pieces[piece].size)
        };
        let post = self.posts.iter().map(|post| post.size).reduce(Size::max);
        let divider = Divider {
            size: &size,
            post,
            ground: &|point| self.ground(point),
            smooth: self.placer.settings.path_smooth,
            plumb,
            most: MOST_PIECES,
        };
        let (spans, mut placer) = (divider.divide(&self.route)?, self.placer.clone());
        if spans.iter().any(|span| span.wedge > WIDEST_WEDGE) {
            return None;
        }
        let first = spans.first().filter(|_| !self.route.closed).map(|span| (span.from, span.chord(true)));
        for (place, (joint, way)) in
            first.into_iter().chain(spans.iter().map(|span| (span.to, span.chord(true)))).enumerate()
        {
            if let Some(post) = self.posts.get(self.choose(&self.posts, 0, place)) {
                let wish = Wish { rotation: post.turned(way, DVec3::Y), bedded: true, ..Wish::at(joint) };
                placer.take(self.level, placer.fit(self.level, post.model, &wish));
            }
        }
        for span in &spans {
            let fit = self.fit(&placer, span, plumb);
            if !plumb && fit.as_ref().is_err_and(|miss| miss.refusal == Refusal::Unsupported && miss.corners.is_some())
            {
                return None;
            }
            placer.take(self.level, fit);
        }
        Some(placer.plan)
    }

    fn fit(&self, placer: &Placer<L::Id>, span: &Span, plumb: bool) -> Result<Fit<L::Id>, Miss<L::Id>> {
        let (piece, way) = (&self.pieces[span.piece], span.chord(plumb).normalize_or(DVec3::X));
        let point = span.from.midpoint(span.to) + way * (span.trims[0] - span.trims[1]) * 0.5;
        let across = way.cross(DVec3::Y).normalize_or_zero() * piece.size.z.max(AGAINST) * 0.5;
        let up = if plumb { DVec3::Y } else { (self.ground(point + across) - self.ground(point - across)).cross(way) };
        let is_paving = piece.size.y < 0.5 * piece.size.z;
        let eased = |[start, end]: [f64; 2], bedded: bool| {
            let point = point + way * (start - end) * 0.5;
            let mut wish =
                Wish { rotation: piece.turned(way, up), bedded, may_tip: is_paving, ..Wish::at(self.ground(point)) };
            let stretch = (span.length(plumb) - start - end).max(AGAINST) / piece.size.x;
            wish.stretch[piece.axis] = if (stretch - 1.0).abs() * piece.size.x < 0.1 * CONTACT { 1.0 } else { stretch };
            match placer.fit(self.level, piece.model, &wish) {
                Err(miss) if miss.refusal == Refusal::Unsupported && is_paving => {
                    placer.fit(self.level, piece.model, &Wish { bedded: true, ..wish })
                }
                fit => fit,
            }
        };
        let meets_its_fellow = |miss: &Miss<L::Id>| matches!(miss.refusal, Refusal::Blocked(Blocked::By(other)) if placer.has_added(other));
        let bedded = plumb && !piece.model.measured.prop.is_kit();
        let easings = EASINGS.into_iter().flat_map(|easing| [[easing, 0.0], [0.0, easing], [easing; 2]]);
        let mut fits = [[0.0; 2]].into_iter().chain(easings).map(|easing| eased(easing, bedded));
        fits.find(|fit| !fit.as_ref().is_err_and(meets_its_fellow)).unwrap_or_else(|| eased([0.0; 2], bedded))
    }
}
