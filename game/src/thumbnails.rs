//! One picture of the catalogue, with the pieces side by side. Each slot shows its part.

use dragger_fyrox::SceneIndex;
use dragger_fyrox::build::Catalogue;
use dragger_fyrox::core::{Level, Prop};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::resource::model::ModelResourceExtension;
use fyrox::resource::texture::{TextureResource, TextureResourceExtension};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{CameraBuilder, OrthographicProjection, Projection};
use fyrox::scene::light::BaseLightBuilder;
use fyrox::scene::light::directional::DirectionalLightBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::{EnvironmentLightingSource, Scene, SceneContainer};

const PIXELS: u32 = 128;

pub struct Thumbnails {
    pub picture: TextureResource,
    /// The scene that it is taken of. It is there from the start, because a target that nothing draws to cannot be shown.
    studio: Handle<Scene>,
    /// How many more frames that is drawn for, once the pieces are in it.
    frames: Option<u32>,
}

impl Thumbnails {
    pub fn new(count: usize, scenes: &mut SceneContainer) -> Self {
        let picture = TextureResource::new_render_target(PIXELS * count as u32, PIXELS);
        Self { studio: scenes.add(studio(&picture)), picture, frames: None }
    }

    /// Call it for each frame that is drawn. It waits for the prefabs to load.
    pub fn update(&mut self, catalogue: &Catalogue, scenes: &mut SceneContainer) {
        let studio = &mut scenes[self.studio];
        match &mut self.frames {
            None if catalogue.entries().iter().any(|entry| entry.prefab.is_loading()) => {}
            None => {
                line_up(catalogue, studio);
                self.frames = Some(4);
            }
            Some(frames) => {
                *frames = frames.saturating_sub(1);
                studio.enabled.set_value_silent(*frames > 0);
            }
        }
    }
}

fn studio(picture: &TextureResource) -> Scene {
    let mut scene = Scene::new();
    scene.set_skybox(None);
    scene.graph.physics.enabled.set_value_silent(false);
    let options = scene.rendering_options.get_value_mut_silent();
    (options.render_target, options.clear_color) = (Some(picture.clone()), Some(Color::opaque(20, 24, 32)));
    (options.environment_lighting_source, options.ambient_lighting_color) =
        (EnvironmentLightingSource::AmbientColor, Color::opaque(150, 150, 160));
    let lens = Projection::Orthographic(OrthographicProjection { z_near: 0.1, z_far: 8.0, vertical_size: 0.5 });
    CameraBuilder::new(BaseBuilder::new()).with_projection(lens).build(&mut scene.graph);
    let sun = DirectionalLightBuilder::new(BaseLightBuilder::new(BaseBuilder::new().with_cast_shadows(false)))
        .build(&mut scene.graph);
    scene.graph[sun].set_rotation_x(-0.9);
    scene
}

fn line_up(catalogue: &Catalogue, scene: &mut Scene) {
    let turn = UnitQuaternion::from_euler_angles(-0.45, 0.0, 0.0) * UnitQuaternion::from_euler_angles(0.0, -2.6, 0.0);
    let middle = (catalogue.entries().len() as f32 - 1.0) * 0.5;
    for (place, prefab) in catalogue.names().map(|name| catalogue.get(name)).enumerate() {
        let Some(node) = prefab.map(|prefab| prefab.instantiate_at(scene, Vector3::zeros(), turn)) else {
            continue;
        };
        scene.graph.update_hierarchical_data();
        let prop: Option<Prop<Handle<Node>>> =
            SceneIndex::new(&scene.graph, scene.graph.get_root()).targets(&scene.graph).prop(node);
        let Some(bounds) = prop.map(|prop| prop.bounds()) else { continue };
        let scale = 0.86 / bounds.size().truncate().max_element() as f32;
        // The camera looks along +Z, so +X is to its left.
        let position =
            Vector3::new(middle - place as f32, 0.0, 3.0) - Vector3::from(bounds.centre().as_vec3().to_array()) * scale;
        scene.graph[node].local_transform_mut().set_position(position).set_scale(Vector3::repeat(scale));
    }
}
