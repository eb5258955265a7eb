//! Walking, the two cameras, and the other players.

use dragger_fyrox::build::{self, Builder, RunningSite};
use dragger_fyrox::pointer::Input;
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};
use fyrox::scene::camera::Camera;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::RigidBody;
use std::f32::consts::PI;

/// That of the players' figures, which the aim passes through.
pub const TAG: &str = "player";
const SPEED: f32 = 4.0;
const TURN_PER_PIXEL: f32 = 0.003;
const EYE_HEIGHT: f32 = 1.6;
/// The cursor camera looks down by this angle, from this far behind a point that is this far ahead of the player.
const OVERHEAD_PITCH: f32 = 0.55;
const OVERHEAD_DISTANCE: f32 = 13.0;
const LEAD: f32 = 3.0;

pub struct Player {
    body: Handle<RigidBody>,
    pub camera: Handle<Camera>,
    pub first_person: bool,
    pub figure: Handle<Node>,
    yaw: f32,
    pitch: f32,
    keys: FxHashSet<KeyCode>,
}

#[cfg(not(target_arch = "wasm32"))]
pub fn others(site: &RunningSite) -> Vec<build::Player> {
    site.other_players()
}

#[cfg(target_arch = "wasm32")]
pub fn others(_: &RunningSite) -> Vec<build::Player> {
    Vec::new()
}

/// The other players' figures.
#[derive(Default)]
pub struct Others(Vec<Handle<Node>>);

impl Others {
    pub fn show(&mut self, players: &[build::Player], model: Handle<Node>, graph: &mut Graph) {
        self.0.drain(players.len().min(self.0.len())..).for_each(|figure| graph.remove_node(figure));
        self.0.resize_with(players.len(), || {
            let (figure, _) = graph.copy_node_inplace(model, &mut |_, _| true);
            graph.link_nodes(figure, graph.get_root());
            figure
        });
        for (&figure, player) in self.0.iter().zip(players) {
            graph[figure].set_position(player.position.as_vec3().to_array().into());
            graph[figure].set_visibility(true);
        }
    }
}

impl Player {
    /// The one that `world.rgs` has.
    pub fn of(graph: &Graph) -> Self {
        let [body, figure, camera] =
            ["Player", "Figure", "Camera"].map(|name| graph.find_handle_by_name_from_root(name));
        let (body, camera) = (body.transmute(), camera.transmute());
        Self { body, camera, first_person: false, figure, yaw: PI, pitch: 0.2, keys: FxHashSet::default() }
    }

    pub fn handle(&mut self, input: &Input, may_turn: bool) {
        match *input {
            Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) => {
                self.first_person ^= self.keys.insert(button) && button == KeyCode::KeyZ && !self.holds_ctrl();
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

    fn holds_ctrl(&self) -> bool {
        self.keys.contains(&KeyCode::ControlLeft) || self.keys.contains(&KeyCode::ControlRight)
    }

    pub fn update(&mut self, graph: &mut Graph) {
        // Ctrl+D is a stamp, not a step.
        let walking = !self.holds_ctrl();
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
        body.try_get_script_mut::<Builder>().into_iter().for_each(|builder| *builder.crosshair = self.first_person);

        let look = heading
            * UnitQuaternion::from_axis_angle(
                &Vector3::x_axis(),
                if self.first_person { self.pitch } else { OVERHEAD_PITCH },
            );
        let offset = if self.first_person {
            Vector3::y() * EYE_HEIGHT
        } else {
            heading * Vector3::z() * LEAD - look * Vector3::z() * OVERHEAD_DISTANCE
        };
        graph[self.camera].local_transform_mut().set_position(feet + offset).set_rotation(look);
        graph.update_hierarchical_data_for_descendants(self.camera);
        graph[self.figure].set_visibility(!self.first_person);
    }
}
