//! What an update is compared with.

use super::course::{Course, FOV, VIEWPORT};
use super::samples::Samples;
use super::scenes::{RADIUS, Testbed};
use dragger_core::{Level, Mesh, SolidKind};
use dragger_fyrox::Targets;
use dragger_fyrox::internal::{vector2, vector3};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{PerspectiveProjection, Projection};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::graph::physics::{Intersection, RayCastOptions};
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use fyrox::scene::terrain::Terrain;
use fyroxed_base::camera::{CameraController, PickingOptions};
use fyroxed_base::settings::Settings;
use glam::{Affine3A, DVec2};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use std::sync::Arc;
use std::time::Instant;

const REACH: f32 = 1000.0;

/// The times of `cast`, which says whether it hit. At least `share` of its rays must: one can slip between two triangles.
fn time<T>(
    what: &str,
    share: f64,
    inputs: impl IntoIterator<Item = T>,
    mut cast: impl FnMut(T, &mut Samples) -> bool,
) -> Result<Samples, String> {
    let (mut samples, mut hits, began) = (Samples::default(), 0, Instant::now());
    for input in inputs {
        hits += usize::from(cast(input, &mut samples));
        if samples.has_enough(began) {
            break;
        }
    }
    if (hits as f64) < samples.count() as f64 * share {
        return Err(format!("The {what} hit something only {hits} times in {}.", samples.count()));
    }
    Ok(samples)
}

fn aims(courses: &[Course]) -> impl Iterator<Item = (&Course, DVec2)> {
    courses.iter().flat_map(|course| course.path.iter().map(move |&pixel| (course, pixel)))
}

pub struct StockPick(CameraController);

impl StockPick {
    pub fn new(graph: &mut Graph, root: Handle<Node>) -> Self {
        let mount = PivotBuilder::new(BaseBuilder::new()).build(graph);
        let grid = MeshBuilder::new(BaseBuilder::new()).build(graph);
        let mut controller =
            CameraController::new(graph, mount, &Settings::default(), Default::default(), grid, mount, root);
        controller.screen_size = vector2(VIEWPORT);
        graph.link_nodes(controller.camera, mount);
        let lens = PerspectiveProjection { fov: FOV as f32, z_near: 0.1, z_far: REACH };
        graph[controller.camera].set_projection(Projection::Perspective(lens));
        Self(controller)
    }

    pub fn pick(&mut self, graph: &mut Graph, courses: &[Course]) -> Result<Samples, String> {
        let (settings, camera) = (Settings::default(), self.0.camera);
        time("stock pick", 0.5, aims(courses), |(Course { view, .. }, pixel), samples| {
            let facing = UnitQuaternion::face_towards(&vector3(view.forward()), &Vector3::y());
            graph[camera].local_transform_mut().set_position(vector3(view.eye())).set_rotation(facing);
            graph.update_hierarchical_data_for_descendants(camera);
            graph[camera].calculate_matrices(vector2(VIEWPORT));
            let options = PickingOptions {
                cursor_pos: vector2(pixel),
                editor_only: false,
                filter: None,
                ignore_back_faces: settings.selection.ignore_back_faces,
                use_picking_loop: false,
                method: Default::default(),
                settings: &settings.selection,
            };
            samples.time(|| self.0.pick(graph, options).is_some())
        })
    }
}

/// One tree over the instances, and one for each mesh.
pub struct BareRay {
    tree: Bvh,
    /// Each one's mesh, and the way from the world into that.
    instances: Vec<(Arc<TriMesh>, Affine3A)>,
}

