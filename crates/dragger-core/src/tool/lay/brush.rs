use super::{metres, nothing};
use crate::edit::settle::{Settling, spout};
use crate::layout::erase::Eraser;
use crate::layout::outline::{circle, joined};
use crate::layout::paint::{Painter, is_ground};
use crate::level::{Draft, Key, Layout, Level, Pick, Plan, Pose, Settings, Step, World};
use crate::place::{Site, SurfaceFilter};
use crate::tool::settle_stroke::SettleStroke;
use crate::tool::{Action, Frame, Ghost, Label, Phase, Preview, Stroke, Tone};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Debug;
use std::hash::Hash;

/// A key makes the brush this many times larger or smaller.
const GROWTH: f64 = 1.25;
const MOST_GROWTHS: i32 = 20;
/// What is to be erased has a ghost that is a little larger, or the two would flicker.
const HALO: f64 = 1.02;

enum Work<Id> {
    /// With the keys of the props that have ghosts.
    Painting(Box<Painter<Id>>, FxHashSet<Key>),
    Erasing(Box<Eraser<Id>>),
    Pouring(Box<SettleStroke<Id>>),
}

pub struct Brush<Id> {
    picks: Vec<Pick>,
    growths: i32,
    work: Option<Work<Id>>,
    /// What the release asked for.
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Brush<Id> {
    pub fn new(picks: Vec<Pick>) -> Self {
        Self {
            picks,
            growths: 0,
            work: None,
            plan: nothing(),
            preview: Preview { actions: &[Action::Smaller, Action::Larger], ..super::waiting() },
        }
    }

    fn settings(&self, frame: &Frame<Id>) -> Settings {
        Settings { brush_radius: frame.settings.brush_radius * GROWTH.powi(self.growths), ..*frame.settings }
    }

    /// The site under the pointer, and its surface. The aim passes through what is being painted.
    fn aim(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<(Site, SurfaceFilter<Id>)> {
        let draft = Draft::new(level);
        let site = frame.site_among(level, is_ground(&draft, &self.picks))?;
        let surface = SurfaceFilter::at(
            site.point,
            site.up,
            &World::bare(&draft, frame.settings),
            is_ground(&draft, &self.picks),
        )?;
        Some((site, surface))
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for Brush<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let (settings, aim) = (self.settings(frame), self.work.is_none().then(|| self.aim(frame, level)).flatten());
        let (mut radius, ghosts, mut limit) = (settings.brush_radius, &mut self.preview.ghosts, None);
        let pours = settings.pour_count >= 1.0;
        let (title, under) = match &mut self.work {
            Some(Work::Pouring(tumble)) => return tumble.update(frame, level),
            Some(Work::Painting(painter, shown)) => {
                let point = frame.point_on(level, &painter.bristles.surface);
                let dabs = point.map(|point| painter.sweep(level, point, radius));
                if let Some(dabs) = dabs.filter(|dabs| !dabs.is_empty() && ghosts.len() < Layout::MOST_NODES) {
                    let plan = painter.within(level, dabs);
                    let keys: FxHashMap<Id, Key> = plan
                        .layouts
                        .iter()
                        .flat_map(|record| &record.marks)
                        .map(|(id, mark)| (*id, mark.key))
                        .collect();
                    let is_new = |step: &&Step<Id>| matches!(step, Step::Add { ids, .. } if keys.get(&ids[0]).is_some_and(|key| shown.insert(*key)));
                    ghosts.extend(plan.steps.iter().filter(is_new).flat_map(Ghost::of));
                }
                limit =
                    (ghosts.len() >= Layout::MOST_NODES).then(|| Label::Text("The rest show when you let go".into()));
                ("Paint", point.map(|point| (point, &painter.bristles.surface)))
            }
            Some(Work::Erasing(eraser)) => {
                let point = frame.point_on(level, &eraser.bristles.surface);
                let poses = point
                    .map(|point| eraser.sweep(level, point, radius))
                    .into_iter()
                    .flatten()
                    .flat_map(|prop| prop.placement().poses);
                ghosts.extend(poses.map(|pose| Ghost {
                    prefab: None,
                    pose: Pose { scale: HALO, ..pose },
                    tone: Tone::Refused,
                }));
                ("Erase", point.map(|point| (point, &eraser.bristles.surface)))
            }
            None if pours && !frame.input.invert_snap => {
                let spout = aim
                    .as_ref()
                    .and_then(|(site, surface)| Some((spout(level, &self.picks, site, &settings)?, surface)));
                radius = spout.map_or(radius, |(spout, _)| spout.radius);
                ("Pour", spout.map(|(spout, surface)| (spout.centre, surface)))
            }
            None => (
                if frame.input.invert_snap { "Erase" } else { "Paint" },
                aim.as_ref().map(|(site, surface)| (site.point, surface)),
            ),
        };
        let draft = Draft::new(level);
        let world = World::bare(&draft, &settings);
        let rim = |(centre, surface): (DVec3, &SurfaceFilter<Id>)| {
            joined(
                circle(centre, surface.up, radius)
                    .map(|point| surface.under(point, radius, &world).map_or(point, |ground| ground.point)),
            )
        };
        let count = (!ghosts.is_empty()).then_some(Label::Amount("Props", ghosts.len() as f64));
        self.preview.lines = under.map(rim).unwrap_or_default();
        self.preview.labels =
            [Label::Text(title.into()), metres("Radius", radius)].into_iter().chain(count).chain(limit).collect();
        self.preview.gestures = if pours {
            &[["Click", "Pour"], ["Shift+Drag", "Erase"]]
        } else {
            &[["Drag", "Paint"], ["Shift+Drag", "Erase"]]
        };
    }

    fn preview(&self) -> &Preview<Id> {
        if let Some(Work::Pouring(tumble)) = &self.work { tumble.preview() } else { &self.preview }
    }

    fn plan(&self) -> Plan<Id> {
        if let Some(Work::Pouring(tumble)) = &self.work { tumble.plan() } else { self.plan.clone() }
    }

    fn release(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.plan = match &mut self.work {
            Some(Work::Painting(painter, _)) => painter.plan(level),
            Some(Work::Erasing(eraser)) => eraser.plan(level),
            _ => nothing(),
        };
    }

    fn act(&mut self, action: Action, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if let Some(Work::Pouring(tumble)) = &mut self.work {
            return tumble.act(action, frame, level);
        }
        let growth = i32::from(action == Action::Larger) - i32::from(action == Action::Smaller);
        self.growths = (self.growths + growth).clamp(-MOST_GROWTHS, MOST_GROWTHS);
        None
    }

    fn press(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        if let Some(Work::Pouring(tumble)) = &mut self.work {
            return tumble.press(frame, level);
        }
        let Some((site, _)) = self.aim(frame, level) else { return };
        let settings = self.settings(frame);
        self.work = if frame.input.invert_snap {
            Eraser::new(level, &self.picks, &site, &settings).map(|eraser| Work::Erasing(eraser.into()))
        } else if settings.pour_count >= 1.0 {
            Settling::pouring(level, &self.picks, &site, &settings)
                .ok()
                .map(|settling| Work::Pouring(SettleStroke::new(settling).into()))
        } else {
            let painter = Painter::new(level, &self.picks, &site, frame.selection, &settings);
            painter.ok().map(|painter| Work::Painting(painter.into(), FxHashSet::default()))
        };
        self.preview.phase = if self.work.is_some() { Phase::Held } else { Phase::Waiting };
    }

    fn choose(&mut self, picks: &[Pick], _: &dyn Level<Id = Id>) -> bool {
        self.picks = picks.to_vec();
        self.work.is_none()
    }

    fn start_over(&mut self, _: bool) -> bool {
        *self = Self { growths: self.growths, ..Self::new(std::mem::take(&mut self.picks)) };
        true
    }
}
