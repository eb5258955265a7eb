use super::{circle, joined, metres, nothing};
use crate::layout::path::Route;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Draft, Level, Pick, Plan, World};
use crate::ops;
use crate::place::SurfaceFilter;
use crate::tool::{Action, Frame, Phase, Preview, Stroke};
use glam::DVec3;
use std::fmt::Debug;
use std::hash::Hash;

/// A click this near to a corner on screen is on it.
const ON_CORNER_PX: f64 = 10.0;
const MOST_CORNERS: usize = 500;

pub struct Path<Id> {
    picks: Vec<Pick>,
    surface: Option<SurfaceFilter<Id>>,
    /// Only the corners that have been clicked.
    route: Route,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

/// What a click would do.
enum Click {
    Corner(DVec3),
    Close,
    End,
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Path<Id> {
    pub fn new(picks: Vec<Pick>) -> Self {
        let preview = Preview { gestures: &[["Click", "First Corner"]], ..super::waiting() };
        Self { picks, surface: None, route: Route::default(), plan: nothing(), preview }
    }

    fn click(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Click> {
        let (view, draft, corners) = (&frame.input.view, Draft::new(level), &self.route.corners);
        let world = World::bare(&draft, frame.settings);
        let (aimed, surface) = match &self.surface {
            Some(surface) => (frame.point_on(level, surface)?, surface.clone()),
            None => {
                let site = frame.site(level)?;
                // A click on a side is a click on the floor beneath it.
                let surface = SurfaceFilter::at(site.point + site.up * 0.01, DVec3::Y, &world, |_| true)?;
                (site.point.with_y(surface.start.point.y), surface)
            }
        };
        let snapped = if frame.snaps() {
            aimed.map(|value| round_to_grid(value, frame.settings.grid_size)).with_y(aimed.y)
        } else {
            aimed
        };
        let point = surface.under(snapped, f64::INFINITY, &world).map_or(aimed, |ground| ground.point);
        let is_on =
            |corner: &DVec3| corner.distance(aimed).min(corner.distance(point)) <= view.metres(ON_CORNER_PX, *corner);
        Some(if corners.len() > 2 && is_on(&corners[0]) {
            Click::Close
        } else if corners.last().is_some_and(is_on) || corners.len() >= MOST_CORNERS {
            Click::End
        } else {
            Click::Corner(point)
        })
    }

    fn finish(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        (self.plan, self.preview.phase) = (ops::path(level, &self.picks, &self.route, frame.settings), Phase::Done);
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for Path<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let mut route = self.route.clone();
        match self.click(frame, level) {
            Some(Click::Corner(point)) => route.corners.push(point),
            click => route.closed = matches!(click, Some(Click::Close)),
        }
        let plan =
            if route.corners.len() > 1 { ops::path(level, &self.picks, &route, frame.settings) } else { nothing() };
        let lines = route.lines(frame.settings.path_smooth);
        self.preview.show("Path", &plan);
        self.preview
            .labels
            .splice(1..1, (!lines.is_empty()).then(|| metres("Length", lines.iter().map(|line| line.length()).sum())));
        let mark = |&corner: &DVec3| joined(circle(corner, DVec3::Y, frame.input.view.metres(ON_CORNER_PX, corner)));
        self.preview.lines =
            route.corners.iter().flat_map(mark).chain(lines.into_iter().flat_map(|line| joined(line.points))).collect();
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        match action {
            Action::Confirm => self.finish(frame, level),
            Action::Spin => self.route.heading = (self.route.heading + 90.0) % 360.0,
            Action::Back if self.route.corners.len() == 1 => self.preview.phase = Phase::Done,
            Action::Back => _ = self.route.corners.pop(),
            _ => {}
        }
        None
    }

    fn press(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        match self.click(frame, level) {
            Some(Click::Corner(point)) => {
                let draft = Draft::new(level);
                self.surface = self
                    .surface
                    .take()
                    .or_else(|| SurfaceFilter::at(point, DVec3::Y, &World::bare(&draft, frame.settings), |_| true));
                self.route.corners.push(point);
                self.preview.phase = Phase::Open;
                self.preview.gestures = &[["Click", "Corner"], ["Click", "First Again to Close"]];
                self.preview.actions = &[Action::Confirm, Action::Back, Action::Spin, Action::InvertSnap];
            }
            Some(click) if self.route.corners.len() > 1 => {
                self.route.closed = matches!(click, Click::Close);
                self.finish(frame, level);
            }
            _ => {}
        }
    }

    fn choose(&mut self, picks: &[Pick], _: &dyn Level<Id = Id>) -> bool {
        self.picks = picks.to_vec();
        true
    }

    fn start_over(&mut self, _: bool) -> bool {
        *self = Self::new(std::mem::take(&mut self.picks));
        true
    }
}
