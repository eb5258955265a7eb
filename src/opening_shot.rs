use dragger_core::Bounds;
use dragger_fyrox::internal::{point, subtree, vector3};
use fyrox::scene::camera::Camera;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::GameScene;
use fyroxed_base::{Editor, Message};
use glam::DVec3;

/// Points the camera at a scene that the editor has no camera position for. The stock editor
/// starts at the origin, inside whatever is there.
#[derive(Default)]
pub struct OpeningShot {
    pending: bool,
}

impl EditorPlugin for OpeningShot {
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        if let Message::AddScene { path, .. } = message {
            self.pending = !editor.settings.scene_settings.contains_key(path);
        }
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        const YAW: f32 = 3.6;
        const PITCH: f32 = 0.6;
        let Some(scene) = editor
            .scenes
            .current_scene_controller_mut()
            .downcast_mut::<GameScene>()
            .filter(|_| std::mem::take(&mut self.pending))
        else {
            return;
        };
        let graph = &mut editor.engine.scenes[scene.scene].graph;
        graph.update_hierarchical_data();
        let shown =
            || subtree(graph, scene.scene_content_root).map(|(_, node)| node).filter(|node| node.global_visibility());
        let hills = shown().filter(|node| node.is_terrain()).flat_map(|node| node.world_bounding_box().corners());
        let pivots = shown().filter(|node| node.is_mesh()).map(|node| node.global_position());
        let bounds = Bounds::of(pivots.chain(hills).map(point));
        let (centre, radius) = if bounds.is_empty() {
            (DVec3::ZERO, 3.0)
        } else {
            (bounds.centre(), (bounds.size().length() * 0.5).clamp(3.0, 40.0))
        };

        // A level's own "Overview" camera knows best.
        let overview = shown().find(|node| node.cast::<Camera>().is_some() && node.name() == "Overview");
        let (target, yaw, pitch, distance) = overview.map_or((centre, YAW, PITCH, radius * 1.4), |camera| {
            let (eye, forward) = (point(camera.global_position()), point(camera.look_vector()).normalize_or(DVec3::Z));
            let distance = eye.distance(centre);
            (eye + forward * distance, forward.x.atan2(forward.z) as f32, (-forward.y).asin() as f32, distance)
        });
        let controller = &mut scene.camera_controller;
        graph[controller.pivot].set_position(vector3(target));
        controller.set_yaw(yaw);
        controller.set_pitch(pitch);
        controller.z_offset = -distance as f32;
    }
}
