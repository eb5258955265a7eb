//! A forest of trees, bushes and grass on terrain: laying it, a dab of the brush, saving, opening and drawing.

use super::course::{Course, EYE, FOV, VIEWPORT, camera, walk};
use super::line::Line;
use super::rivals::BareRay;
use super::samples::{Samples, rounded};
use super::scenes::{plant, scene_of};
use dragger_core::layouts::Form;
use dragger_core::{Level, Pick, Settings, Site, ops};
use dragger_fyrox::internal::{Keeper, vector3};
use dragger_fyrox::{Catalogue, CatalogueEntry, Change, SceneIndex};
use dragger_test::internal::terrain;
use dragger_test::{Error, Harness, Host, Scenario};
use fyrox::core::algebra::{Matrix4, Vector3};
use fyrox::core::sstorage::ImmutableString;
use fyrox::core::visitor::Visitor;
use fyrox::graph::SceneGraph;
use fyrox::renderer::bundle::{RenderDataBundleStorage, RenderDataBundleStorageOptions};
use fyrox::renderer::observer::ObserverPosition;
use fyrox::scene::Scene;
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use glam::{DVec2, DVec3, dvec3};
use std::path::Path;

/// A model's name, its width and height, and its spacing.
struct Plant {
    name: &'static str,
    size: DVec2,
    spacing: f64,
}

const PLANTS: [Plant; 3] = [
    Plant { name: "tree", size: DVec2::new(2.4, 6.0), spacing: 4.0 },
    Plant { name: "bush", size: DVec2::new(1.0, 0.9), spacing: 2.0 },
    Plant { name: "grass", size: DVec2::new(0.3, 0.4), spacing: 0.7 },
];
/// About so many of them grow on a square metre.
const DENSITY: f64 = 1.05;
/// Room is made for this many more, because fewer grow along the edge of a small forest.
const SPARE: usize = 50;
/// The terrain's heights are this many metres apart.
const STRIDE: f64 = 2.0;
const DABS: usize = 20;
const FRAMES: usize = 15;
const LEVEL: &str = "data/forest.rgs";

fn height(x: f64, z: f64) -> f64 {
    6.0 * (x * 0.03).sin() * (z * 0.023).cos() + 0.4 * (x * 0.21 + z * 0.17).sin()
}

/// `keep` is a project's folder that the level and its models are to stay in. With `show`, it is then drawn in a window.
pub fn measure(
    scene: &'static str,
    props: usize,
    rounds: usize,
    keep: Option<&Path>,
    show: bool,
) -> Result<Line, Error> {
    let failed = |what: String| Error::failed(format!("{scene}: {what}"));
    let folder = tempfile::tempdir().map_err(|error| failed(error.to_string()))?;
    let project = std::path::absolute(keep.unwrap_or(folder.path())).map_err(|error| failed(error.to_string()))?;
    let mut nodes = String::new();
    for Plant { name, size, .. } in &PLANTS {
        write_prefab(&project.join(format!("data/{name}.rgs")), scene_of(&plant(*size))).map_err(failed)?;
        nodes += &format!("(name: {name:?}, shape: Model(\"data/{name}.rgs\")),");
    }
    let text =
        format!("(project: {project:?}, nodes: [{nodes}], camera: (eye: (0, 5, 10), target: (0, 0, 0)), steps: [])");
    let form = if scene == "forest-nodes" { Form::Nodes } else { Form::Batches };
    let mut save = Samples::default();
    let line = crate::level::visit(Scenario::parse(&text)?, None, |driver| {
        let line = driver.with_scene(move |scene| lay(&mut scene.graph, props, form, rounds))?.map_err(failed)?;
        (0..rounds).try_for_each(|_| save.time(|| driver.play(&format!("Save({LEVEL:?})"))))?;
        Ok(line)
    })?;

    let (mut open, mut draws) = (Samples::default(), 0);
    for _ in 0..rounds {
        let (took, count, calls) =
            crate::level::visit(crate::level::load(&project.join(LEVEL), false)?, None, |driver| {
                let load = driver.load_time();
                driver.with_scene(move |Scene { graph, .. }| {
                    let began = std::time::Instant::now();
                    let index = SceneIndex::new(graph, graph.get_root());
                    Keeper::default().update(graph);
                    let (took, level) = (load + began.elapsed(), index.targets(graph));
                    (
                        took,
                        level.layouts().into_iter().map(|layout| level.layout_size(layout)).sum::<usize>(),
                        draw_calls(graph),
                    )
                })
            })?;
        if count != line.props {
            return Err(failed(format!("The level opens with {count} props, and not {}.", line.props)));
        }
        open.add(took);
        draws = calls;
    }
    let file_bytes = project.join(LEVEL).metadata().ok().map(|file| file.len());
    let line = Line { scene, save: Some(save.median()), open: open.median(), file_bytes, draws: Some(draws), ..line };
    if show { in_a_window(&project, line) } else { Ok(line) }
}

/// Adds the renderer's own count of its draw calls in all passes, with a sun, and the time of a frame.
fn in_a_window(project: &Path, line: Line) -> Result<Line, Error> {
    let eye = eye();
    let camera = format!("(eye: (0, {eye}, 0), target: (0, {eye}, 1), fov: {})", FOV.to_degrees());
    let scenario = Scenario::parse(&format!("(project: {project:?}, scene: {LEVEL:?}, camera: {camera}, steps: [])"))?;
    crate::level::visit_with(Harness::new(Host::Game, scenario).with_window(), |driver| {
        let (mut frames, mut draws) = (Samples::default(), None);
        for _ in 0..FRAMES {
            driver.wait(0.02)?;
            let (calls, time) = driver.last_frame()?.ok_or_else(|| Error::unusable("No window has opened."))?;
            frames.add(time);
            draws = Some(calls);
        }
        Ok(Line { draws, frame: Some(frames.median()), ..line })
    })
}

