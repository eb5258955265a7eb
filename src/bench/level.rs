//! A real level: loading it, auditing it and dragging its own props.

use super::course::{Course, EYE, RANGE, camera, walk};
use super::drag::Tool;
use super::line::{self, Line};
use super::rivals;
use super::samples::Samples;
use dragger_core::{Level, Scene as _, Settings, Solid, SolidKind};
use dragger_fyrox::SceneIndex;
use dragger_test::Error;
use fyrox::core::pool::Handle;
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DQuat, DVec3};
use std::path::Path;

/// So many props are dragged, each through so many aims.
const DRAGGED: usize = 100;
const AIMS: usize = 60;
/// A prop wanders this many metres, or twice its own size.
const WANDER: f64 = 4.0;
/// The camera looks for a clear sight of a prop from this many sides.
const SIDES: u32 = 8;

pub fn measure(file: &Path, rounds: usize, shrink: usize) -> Result<Line, Error> {
    let (mut load, mut audit, mut line) = (Samples::default(), Samples::default(), None);
    // Each round has a new engine and a new index, so that neither side has anything in a cache.
    for round in 0..rounds {
        let (loaded, (audited, dragged)) = crate::level::visit(crate::level::load(file, true)?, None, |driver| {
            let work = move |scene: &mut Scene| {
                let (graph, mut audit) = (&mut scene.graph, Samples::default());
                let root = graph.get_root();
                audit.time(|| SceneIndex::new(graph, root).audit(graph, &Settings::default(), 1e-3).run());
                (audit, (round == 0).then(|| drag(graph, rounds, shrink)))
            };
            Ok((driver.load_time(), driver.with_scene(work)?))
        })?;
        load.add(loaded);
        audit.pool(&audited);
        line = line.or(dragged.transpose().map_err(|what| Error::failed(format!("{}: {what}", file.display())))?);
    }
    Ok(Line { scene: "level", load: Some(load.median()), audit: Some(audit.median()), ..line.unwrap_or_default() })
}

pub fn drag(graph: &mut Graph, rounds: usize, shrink: usize) -> Result<Line, String> {
    let count = DRAGGED.div_ceil(shrink);
    // The stock camera goes beside the level, as in the editor.
    let root = graph.get_root();
    graph.change_root_node(PivotBuilder::new(BaseBuilder::new()).build_node());
    let mut tool = Tool::open(graph, root, &mut Samples::default());
    let (level, mut triangles) = (tool.dragger.index().targets(graph), 0);
    let props = level.props();
    for part in level.members(root) {
        level.visit_part(part, &mut |solid| triangles += solid.mesh().triangles().len() * usize::from(is_drawn(solid)));
    }
    let chosen = props.iter().step_by(props.len().div_ceil(count).max(1)).zip(0..);
    let courses: Vec<Course> = chosen.filter_map(|(&prop, seed)| course(&mut tool, graph, prop, seed)).collect();
    let edited = courses.first().map_or(root, |course| course.held[0]);
    let (line, _) = line::measure(graph, root, &courses, edited, rounds)?;
    Ok(Line { props: props.len(), triangles, physics_ray: rivals::physics_ray(graph, &courses, 0.0)?.median(), ..line })
}

fn is_drawn(solid: &Solid<Handle<Node>>) -> bool {
    solid.kind() == SolidKind::Visible
}

/// A drag of a prop over what is round it, if a press from some side takes it up. Aims at the sky are left out.
fn course(tool: &mut Tool, graph: &mut Graph, prop: Handle<Node>, seed: u64) -> Option<Course> {
    let bounds = tool.dragger.index().targets(graph).prop(prop)?.bounds();
    let (foot, scale) = (bounds.centre().with_y(bounds.min.y), WANDER.max(2.0 * bounds.size().max_element()) / RANGE);
    (0..SIDES).find_map(|side| {
        let turn = DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES));
        let (view, level) = (camera(foot + turn * EYE * scale, foot), tool.dragger.index().targets(graph));
        let is_in_the_way = |solid: &Solid<Handle<Node>>| is_drawn(solid) && solid.prop() != prop;
        let path = walk(view, foot, scale, seed).step_by(2).take(AIMS);
        let path = path.filter(|&pixel| level.cast_ray(&view.ray(pixel), 1000.0, &is_in_the_way).is_some()).collect();
        let course = Course {
            view,
            press: view.project(bounds.centre() + DVec3::Y * 0.25 * bounds.size().y)?,
            held: vec![prop],
            path,
        };
        tool.grab(graph, &course, &mut Samples::default()).then_some(course)
    })
}
