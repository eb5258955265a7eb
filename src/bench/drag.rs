//! Our side: the tool, given the events that a mouse sends.

use super::samples::Samples;
use super::scenes::{Level, START};
use dragger_core::{Settings, Target, View, touches};
use dragger_fyrox::internal::{point, vector2};
use dragger_fyrox::{Context, Dragger, Preferences};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::node::Node;
use glam::DVec2;
use std::time::Instant;

const GRABS: usize = 31;
/// Contact is slow to check, so one pose in this many is.
const CHECKED: usize = 10;

#[derive(Default)]
pub struct Figures {
    pub open: Samples,
    /// A grab while the meshes' trees are still being built.
    pub first_grab: Samples,
    pub grabs: Samples,
    pub updates: Samples,
    pub soft_updates: Samples,
    pub overlap_updates: Samples,
    pub still: Samples,
    pub audit: Samples,
    pub index_bytes: usize,
}

pub fn moved(pixel: DVec2) -> OsEvent {
    OsEvent::CursorMoved { position: vector2(pixel) }
}

pub fn measure(level: &mut Level, view: &View, path: &[DVec2], audit: bool) -> Result<Figures, String> {
    let (mut selection, mut figures) = (level.dragged.clone(), Figures::default());
    let [default, mut soft, mut avoiding] = [(); 3].map(|()| Preferences::default());
    (soft.settings.grid_snap, avoiding.settings.avoid_overlap) = (false, true);
    let mut dragger = figures.open.time(|| Dragger::new(&level.graph, level.root));
    let mut context = Context::new(&mut level.graph, &mut selection, *view, &default, 0.0);

    let (press, edited) = (view.project(START).ok_or("The prop is not on screen.")?, &level.instances);
    grab(&mut dragger, &mut context, press, &mut figures.first_grab);
    dragger.index().finish_trees();
    for (index, instance) in edited.iter().rev().cycle().take(GRABS).enumerate() {
        dragger.cancel(&mut context);
        let way = if index % 2 == 0 { 0.01 } else { -0.01 };
        context.graph[instance.node].local_transform_mut().offset(Vector3::x() * way);
        context.graph.update_hierarchical_data_for_descendants(instance.node);
        grab(&mut dragger, &mut context, press, &mut figures.grabs);
    }

    figures.updates = follow(&mut dragger, &mut context, path, &level.dragged)?;
    context.preferences = &soft;
    figures.soft_updates = follow(&mut dragger, &mut context, path, &level.dragged)?;
    context.preferences = &avoiding;
    figures.overlap_updates = follow(&mut dragger, &mut context, path, &level.dragged)?;
    figures.index_bytes = dragger.index().bytes();
    dragger.cancel(&mut context);
    path.iter().for_each(|_| figures.still.time(|| dragger.update(&mut context)));

    if audit {
        let findings = figures.audit.time(|| dragger.index().audit(context.graph, &default.settings, 1e-3).run());
        if findings.iter().map(|finding| finding.prop).ne(level.dragged.iter().copied()) {
            return Err(format!("The audit has {} findings, and only the held prop floats.", findings.len()));
        }
    }
    Ok(figures)
}

/// The editor compares its index with the whole scene at each press, so that is part of a grab.
fn grab(dragger: &mut Dragger, context: &mut Context, press: DVec2, samples: &mut Samples) {
    samples.time(|| {
        dragger.index_mut().refresh(context.graph);
        dragger.handle(&moved(press), context);
        dragger.handle(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed }, context);
        dragger.handle(&moved(press + DVec2::X * 10.0), context)
    });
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
        let mut rests = || {
            let prop = dragger.index_mut().measure(context.graph, dragged);
            prop.is_some_and(|prop| touches(&prop, 1e-3, &no_ground, &dragger.index().targets(context.graph)))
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
