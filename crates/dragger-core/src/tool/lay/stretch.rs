//! The tools that are dragged from one point to another: a ring and a fill.

use super::work::Work;
use super::{metres, nothing};
use crate::edit::refused;
use crate::geometry::Solid;
use crate::geometry::tolerance::AGAINST;
use crate::layout::outline::{circle, joined};
use crate::layout::poses::Poses;
use crate::layout::relay::Request;
use crate::layout::{fill, ring};
use crate::level::{Draft, Layout, Level, Pick, Plan, Refusal, Settings, World};
use crate::place::{Site, SurfaceFilter};
use crate::tool::{Action, Frame, Label, Phase, Preview, Stroke};
use glam::{DQuat, DVec3};
use std::f64::consts::FRAC_PI_4;
use std::fmt::Debug;
use std::hash::Hash;

/// With the grid on, a ring's spoke that is this near to an axis or a diagonal lies on it.
const SQUARE: f64 = 4.0_f64.to_radians();

/// A move of the pointer works out no more poses than this. The other ghosts come with the next moves.
const POSES_IN_A_MOVE: usize = 1000;

pub struct Stretch<Id> {
    picks: Vec<Pick>,
    is_ring: bool,
    heading: f64,
    from: Option<(Site, SurfaceFilter<Id>)>,
    request: Option<Request<Id>>,
    poses: Poses<Id>,
    work: Option<Work<Id>>,
    /// What is shown.
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stretch<Id> {
    pub fn new(picks: Vec<Pick>, is_ring: bool) -> Self {
        let gestures: &[[&str; 2]] =
            if is_ring { &[["Drag", "From the Centre Out"]] } else { &[["Drag", "Corner to Corner"]] };
        let preview = Preview { gestures, actions: &[Action::Spin, Action::InvertSnap], ..super::waiting() };
        Self {
            picks,
            is_ring,
            heading: 0.0,
            from: None,
            request: None,
            poses: Poses::default(),
            work: None,
            plan: nothing(),
            preview,
        }
    }

    fn title(&self) -> &'static str {
        if self.is_ring { "Ring" } else { "Fill" }
    }

    fn show(&mut self, layout: Result<Layout, Refusal<Id>>, level: &dyn Level<Id = Id>) {
        let (title, request) = (self.title(), layout.map(|layout| Request::new(None, layout)));
        self.poses.allow(POSES_IN_A_MOVE);
        self.plan = match &request {
            Ok(request) => request.own_plan(level, &mut self.poses),
            Err(refusal) => refused(title, refusal.clone()),
        };
        self.request = request.ok();
        self.preview.show(title, &self.plan);
    }

    fn ring(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<()> {
        let ((from, surface), aimed) =
            (self.from.as_ref()?, frame.site(level).filter(|site| site.up == DVec3::Y)?.point);
        // A press on a table is a press on its middle, whether the ring goes round it or on it.
        let reach = (aimed - from.point).with_y(0.0).length();
        let table = surface.bounds.filter(|bounds| {
            !frame.input.invert_snap
                && (from.up != DVec3::Y || bounds.size().y > 0.1 * reach)
                && bounds.size().with_y(0.0).max_element() < 3.0 * reach
        });
        let centre = table.map_or(from.point, |bounds| bounds.centre()).with_y(aimed.y);
        let spoke = Some(aimed - centre).filter(|spoke| spoke.length() > AGAINST)?;
        let angle = spoke.x.atan2(spoke.z);
        let askew = Some((angle / FRAC_PI_4).round() * FRAC_PI_4 - angle)
            .filter(|askew| frame.snaps() && askew.abs() <= SQUARE);
        let first =
            Site { heading: self.heading, ..Site::at(centre + DQuat::from_rotation_y(askew.unwrap_or(0.0)) * spoke) };
        self.show(ring::describe(level, &self.picks, centre, &first, frame.settings), level);
        self.preview.labels.insert(1, metres("Radius", spoke.length()));
        self.preview.lines = joined(circle(centre, DVec3::Y, spoke.length()));
        Some(())
    }

    fn fill(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<()> {
        let (from, to) = match &self.from {
            Some((from, surface)) => (from.clone(), frame.point_on(level, surface)?),
            None => frame.site(level).map(|site| (site.clone(), site.point))?,
        };
        let from = Site { heading: self.heading, snap_distance: Some(0.0), ..from };
        self.show(
            fill::describe(level, &self.picks, &from, to, &Settings { grid_snap: frame.snaps(), ..*frame.settings }),
            level,
        );
        Some(())
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for Stretch<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if let Some(work) = &mut self.work {
            return work.update(frame, level);
        }
        let drawn = if self.is_ring { self.ring(frame, level) } else { self.fill(frame, level) };
        // A pointer that has left the surface for a moment leaves the last result.
        self.preview.memory = drawn.is_none().into();
        if drawn.is_none() && self.from.is_none() {
            self.preview.ghosts.clear();
            self.preview.labels = vec![Label::Text(self.title().into())];
        }
    }

    fn preview(&self) -> &Preview<Id> {
        self.work.as_ref().map_or(&self.preview, Work::preview)
    }

    fn plan(&self) -> Plan<Id> {
        self.work.as_ref().map_or_else(|| self.plan.clone(), Work::plan)
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if let Some(work) = &mut self.work {
            return work.act(action, frame, level);
        }
        self.heading = (self.heading + 90.0 * f64::from(action == Action::Spin)) % 360.0;
        None
    }

    fn press(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if self.work.is_some() {
            return;
        }
        let draft = Draft::new(level);
        let is_ground = |solid: &Solid<Id>| !draft.is_scattered(solid.prop());
        let surface = |site: Site| {
            SurfaceFilter::at(site.point, site.up, &World::bare(&draft, frame.settings), is_ground)
                .map(|surface| (site, surface))
        };
        (self.from, self.request, self.plan) = (frame.site_among(level, is_ground).and_then(surface), None, nothing());
        self.preview.phase = if self.from.is_some() { Phase::Held } else { Phase::Waiting };
    }

    fn release(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if let Some(request) = self.request.take().filter(|_| self.from.is_some()) {
            self.work = Some(Work::begin(self.title(), request, std::mem::take(&mut self.poses), level));
        }
    }

    fn choose(&mut self, picks: &[Pick], _: &dyn Level<Id = Id>) -> bool {
        (self.picks, self.poses) = (picks.to_vec(), Poses::default());
        self.work.is_none()
    }

    fn start_over(&mut self, _: bool) -> bool {
        *self = Self { heading: self.heading, ..Self::new(std::mem::take(&mut self.picks), self.is_ring) };
        true
    }
}