impl BareRay {
    /// What is drawn, but for what every course has in hand.
    pub fn new(level: &Targets, courses: &[Course]) -> Result<Self, String> {
        let held: FxHashSet<&Handle<Node>> =
            courses.iter().filter(|_| courses.len() == 1).flat_map(|course| &course.held).collect();
        let mut solids = Vec::new();
        for prop in level.props().into_iter().filter(|prop| !held.contains(prop)) {
            level
                .members(prop)
                .into_iter()
                .for_each(|part| level.visit_part(part, &mut |solid| solids.push((prop, solid))));
        }
        solids.retain(|(prop, solid)| {
            solid.prop() == *prop && solid.kind() == SolidKind::Visible && !solid.bounds().is_empty()
        });
        let mut meshes: FxHashMap<*const Mesh, Arc<TriMesh>> = FxHashMap::default();
        let mut instances: Vec<(Arc<TriMesh>, Affine3A)> = Vec::new();
        for (_, solid) in &solids {
            let key = Arc::as_ptr(solid.mesh());
            if let std::collections::hash_map::Entry::Vacant(entry) = meshes.entry(key) {
                let faces =
                    (0..solid.mesh().triangles().len() as u32).map(|face| [0, 1, 2].map(|corner| face * 3 + corner));
                let corners = solid.mesh().triangles().flatten().map(|corner| corner.as_vec3());
                entry.insert(
                    TriMesh::new(corners.collect(), faces.collect()).map_err(|error| error.to_string())?.into(),
                );
            }
            instances.push((meshes[&key].clone(), solid.transform().inverse().as_affine3a()));
        }
        let boxes =
            solids.iter().map(|(_, solid)| Aabb::new(solid.bounds().min.as_vec3(), solid.bounds().max.as_vec3()));
        let mut tree = Bvh::new();
        // parry's bulk build misnumbers one or two leaves.
        match solids.len() {
            0..=2 => boxes.zip(0..).for_each(|(bounds, leaf)| tree.insert(bounds, leaf)),
            _ => tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()),
        }
        Ok(Self { tree, instances })
    }

    pub fn cast(&self, courses: &[Course]) -> Result<Samples, String> {
        let rays = aims(courses).map(|(course, pixel)| course.view.ray(pixel));
        time(
            "bare ray",
            0.9,
            rays.map(|ray| Ray::new(ray.origin.as_vec3(), ray.direction.as_vec3())),
            |ray, samples| {
                let cast = |leaf: u32, best: f32| {
                    let (mesh, inward) = &self.instances[leaf as usize];
                    mesh.cast_local_ray(
                        &Ray::new(inward.transform_point3(ray.origin), inward.transform_vector3(ray.dir)),
                        best,
                        false,
                    )
                };
                samples.time(|| self.tree.cast_ray(&ray, REACH, cast).is_some())
            },
        )
    }
}

/// The colliders are added last, so that their nodes slow down no other measurement.
pub fn add_colliders(level: &mut Testbed) {
    let graph = &mut level.graph;
    for instance in &level.instances {
        let shape = match instance.shape {
            0 if graph[instance.node].cast::<Terrain>().is_some() => {
                ColliderShape::heightfield(GeometrySource(instance.node))
            }
            0 => ColliderShape::trimesh(vec![GeometrySource(instance.node)]),
            _ => ColliderShape::ball(RADIUS as f32),
        };
        let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider))
            .with_body_type(RigidBodyType::Static)
            .build(graph);
        graph[body].set_position(vector3(instance.position));
    }
}

/// Fyrox's own ray among the colliders that a level has. At least `share` must hit.
pub fn physics_ray(graph: &mut Graph, courses: &[Course], share: f64) -> Result<Samples, String> {
    (0..3).for_each(|_| graph.update(vector2(VIEWPORT), 1.0 / 60.0, Default::default()));
    let mut hits: Vec<Intersection> = Vec::new();
    time("physics ray", share, aims(courses).map(|(course, pixel)| course.view.ray(pixel)), |ray, samples| {
        let (ray_origin, ray_direction) = (vector3(ray.origin).into(), vector3(ray.direction));
        let options = RayCastOptions {
            ray_origin,
            ray_direction,
            max_len: REACH,
            groups: Default::default(),
            sort_results: true,
        };
        samples.time(|| graph.physics.cast_ray(options, &mut hits));
        !hits.is_empty()
    })
}
