//! Our side: the tool, given the events that a mouse sends.

use super::Samples;
use super::scenes::{Level, START};
use dragger_core::{Settings, Target, View, touches};
use dragger_fyrox::internal::{point, vector2};
use dragger_fyrox::{Context, Dragger, Preferences};
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use glam::DVec2;
use std::time::Instant;

const GRABS: usize = 15;
/// Contact is slow to check, so one pose in this many is.
const CHECKED: usize = 10;

#[derive(Default)]
pub struct Figures {
    pub updates: Samples,
    pub grabs: Samples,
    pub index_bytes: usize,
}

pub fn measure(level: &mut Level, view: &View, path: &[DVec2]) -> Result<Figures, String> {
    let (preferences, mut selection, mut figures) = (Preferences::default(), level.dragged.clone(), Figures::default());
    let mut dragger = Dragger::new(&level.graph, level.root);
    let mut context = Context::new(&mut level.graph, &mut selection, *view, &preferences, 0.0);
    let moved = |pixel: DVec2| OsEvent::CursorMoved { position: vector2(pixel) };
    let press = view.project(START).ok_or("The prop is not on screen.")?;

    // The editor compares its index with the whole scene at each press, so that is part of a grab.
    for _ in 0..GRABS {
        dragger.cancel(&mut context);
        dragger.handle(&moved(press), &mut context);
        figures.grabs.time(|| {
            dragger.index_mut().refresh(context.graph);
            dragger
                .handle(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed }, &mut context);
            dragger.handle(&moved(press + DVec2::X * 10.0), &mut context)
        });
    }

    let (offset, began) = (dragger.aim_offset().ok_or("The press began no drag.")?, Instant::now());
    let mut no_ground = Settings::default();
    no_ground.use_ground = false;
    for (index, &pixel) in path.iter().enumerate() {
        figures.updates.time(|| dragger.handle(&moved(pixel - offset), &mut context));
        let placement = dragger.placement().ok_or("The drag ended.")?;
        let hit = placement.contact.filter(|contact| matches!(contact.target, Target::Prop(_)));
        let aimed = hit.and_then(|hit| view.project(hit.point)).is_some_and(|at| at.distance(pixel) < 0.5);
        let written = point(context.graph[level.dragged[0]].global_position()).distance(placement.pivot) < 1e-3;
        let mut rests = || {
            let prop = dragger.index_mut().measure(context.graph, &level.dragged);
            prop.is_some_and(|prop| touches(&prop, 1e-3, &no_ground, &dragger.index().targets(context.graph)))
        };
        if !(aimed && written && (index % CHECKED != 0 || rests())) {
            return Err(format!("Update {index} is wrong: the prop does not rest on what is at pixel {pixel}."));
        }
        if figures.updates.has_enough(began) {
            break;
        }
    }
    figures.index_bytes = dragger.index().bytes();
    dragger.cancel(&mut context);
    Ok(figures)
}
