//! The camera. Both hosts build it as the editor does, so that their rays agree to the bit.

use crate::format::Camera;
use dragger_fyrox::internal::{unit_quaternion, vector3};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{self, OrthographicProjection, PerspectiveProjection, Projection};
use fyrox::scene::graph::Graph;
use fyrox::scene::light::BaseLightBuilder;
use fyrox::scene::light::directional::DirectionalLightBuilder;
use fyrox::scene::node::Node;
use glam::{DQuat, DVec3};

const DEFAULT_FOV: f64 = 60.0;
/// Where the editor holds an orthographic camera's pivot, whatever it is told.
const ORTHOGRAPHIC_Z: f32 = -3.0;

/// Each node is the parent of the next.
#[derive(Clone, Copy, Debug)]
pub struct Rig {
    /// The editor turns an orthographic camera to face +Z on each tick, so this turns its parent.
    pub mount: Handle<Node>,
    pub pivot: Handle<Node>,
    pub hinge: Handle<Node>,
    pub camera: Handle<camera::Camera>,
}

/// What the editor's camera controller has to be told.
pub struct Orbit {
    pub yaw: f32,
    pub pitch: f32,
    pub z_offset: f32,
}

impl Rig {
    /// A perspective camera orbits its target, so that the wheel moves it toward that.
    pub fn point(&self, graph: &mut Graph, camera: &Camera) -> Orbit {
        let (eye, target) = (DVec3::from(camera.eye), DVec3::from(camera.target));
        let forward = (target - eye).normalize_or(DVec3::Z);
        let level = forward.with_y(0.0);
        let up = camera.up.map(DVec3::from).or((level.length() < 1e-6).then_some(DVec3::NEG_Z));
        let heading = up.map_or(level, |up| up.cross(forward).cross(DVec3::Y));
        let (yaw, pitch) = (heading.x.atan2(heading.z), (-forward.y).atan2(level.length()));
        let orbit = Orbit { yaw: yaw as f32, pitch: pitch as f32, z_offset: -(eye.distance(target) as f32) };

        let projection = match (camera.fov, camera.ortho_height) {
            (_, Some(height)) => Projection::Orthographic(OrthographicProjection {
                vertical_size: (height * 0.5) as f32,
                ..Default::default()
            }),
            (Some(fov), _) => perspective(fov),
            (None, None) => graph[self.camera].projection_value(),
        };
        let mut place = |node: Handle<Node>, position: Vector3<f32>, rotation: UnitQuaternion<f32>| {
            graph[node].local_transform_mut().set_position(position).set_rotation(rotation);
        };
        let (zero, unturned) = (Vector3::zeros(), UnitQuaternion::identity());
        if projection.is_perspective() {
            place(self.mount, zero, unturned);
            place(self.pivot, vector3(target), UnitQuaternion::from_axis_angle(&Vector3::y_axis(), orbit.yaw));
            place(self.hinge, zero, UnitQuaternion::from_axis_angle(&Vector3::x_axis(), orbit.pitch));
            place(self.camera.to_base(), Vector3::z() * orbit.z_offset, unturned);
        } else {
            let turn = DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(pitch);
            place(self.mount, vector3(eye - forward * f64::from(ORTHOGRAPHIC_Z)), unit_quaternion(turn));
            place(self.pivot, Vector3::z() * ORTHOGRAPHIC_Z, unturned);
            place(self.hinge, zero, unturned);
            place(self.camera.to_base(), zero, unturned);
        }
        graph[self.camera].set_projection(projection);
        graph.update_hierarchical_data_for_descendants(self.mount);
        orbit
    }

    /// Gives the camera the lens that a scenario has unless it names one.
    pub fn reset_lens(&self, graph: &mut Graph) {
        graph[self.camera].set_projection(perspective(DEFAULT_FOV));
    }

    /// Adds a sun beside the camera, outside the scenario's own nodes, if the scene has none.
    pub fn light_up(&self, graph: &mut Graph) {
        if !graph.linear_iter().any(|node| node.is_directional_light()) {
            let light = BaseLightBuilder::new(BaseBuilder::new()).with_intensity(2.0).with_scatter_enabled(false);
            let sun = DirectionalLightBuilder::new(light).build(graph);
            graph[sun].csm_options.set_shadow_bias(0.0012);
            graph[sun]
                .local_transform_mut()
                .set_position(Vector3::y() * 1e3)
                .set_rotation(UnitQuaternion::from_euler_angles(0.6, 0.0, 0.45));
            graph.link_nodes(sun, graph[self.mount].parent());
        }
    }

    /// What the editor does with the wheel, at its default settings.
    pub fn zoom(&self, graph: &mut Graph, notches: f32) {
        let (camera, amount) = (&mut graph[self.camera], notches * ZOOM_SPEED);
        match camera.projection_mut() {
            Projection::Orthographic(lens) => lens.vertical_size = (lens.vertical_size - amount).max(f32::EPSILON),
            Projection::Perspective(_) => {
                let z_offset = (camera.local_transform().position().z + amount).clamp(-FURTHEST_ZOOM, 0.0);
                camera.set_position(Vector3::z() * z_offset);
            }
        }
        graph.update_hierarchical_data_for_descendants(self.mount);
    }
}

pub const ZOOM_SPEED: f32 = 0.5;
pub const FURTHEST_ZOOM: f32 = 1e6;

fn perspective(degrees: f64) -> Projection {
    Projection::Perspective(PerspectiveProjection { fov: degrees.to_radians() as f32, ..Default::default() })
}
