//! Walking, the two cameras, and the other players.

use crate::rules::PLAYER;
use dragger_fyrox::glam::{DVec3, Vec3};
use dragger_fyrox::pointer::Input;
use fyrox::core::algebra::{Matrix4, UnitQuaternion, Vector3};
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};
use fyrox::material::{Material, MaterialResource};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{Camera, CameraBuilder, PerspectiveProjection, Projection};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::mesh::{Mesh, MeshBuilder};
use fyrox::scene::rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType};
use std::f32::consts::PI;

const SPEED: f32 = 4.0;
const TURN_PER_PIXEL: f32 = 0.003;
const EYE_HEIGHT: f32 = 1.6;
/// The cursor camera looks down by this angle, from this far behind a point ahead of the player.
const OVERHEAD: (f32, f32) = (0.6, 11.0);
const LEAD: f32 = 4.0;

pub struct Player {
    pub body: Handle<RigidBody>,
    pub camera: Handle<Camera>,
    pub first_person: bool,
    figure: Handle<Mesh>,
    yaw: f32,
    pitch: f32,
    keys: FxHashSet<KeyCode>,
}

/// A body with its figure.
fn figure(graph: &mut Graph, color: Color, kind: RigidBodyType) -> (Handle<RigidBody>, Handle<Mesh>) {
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    let material = MaterialResource::new_embedded(material);
    let shape = |data: SurfaceData| {
        SurfaceBuilder::new(SurfaceResource::new_embedded(data)).with_material(material.clone()).build()
    };
    let part = || BaseBuilder::new().with_tag(PLAYER.to_owned());
    let head = shape(SurfaceData::make_sphere(12, 12, 0.22, &Matrix4::identity()));
    let head = MeshBuilder::new(part()).with_surfaces(vec![head]).build(graph);
    graph[head].set_position_xyz(0.0, 1.45, 0.0);
    let coat = shape(SurfaceData::make_cone(12, 0.35, 1.5, &Matrix4::identity()));
    let figure = MeshBuilder::new(part().with_child(head)).with_surfaces(vec![coat]).build(graph);
    // A round foot rides up onto a floor.
    let capsule = ColliderShape::capsule(Vector3::y() * 0.4, Vector3::y() * 1.3, 0.4);
    let collider = ColliderBuilder::new(part()).with_shape(capsule).with_friction(0.0).build(graph);
    let base = part().with_name("Player").with_child(figure).with_child(collider);
    (
        RigidBodyBuilder::new(base).with_body_type(kind).with_locked_rotations(true).with_can_sleep(false).build(graph),
        figure,
    )
}

/// The other players' figures.
#[derive(Default)]
pub struct Others(Vec<Handle<RigidBody>>);

impl Others {
    pub fn show(&mut self, places: &[DVec3], graph: &mut Graph) {
        let places: Vec<Vector3<f32>> = places
            .iter()
            .map(|place| place.as_vec3())
            .filter(|place| place.abs().cmplt(Vec3::splat(1e4)).all())
            .map(|place| place.to_array().into())
            .collect();
        for body in self.0.drain(places.len().min(self.0.len())..) {
            graph.remove_node(body);
        }
        self.0.resize_with(places.len(), || figure(graph, Color::opaque(205, 92, 60), RigidBodyType::Static).0);
        for (&body, place) in self.0.iter().zip(places) {
            graph[body].set_position(place);
        }
    }
}

impl Player {
    pub fn new(graph: &mut Graph) -> Self {
        let (body, figure) = figure(graph, Color::opaque(62, 110, 190), RigidBodyType::Dynamic);
        graph[body].set_position_xyz(0.0, 0.0, 4.0);
        // `CameraBuilder::with_fov` has no effect.
        let lens = Projection::Perspective(PerspectiveProjection { fov: 60_f32.to_radians(), ..Default::default() });
        let camera = CameraBuilder::new(BaseBuilder::new()).with_projection(lens).build(graph);
        Self { body, camera, first_person: false, figure, yaw: PI, pitch: 0.2, keys: FxHashSet::default() }
    }

    pub fn handle(&mut self, input: &Input, may_turn: bool) {
        match *input {
            Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) => {
                _ = self.keys.insert(button)
            }
            Input::Os(OsEvent::KeyboardInput { button, .. }) => _ = self.keys.remove(&button),
            Input::MouseMotion(delta) if self.first_person && may_turn => {
                self.yaw -= delta.x as f32 * TURN_PER_PIXEL;
                self.pitch = (self.pitch + delta.y as f32 * TURN_PER_PIXEL).clamp(-1.5, 1.5);
            }
            Input::FocusLost => self.keys.clear(),
            _ => {}
        }
    }

    pub fn update(&mut self, graph: &mut Graph) {
        // Ctrl+D is a stamp, not a step.
        let walking = !self.keys.contains(&KeyCode::ControlLeft) && !self.keys.contains(&KeyCode::ControlRight);
        let axis = |plus, minus| {
            f32::from(i8::from(walking && self.keys.contains(&plus)) - i8::from(walking && self.keys.contains(&minus)))
        };
        let (left, ahead, turn) = (
            axis(KeyCode::KeyA, KeyCode::KeyD),
            axis(KeyCode::KeyW, KeyCode::KeyS),
            axis(KeyCode::KeyQ, KeyCode::KeyE),
        );
        self.yaw += turn * 0.03;
        let heading = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), self.yaw);
        let walk = heading * Vector3::new(left, 0.0, ahead).try_normalize(0.1).unwrap_or_default() * SPEED;
        let body = &mut graph[self.body];
        let (fall, feet) = (body.lin_vel().y, body.global_position());
        body.set_lin_vel(Vector3::new(walk.x, fall, walk.z));

        let look = heading
            * UnitQuaternion::from_axis_angle(
                &Vector3::x_axis(),
                if self.first_person { self.pitch } else { OVERHEAD.0 },
            );
        let offset = if self.first_person {
            Vector3::y() * EYE_HEIGHT
        } else {
            heading * Vector3::z() * LEAD - look * Vector3::z() * OVERHEAD.1
        };
        graph[self.camera].local_transform_mut().set_position(feet + offset).set_rotation(look);
        graph.update_hierarchical_data_for_descendants(self.camera);
        graph[self.figure].set_visibility(!self.first_person);
    }
}