fn eye() -> f64 {
    height(0.0, 0.0) + 1.7
}

fn write_prefab(path: &Path, mut scene: Scene) -> Result<(), String> {
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor).map_err(|error| error.to_string())?;
    std::fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| std::fs::write(path, visitor.save_ascii_to_string()))
        .map_err(|error| error.to_string())
}

/// Takes the models' instances out of the scene, and adds terrain with a forest on it.
fn lay(graph: &mut Graph, props: usize, form: Form, rounds: usize) -> Result<Line, String> {
    let (mut catalogue, mut root) = (Catalogue::default(), graph.get_root());
    for Plant { name, spacing, .. } in &PLANTS {
        let (node, model) = graph
            .find_by_name_from_root(name)
            .and_then(|(id, node)| Some((id, node.resource()?)))
            .ok_or("A model has not loaded.")?;
        let mut entry = CatalogueEntry::new(name, model);
        (entry.variation.spacing, root) = (Some(*spacing), graph[node].parent());
        catalogue = catalogue.with_entry(entry);
        graph.remove_node(node);
    }
    let half = 0.5 * ((props + SPARE) as f64 / DENSITY).sqrt();
    let cells = ((2.0 * half + 40.0) / STRIDE).max(32.0).log2().ceil().exp2() as usize;
    let (side, at) = (cells as f64 * STRIDE, |index: usize| (index as f64 - 0.5 * cells as f64) * STRIDE);
    let heights: Vec<Vec<f32>> =
        (0..=cells).map(|row| (0..=cells).map(|column| height(at(column), at(row)) as f32).collect()).collect();
    let land = terrain(graph, (side, side), &heights);
    graph.link_nodes(land, root);
    graph[land].set_position(vector3(dvec3(-0.5, 0.0, -0.5) * side));
    graph.update_hierarchical_data();

    let picks: Vec<Pick> = catalogue.entries().iter().map(CatalogueEntry::pick).collect();
    let (mut index, mut settings) = (SceneIndex::new(graph, root), Settings::default());
    (settings.brush_spin, settings.brush_scale) = (180.0, 0.2);
    index.set_catalogue(catalogue);
    index.finish_trees();
    let view = camera(EYE, DVec3::ZERO);
    let courses = [Course {
        view,
        press: DVec2::ZERO,
        held: Vec::new(),
        path: walk(view, DVec3::ZERO, 1.0, 7).take(2000).collect(),
    }];
    let bare_ray = BareRay::new(&index.targets(graph), &courses)?;

    let outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, z]| dvec3(x * half, height(x * half, z * half), z * half));
    let ([mut laying, mut bare, mut dabs], mut count) = (<[Samples; 3]>::default(), 0);
    for round in 0..rounds {
        let mut change = laying
            .time(|| {
                let mut forest = ops::describe_area(&index.targets(graph), &picks, &outline, &settings).ok()?;
                forest.keeping.form = form;
                Some(Change::apply(&ops::lay(&index.targets(graph), None, forest), graph, &mut index))
            })
            .ok_or("The terrain takes no forest.")?;
        bare.pool(&bare_ray.cast(&courses)?);
        count = size(&index, graph);
        if round + 1 < rounds {
            take_back(&mut change, graph, &mut index);
        }
    }
    if count < props {
        return Err(format!("The forest has {count} props, and not {props}."));
    }

    // Each dab reaches over the forest's edge, and is then taken back.
    for dab in 0..DABS {
        let z = (dab as f64 / DABS as f64 - 0.5) * half;
        let site = [Site::at(dvec3(half, height(half, z), z))];
        let mut change = dabs
            .time(|| Change::apply(&ops::paint(&index.targets(graph), &picks, &site, &settings), graph, &mut index));
        if size(&index, graph) <= count || index.targets(graph).layouts().len() != 1 {
            return Err(format!("Dab {dab} has added nothing to the forest."));
        }
        take_back(&mut change, graph, &mut index);
    }
    let lay = rounded(laying.median() / count as f64);
    Ok(Line { props: count, lay: Some(lay), edit: Some(dabs.median()), bare_ray: bare.median(), ..Line::default() })
}

fn size(index: &SceneIndex, graph: &Graph) -> usize {
    let level = index.targets(graph);
    level.layouts().into_iter().map(|layout| level.layout_size(layout)).sum()
}

fn take_back(change: &mut Change, graph: &mut Graph, index: &mut SceneIndex) {
    change.undo(graph, &mut Vec::new());
    change.discard(graph);
    index.refresh(graph);
}

/// What the renderer collects for a camera at eye height in the middle of the forest. It makes a call for each.
fn draw_calls(graph: &Graph) -> usize {
    let (eye, z_near, z_far) = (vector3(DVec3::Y * eye()), 0.1, 1000.0);
    let view_matrix = Matrix4::look_at_rh(&eye.into(), &(eye + Vector3::z()).into(), &Vector3::y());
    let projection_matrix = Matrix4::new_perspective((VIEWPORT.x / VIEWPORT.y) as f32, FOV as f32, z_near, z_far);
    let view_projection_matrix = projection_matrix * view_matrix;
    let observer =
        ObserverPosition { translation: eye, z_near, z_far, view_matrix, projection_matrix, view_projection_matrix };
    let (pass, options) = (ImmutableString::new("GBuffer"), RenderDataBundleStorageOptions::default());
    let storage = RenderDataBundleStorage::from_graph(
        graph,
        BitMask::all(),
        0.0,
        &observer,
        pass,
        options,
        &mut Default::default(),
    );
    storage.bundles.iter().map(|bundle| bundle.instances.len()).sum()
}
