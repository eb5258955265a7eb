//! The tools that take a click at each corner: Path and Area.

use super::work::Work;
use super::{metres, nothing};
use crate::edit::refused;
use crate::geometry::Solid;
use crate::layout::outline::{circle, joined};
use crate::layout::poses::Poses;
use crate::layout::relay::Request;
use crate::layout::{paint, path};
use crate::level::{Draft, Identity, Layout, Level, Pick, Plan, Refusal, Route, World};
use crate::place::SurfaceFilter;
use crate::tool::{Action, Frame, Phase, Preview, Stroke};
use glam::{DVec3, Vec3Swizzles};

/// A click this near to a corner on screen is on it.
pub const ON_CORNER_PX: f64 = 10.0;
/// A move of the pointer works out no more poses than this. The other ghosts come with the next moves.
const POSES_IN_A_MOVE: usize = 400;
/// An outline that would hold more than about this many has no ghosts.
const MOST_PREVIEWED: f64 = 3000.0;

pub struct Corners<Id> {
    picks: Vec<Pick>,
    is_an_area: bool,
    surface: Option<SurfaceFilter<Id>>,
    /// Only the corners that have been clicked.
    route: Route,
    poses: Poses<Id>,
    work: Option<Work<Id>>,
    refusal: Option<Refusal<Id>>,
    preview: Preview<Id>,
}

/// What a click would do.
enum Click {
    Corner(DVec3),
    Close,
    End,
}

impl<Id: Identity + Send + Sync> Corners<Id> {
    pub fn new(picks: Vec<Pick>, is_an_area: bool) -> Self {
        let preview = Preview { gestures: &[["Click", "First Corner"]], ..super::waiting() };
        Self {
            picks,
            is_an_area,
            surface: None,
            route: Route::default(),
            poses: Poses::default(),
            work: None,
            refusal: None,
            preview,
        }
    }

