//! What an update is compared with.

use super::samples::Samples;
use super::scenes::{RADIUS, Testbed};
use super::{EYE, FOV, VIEWPORT};
use dragger_core::View;
use dragger_fyrox::internal::{vector2, vector3};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{PerspectiveProjection, Projection};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::physics::{Intersection, RayCastOptions};
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use fyrox::scene::terrain::Terrain;
use fyroxed_base::camera::{CameraController, PickingOptions};
use fyroxed_base::settings::Settings;
use glam::DVec2;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use std::time::Instant;

const REACH: f32 = 1000.0;

/// The times of `cast`, which says whether it hit. Most of its rays must: a ray can slip
/// between two triangles.
fn time<T>(
    what: &str,
    inputs: impl IntoIterator<Item = T>,
    mut cast: impl FnMut(T) -> bool,
) -> Result<Samples, String> {
    let (mut samples, mut hits, began) = (Samples::default(), 0, Instant::now());
    for input in inputs {
        hits += usize::from(samples.time(|| cast(input)));
        if samples.has_enough(began) {
            break;
        }
    }
    if hits * 10 < samples.count() * 9 {
        return Err(format!("The {what} hit something only {hits} times in {}.", samples.count()));
    }
    Ok(samples)
}

pub fn stock_camera(level: &mut Testbed) -> CameraController {
    let (graph, settings) = (&mut level.graph, Settings::default());
    let mount = PivotBuilder::new(BaseBuilder::new()).build(graph);
    let grid = MeshBuilder::new(BaseBuilder::new()).build(graph);
    let mut controller = CameraController::new(graph, mount, &settings, Default::default(), grid, mount, level.root);
    controller.screen_size = vector2(VIEWPORT);
    graph.link_nodes(controller.camera, mount);
    let camera = &mut graph[controller.camera];
    camera.set_projection(Projection::Perspective(PerspectiveProjection {
        fov: FOV as f32,
        z_near: 0.1,
        z_far: REACH,
    }));
    camera
        .local_transform_mut()
        .set_position(vector3(EYE))
        .set_rotation(UnitQuaternion::face_towards(&vector3(-EYE), &Vector3::y()));
    graph.update_hierarchical_data();
    graph[controller.camera].calculate_matrices(vector2(VIEWPORT));
    controller
}

pub fn stock_pick(controller: &mut CameraController, level: &Testbed, path: &[DVec2]) -> Result<Samples, String> {
    let settings = Settings::default();
    time("stock pick", path, |&pixel| {
        let options = PickingOptions {
            cursor_pos: vector2(pixel),
            editor_only: false,
            filter: None,
            ignore_back_faces: settings.selection.ignore_back_faces,
            use_picking_loop: false,
            method: Default::default(),
            settings: &settings.selection,
        };
        controller.pick(&level.graph, options).is_some()
    })
}

/// One tree over the instances, and one for each shape.
pub struct BareRay {
    tree: Bvh,
    meshes: Vec<TriMesh>,
}

impl BareRay {
    pub fn new(level: &Testbed) -> Result<Self, String> {
        let mesh = |triangles: &super::scenes::Triangles| {
            let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner));
            TriMesh::new(triangles.iter().flatten().map(|corner| corner.as_vec3()).collect(), indices.collect())
        };
        let meshes: Vec<TriMesh> =
            level.shapes.iter().map(mesh).collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        let boxes = level
            .instances
            .iter()
            .map(|instance| meshes[instance.shape].local_aabb().translated(instance.position.as_vec3()));
        Ok(Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), meshes })
    }

    pub fn cast(&self, level: &Testbed, view: &View, path: &[DVec2]) -> Result<Samples, String> {
        let rays = path
            .iter()
            .map(|&pixel| view.ray(pixel))
            .map(|ray| Ray::new(ray.origin.as_vec3(), ray.direction.as_vec3()));
        time("bare ray", rays, |ray| {
            let cast = |leaf: u32, best: f32| {
                let instance = &level.instances[leaf as usize];
                self.meshes[instance.shape].cast_local_ray(
                    &Ray::new(ray.origin - instance.position.as_vec3(), ray.dir),
                    best,
                    false,
                )
            };
            self.tree.cast_ray(&ray, REACH, cast).is_some()
        })
    }
}

/// The colliders are added last, so that their nodes slow down no other measurement.
pub fn physics_ray(level: &mut Testbed, view: &View, path: &[DVec2]) -> Result<Samples, String> {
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
    (0..3).for_each(|_| graph.update(vector2(VIEWPORT), 1.0 / 60.0, Default::default()));
    let mut hits: Vec<Intersection> = Vec::new();
    time("physics ray", path.iter().map(|&pixel| view.ray(pixel)), |ray| {
        let (ray_origin, ray_direction) = (vector3(ray.origin).into(), vector3(ray.direction));
        graph.physics.cast_ray(
            RayCastOptions {
                ray_origin,
                ray_direction,
                max_len: REACH,
                groups: Default::default(),
                sort_results: true,
            },
            &mut hits,
        );
        !hits.is_empty()
    })
}
