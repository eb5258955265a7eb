//! The strokes that turn, tilt or resize the selection by how far the pointer moves sideways.

use super::{Action, Amount, Frame, Label, Preview, Stroke};
use crate::geometry::rotation::nearest_axis;
use crate::level::{Blocked, Draft, Level, MeasuredProp, Pending, Placement, Plan, Pose, Refusal, Settings, Step};
use crate::ops;
use crate::support::Supports;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use std::fmt::Debug;
use std::hash::Hash;

const DEGREES_IN_A_PIXEL: f64 = 0.5;
const PIXELS_TO_DOUBLE: f64 = 200.0;
const SIZE_STEP: f64 = 0.1;

/// A stroke that turns, tilts or resizes props as the pointer moves sideways.
pub struct TransformStroke<Id> {
    /// `Turn`, `Tilt` or `Resize`.
    action: Action,
    roots: Vec<Id>,
    first: MeasuredProp<Id>,
    /// Every root that it may move, as it was.
    start: Vec<Pose<Id>>,
    /// The level as it was, which the host's is not while it shows the preview.
    before: Pending<Id>,
    from: Option<f64>,
    other_axis: bool,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> TransformStroke<Id> {
    /// `None` if none of the roots may move.
    pub fn new(action: Action, roots: &[Id], settings: &Settings, level: &dyn Level<Id = Id>) -> Option<Self> {
        let roots: Vec<Id> = roots
            .iter()
            .copied()
            .filter(|&root| level.prop(root).is_some_and(|prop| prop.profile.locked != Some(true)))
            .collect();
        let (mut before, mut start) = (Draft::new(level), Vec::new());
        let load = Supports::new(level, settings).carried(&roots).unwrap_or_default();
        for prop in roots.iter().chain(&load).filter_map(|&id| level.prop(id)) {
            start.extend(prop.placement().poses);
            let id = prop.id();
            before.hold(prop);
            before.set_down(id, &DAffine3::IDENTITY);
        }
        let actions: &[Action] =
            if action == Action::Tilt { &[Action::InvertSnap, Action::Spin] } else { &[Action::InvertSnap] };
        let preview = Preview {
            actions,
            gestures: &[["Click", "Confirm"]],
            takes_number: true,
            is_endless: true,
            ..Preview::default()
        };
        let first = MeasuredProp::standing(level.prop(*roots.first()?)?);
        Some(Self { action, roots, first, start, before: before.suspend(), from: None, other_axis: false, preview })
    }

    /// Every root that it may move.
    pub fn roots(&self) -> Vec<Id> {
        self.start.iter().map(|pose| pose.id).collect()
    }

    /// The first root's level axis that points most nearly away from the camera, or else its other one.
    fn tilt_axis(&self, frame: &Frame<Id>) -> DVec3 {
        let away = DVec3::Y.cross(frame.input.view.forward().cross(frame.input.view.up()));
        let axis = self.first.body.axes.col(nearest_axis(&self.first.body.axes, away)).with_y(0.0);
        let axis = axis * axis.dot(away).signum();
        if self.other_axis { DVec3::Y.cross(axis) } else { axis }
    }

    /// One placement with each root's whole change.
    fn net(&self, plan: &Plan<Id>) -> Placement<Id> {
        let mut poses: FxHashMap<Id, Pose<Id>> = self.start.iter().map(|pose| (pose.id, *pose)).collect();
        let placements = || plan.steps.iter().filter_map(Step::placement);
        for next in placements().flat_map(|placement| &placement.poses) {
            poses.entry(next.id).and_modify(|pose| {
                *pose = Pose { turn: next.turn * pose.turn, scale: next.scale * pose.scale, ..*next }
            });
        }
        let shown = placements().find(|placement| placement.flaw.is_some()).or(placements().next()).cloned();
        Placement {
            poses: self.start.iter().map(|pose| poses[&pose.id]).collect(),
            ..shown.unwrap_or_else(|| self.first.at_start())
        }
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for TransformStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let (level, settings) = (&Draft::resume(level, &self.before), frame.settings);
        let pixels =
            (frame.input.cursor.x - *self.from.get_or_insert(frame.input.cursor.x)) / frame.input.view.scale_factor();
        let stepped =
            |value: f64, step: f64| if frame.input.invert_snap { (value / step).round() * step } else { value };
        let height = self.first.body.own.size()[self.first.footing.side.axis];
        let degrees = match frame.typed {
            Some(Amount::Plain(degrees) | Amount::Degrees(degrees)) => degrees,
            _ => stepped((pixels * DEGREES_IN_A_PIXEL).round(), settings.spin_step),
        };
        let factor = match frame.typed {
            Some(Amount::Plain(factor) | Amount::Factor(factor)) => factor,
            Some(Amount::Metres(metres)) => metres / height,
            _ => stepped(((pixels / PIXELS_TO_DOUBLE).exp2() * 100.0).round() / 100.0, SIZE_STEP).clamp(0.01, 100.0),
        };
        let rounded = |value: f64| (value * 1e3).round() / 1e3 + 0.0;
        let (plan, mut labels) = match self.action {
            Action::Turn => {
                (ops::turn(level, &self.roots, degrees, settings), vec![Label::Amount("Turn", rounded(degrees))])
            }
            Action::Tilt => (
                ops::tilt(level, &self.roots, self.tilt_axis(frame), degrees, settings),
                vec![Label::Amount("Tilt", rounded(degrees))],
            ),
            _ if !crate::edit::revise::RESIZES.contains(&factor) => (
                Plan::new("", []),
                vec![Label::Mode("Resize"), Label::Mode("A size must be from 0.001 to 1000 times the old")],
            ),
            _ => (
                ops::resize(level, &self.roots, factor, settings),
                vec![Label::Amount("Resize", rounded(factor)), Label::Amount("Height", rounded(factor * height))],
            ),
        };
        let mut placement = self.net(&plan);
        if let (Some(Refusal::Blocked(blocked @ Blocked::By(_))), true) =
            (plan.skipped.first().map(|skipped| &skipped.refusal), plan.steps.is_empty())
        {
            placement.blocked = Some(*blocked);
        }
        labels.extend(Label::skipped_by(&plan).or(placement.flaw.map(Label::Flaw)));
        (self.preview.placement, self.preview.labels) = (Some(placement), labels);
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        Plan::new(self.action.label(), self.preview.placement.clone().map(Step::Move))
    }

    fn act(&mut self, action: Action, _: &Frame<Id>, _: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.other_axis ^= action == Action::Spin;
        None
    }
}
