//! Our side: the tool, given the events that a mouse sends.

use super::samples::Samples;
use super::scenes::{START, Testbed};
use dragger_core::{Settings, Target, View, rests};
use dragger_fyrox::internal::{point, vector2};
use dragger_fyrox::{Context, Dragger, Preferences};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::node::Node;
use glam::DVec2;
use std::time::Instant;

/// Contact is slow to check, so one pose in this many is.
const CHECKED: usize = 10;

pub fn moved(pixel: DVec2) -> OsEvent {
    OsEvent::CursorMoved { position: vector2(pixel) }
}

pub struct Tool {
    pub dragger: Dragger,
    view: View,
    press: DVec2,
    selection: Vec<Handle<Node>>,
    edits: usize,
}

impl Tool {
    pub fn new(level: &Testbed, view: View) -> Self {
        let (press, selection) = (view.project(START).unwrap_or_default(), level.dragged.clone());
        Self { dragger: Dragger::new(&level.graph, level.root), view, press, selection, edits: 0 }
    }

    /// Grabs, each straight after a node of the level has moved.
    pub fn grabs(&mut self, level: &mut Testbed, count: usize) -> Samples {
        let (preferences, mut samples) = (Preferences::default(), Samples::default());
        let mut context = Context::new(&mut level.graph, &mut self.selection, self.view, &preferences, 0.0);
        for edit in self.edits..self.edits + count {
            let node = level.instances[level.instances.len() - 1 - edit / 2 % level.instances.len()].node;
            context.graph[node].local_transform_mut().offset(Vector3::x() * if edit % 2 == 0 { 0.01 } else { -0.01 });
            context.graph.update_hierarchical_data_for_descendants(node);
            samples.time(|| grab(&mut self.dragger, &mut context, self.press));
            self.dragger.cancel(&mut context);
        }
        self.edits += count;
        samples
    }

    pub fn updates(&mut self, level: &mut Testbed, path: &[DVec2], settings: Settings) -> Result<Samples, String> {
        let preferences = Preferences::from(settings);
        let mut context = Context::new(&mut level.graph, &mut self.selection, self.view, &preferences, 0.0);
        grab(&mut self.dragger, &mut context, self.press);
        let samples = follow(&mut self.dragger, &mut context, path, &level.dragged);
        self.dragger.cancel(&mut context);
        samples
    }

    /// Frames in which the mouse does not move.
    pub fn still(&mut self, level: &mut Testbed) -> Samples {
        let (preferences, mut samples) = (Preferences::default(), Samples::default());
        let mut context = Context::new(&mut level.graph, &mut self.selection, self.view, &preferences, 0.0);
        (0..100).for_each(|_| samples.time(|| self.dragger.update(&mut context)));
        samples
    }

    pub fn audit(&self, level: &Testbed) -> Result<Samples, String> {
        let mut samples = Samples::default();
        let findings = samples.time(|| self.dragger.index().audit(&level.graph, &Settings::default(), 1e-3).run());
        let is_right = findings.iter().map(|finding| finding.prop).eq(level.dragged.iter().copied());
        is_right
            .then_some(samples)
            .ok_or(format!("The audit has {} findings, but only the held prop floats.", findings.len()))
    }
}

/// The editor compares its index with the whole scene at each press, so that is part of a grab.
fn grab(dragger: &mut Dragger, context: &mut Context, press: DVec2) {
    dragger.index_mut().refresh(context.graph);
    dragger.handle(&moved(press), context);
    dragger.handle(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed }, context);
    dragger.handle(&moved(press + DVec2::X * 10.0), context);
}

/// Drags along the path, and checks each pose.
fn follow(
    dragger: &mut Dragger,
    context: &mut Context,
    path: &[DVec2],
    dragged: &[Handle<Node>],
) -> Result<Samples, String> {
    let (offset, began) = (dragger.aim_offset().ok_or("The press began no drag.")?, Instant::now());
    let (mut samples, mut no_ground) = (Samples::default(), Settings::default());
    no_ground.use_ground = false;
    for (index, &pixel) in path.iter().enumerate() {
        samples.time(|| dragger.handle(&moved(pixel - offset), context));
        let placement = dragger.placement().ok_or("The drag ended.")?;
        let hit = placement.contact.filter(|contact| matches!(contact.target, Target::Prop(_)));
        let aimed = hit.and_then(|hit| context.view.project(hit.point)).is_some_and(|at| at.distance(pixel) < 0.5);
        let written = point(context.graph[dragged[0]].global_position()).distance(placement.pivot) < 1e-3;
        // It may pass through its neighbours, but not through what it was aimed at.
        let target = hit.map(|hit| hit.target);
        let is_target = |node: Handle<Node>, _: &Node| Some(Target::Prop(node)) == target;
        let mut rests = || {
            let prop = dragger.index_mut().measure(context.graph, dragged);
            prop.is_some_and(|prop| {
                rests(&prop, 1e-3, &no_ground, &dragger.index().targets(context.graph).filtered(&is_target))
            })
        };
        if !(aimed && written && (index % CHECKED != 0 || rests())) {
            return Err(format!("Update {index} is wrong: the prop does not rest on what is at pixel {pixel}."));
        }
        if samples.has_enough(began) {
            break;
        }
    }
    Ok(samples)
}