    fn title(&self) -> &'static str {
        if self.is_an_area { "Area" } else { "Path" }
    }

    /// The point under the pointer, and its surface. That is the first corner's, wherever the pointer is over it.
    fn aim(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<(DVec3, SurfaceFilter<Id>)> {
        let draft = Draft::new(level);
        let world = World::bare(&draft, frame.settings);
        let on_the_first =
            self.surface.as_ref().and_then(|surface| Some((frame.point_on(level, surface)?, surface.clone())));
        let is_on_it = |(point, surface): &(DVec3, SurfaceFilter<Id>)| surface.under(*point, 0.1, &world).is_some();
        let is_ground = |solid: &Solid<Id>| !draft.is_scattered(solid.prop());
        let anywhere = || {
            let site = frame.site_among(level, is_ground)?;
            // A click on a side is a click on the floor beneath it.
            let surface = SurfaceFilter::at(site.point + site.up * 0.01, DVec3::Y, &world, is_ground)?;
            Some((site.point.with_y(surface.start.point.y), surface))
        };
        on_the_first.clone().filter(is_on_it).or_else(anywhere).or(on_the_first)
    }

    fn click(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Click> {
        let (view, corners, (aimed, surface)) = (&frame.input.view, &self.route.corners, self.aim(frame, level)?);
        let point = frame.snapped_on(level, &surface, aimed);
        let is_on =
            |corner: &DVec3| corner.distance(aimed).min(corner.distance(point)) <= view.metres(ON_CORNER_PX, *corner);
        Some(if corners.len() > 2 && is_on(&corners[0]) {
            Click::Close
        } else if corners.last().is_some_and(is_on) || corners.len() >= Layout::MOST_CORNERS {
            Click::End
        } else {
            Click::Corner(point)
        })
    }

    fn is_enough(&self, route: &Route) -> bool {
        route.corners.len() > 1 + usize::from(self.is_an_area)
    }

    fn request(
        &self,
        route: &Route,
        frame: &Frame<Id>,
        level: &dyn Level<Id = Id>,
    ) -> Result<Request<Id>, Refusal<Id>> {
        let layout = match self.is_an_area {
            true => paint::describe_area(level, &self.picks, &route.corners, frame.settings),
            false => path::describe(level, &self.picks, route, frame.settings),
        };
        layout.map(|layout| Request::new(None, layout))
    }

    fn finish(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        match self.request(&self.route, frame, level) {
            Ok(request) => self.work = Some(Work::begin(self.title(), request, std::mem::take(&mut self.poses), level)),
            Err(refusal) => (self.refusal, self.preview.phase) = (Some(refusal), Phase::Done),
        }
    }
}

/// About how many props an outline holds.
fn estimate(layout: &Layout) -> f64 {
    let corners = layout.shape.corners();
    let area = 0.5
        * corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(from, to)| from.xz().perp_dot(to.xz()))
            .sum::<f64>()
            .abs();
    let apart = |entry| layout.variation(entry).spacing.unwrap_or_default().max(entry.girth.widest());
    if layout.is_scatter() {
        area / layout.entries.iter().map(apart).fold(f64::INFINITY, f64::min).powi(2)
    } else {
        0.0
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for Corners<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if let Some(work) = &mut self.work {
            return work.update(frame, level);
        }
        let mut route = self.route.clone();
        match self.click(frame, level) {
            Some(Click::Corner(point)) => route.corners.push(point),
            click => route.closed = matches!(click, Some(Click::Close)),
        }
        route.closed |= self.is_an_area && route.corners.len() > 2;
        let request = self.is_enough(&route).then(|| self.request(&route, frame, level).ok()).flatten();
        self.poses.allow(if self.is_an_area { POSES_IN_A_MOVE } else { usize::MAX });
        let request = request.filter(|request| estimate(&request.layout) <= MOST_PREVIEWED);
        let plan = request.map_or_else(nothing, |request| request.own_plan(level, &mut self.poses));
        let lines = route.lines(frame.settings.path_smooth && !self.is_an_area, 0.0);
        self.preview.show(self.title(), &plan);
        let length = (!lines.is_empty() && !self.is_an_area)
            .then(|| metres("Length", lines.iter().map(|line| line.length()).sum()));
        self.preview.labels.splice(1..1, length);
        let mark = |&corner: &DVec3| joined(circle(corner, DVec3::Y, frame.input.view.metres(ON_CORNER_PX, corner)));
        self.preview.lines =
            route.corners.iter().flat_map(mark).chain(lines.into_iter().flat_map(|line| joined(line.points))).collect();
    }

    fn preview(&self) -> &Preview<Id> {
        self.work.as_ref().map_or(&self.preview, Work::preview)
    }

    fn plan(&self) -> Plan<Id> {
        let refusal = || self.refusal.clone().map_or_else(nothing, |refusal| refused(self.title(), refusal));
        self.work.as_ref().map_or_else(refusal, Work::plan)
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if let Some(work) = &mut self.work {
            return work.act(action, frame, level);
        }
        match action {
            Action::Confirm if self.is_an_area && !self.is_enough(&self.route) => {}
            Action::Confirm => self.finish(frame, level),
            Action::Spin => self.route.heading = (self.route.heading + 90.0) % 360.0,
            Action::Back if self.route.corners.len() == 1 => self.preview.phase = Phase::Done,
            Action::Back => _ = self.route.corners.pop(),
            _ => {}
        }
        None
    }

    fn press(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        match self.click(frame, level).filter(|_| self.work.is_none()) {
            Some(Click::Corner(point)) => {
                self.surface = self.surface.clone().or_else(|| self.aim(frame, level).map(|(_, surface)| surface));
                self.route.corners.push(point);
                self.preview.phase = Phase::Open;
                self.preview.gestures = &[["Click", "Corner"], ["Click", "First Again to Close"]];
                self.preview.actions = match self.is_an_area {
                    true => &[Action::Confirm, Action::Back, Action::InvertSnap],
                    false => &[Action::Confirm, Action::Back, Action::Spin, Action::InvertSnap],
                };
            }
            Some(click) if self.is_enough(&self.route) => {
                self.route.closed = matches!(click, Click::Close);
                self.finish(frame, level);
            }
            _ => {}
        }
    }

    fn choose(&mut self, picks: &[Pick], _: &dyn Level<Id = Id>) -> bool {
        (self.picks, self.poses) = (picks.to_vec(), Poses::default());
        self.work.is_none()
    }

    fn start_over(&mut self, _: bool) -> bool {
        *self = Self::new(std::mem::take(&mut self.picks), self.is_an_area);
        true
    }
}
