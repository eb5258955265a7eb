//! A fenced road's corner, dragged through a wood.

use super::course::{camera, walk};
use super::drag::moved;
use super::samples::Samples;
use super::scenes::{LAND, Testbed, Triangles, plant, prefab_of};
use dragger_core::layouts::Form;
use dragger_core::{Level, Mesh, Pick, Route, Settings, Severity, ops};
use dragger_fyrox::{Catalogue, Context, Dragger, Preferences};
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use glam::{DVec3, dvec2, dvec3};

const SPACING: f64 = 2.0;
/// At this spacing, a tree has about so many square metres.
const ROOM: f64 = 7.2;

fn stretched(triangles: impl IntoIterator<Item = [DVec3; 3]>, size: DVec3) -> Triangles {
    triangles.into_iter().map(|corners| corners.map(|corner| (corner + DVec3::Y * 0.5) * size)).collect()
}

/// Times some moves of the mouse, each from the event to the changed nodes.
pub fn measure(level: &mut Testbed, trees: usize, moves: usize) -> Result<Samples, String> {
    level.dragged.drain(..).for_each(|held| level.graph.remove_node(held));
    let (mut dragger, mut settings) = (Dragger::new(&level.graph, level.root), Settings::default());
    (settings.brush_spacing, settings.brush_spin, settings.brush_scale) = (SPACING, 180.0, 0.2);
    (settings.grid_snap, settings.brush_max_slope) = (false, 90.0);
    let (preferences, view, mut selection) =
        (Preferences::from(settings), camera(dvec3(0.0, 30.0, 30.0), DVec3::ZERO), Vec::new());
    let context = &mut Context::new(&mut level.graph, &mut selection, view, &preferences, 0.0);
    let cube = Mesh::cuboid(DVec3::ONE);
    let catalogue = Catalogue::default()
        .with("Tree", prefab_of(&plant(dvec2(1.5, 3.0))))
        .with("Paving", prefab_of(&stretched(cube.triangles(), dvec3(1.0, 0.08, 1.0))))
        .with("Fence", prefab_of(&stretched(cube.triangles(), dvec3(1.0, 0.6, 0.08))));
    dragger.set_catalogue(catalogue, context);
    dragger.index().finish_trees();

    let half = (0.5 * (ROOM * trees as f64).sqrt() + SPACING).min(0.48 * LAND);
    let outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| dvec3(x * half, 2.0, z * half));
    let level = dragger.index().targets(context.graph);
    let mut wood = ops::describe_area(&level, &[Pick::new("Tree", 1.0)], &outline, &settings)
        .map_err(|_| "The ground takes no wood.")?;
    // Nodes cost more than batches.
    wood.keeping.form = Form::Nodes;
    let wood = ops::lay(&level, None, wood);
    if wood.steps.len() < trees {
        return Err(format!("The wood has {} trees, and not {trees}.", wood.steps.len()));
    }
    dragger.apply(&wood, context);
    let route = Route::new([-40.0, -10.0, 0.0, 10.0, 40.0].map(|x| dvec3(x, 0.0, 0.0)));
    let lanes = [Pick::new("Paving", 1.0), Pick::new("Fence", 1.0)];
    let road = ops::path(&dragger.index().targets(context.graph), &lanes, &route, &settings);
    let road = dragger.apply(&road, context).and_then(|change| change.added().next()).ok_or("No road was laid.")?;
    context.selection.push(road);

    let middle = |dragger: &Dragger, context: &Context| {
        dragger
            .index()
            .targets(context.graph)
            .layout(road)
            .and_then(|laid| view.project(laid.layout().shape.corners()[2]))
    };
    dragger.handle(&moved(middle(&dragger, context).unwrap_or_default()), context);
    dragger.handle(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed }, context);
    let mut samples = Samples::default();
    for pixel in walk(view, DVec3::ZERO, 1.0, 7).skip(3).take(moves) {
        samples.time(|| dragger.handle(&moved(pixel), context));
        if middle(&dragger, context).is_none_or(|corner| corner.distance(pixel) > 5.0) {
            return Err(format!("The road's corner has not followed the pointer to pixel {pixel}."));
        }
    }
    let findings = dragger.index().audit(context.graph, &settings, 1e-3).run();
    dragger.cancel(context);
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    (errors == 0).then_some(samples).ok_or_else(|| format!("The audit finds {errors} errors after the last move."))
}
