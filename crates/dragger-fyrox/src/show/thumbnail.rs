//! Draws a model from three quarters, on a light ground. The editor's own previews show a wall edge on.

use super::ghost::likeness;
use crate::convert::{affine, point, unit_quaternion, vector3};
use dragger_core::Bounds;
use fyrox::asset::manager::ResourceManager;
use fyrox::asset::untyped::ResourceKind;
use fyrox::core::algebra::Vector2;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::engine::GraphicsContext;
use fyrox::graphics::framebuffer::ReadTarget;
use fyrox::renderer::SceneRenderData;
use fyrox::resource::model::ModelResource;
use fyrox::resource::texture::{TextureKind, TexturePixelKind, TextureResource, TextureResourceExtension};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{CameraBuilder, OrthographicProjection, Projection};
use fyrox::scene::graph::Graph;
use fyrox::scene::light::BaseLightBuilder;
use fyrox::scene::light::directional::DirectionalLightBuilder;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::mesh::buffer::{VertexAttributeUsage, VertexReadTrait};
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::transform::TransformBuilder;
use fyrox::scene::{EnvironmentLightingSource, Scene};
use glam::{DQuat, DVec3};

pub const GROUND: Color = Color::opaque(214, 217, 222);
const AMBIENT: Color = Color::repeat_opaque(170);
/// How far round from its front a model is seen, and how far from above, in radians.
const AROUND: f64 = 0.6;
const ABOVE: f64 = 0.45;
/// The picture is this much wider than the model.
const MARGIN: f64 = 1.1;

/// The renderer's buffers, which it would otherwise make again for each picture, and say so in the log.
#[derive(Default)]
pub struct Studio(Option<SceneRenderData>);

impl Studio {
    /// A square picture, upside down. `front` is along the model's own axes. `None` if it has not loaded, or with no window.
    pub fn draw(
        &mut self,
        model: &ModelResource,
        front: DVec3,
        pixels: u32,
        graphics: &mut GraphicsContext,
        resources: &ResourceManager,
    ) -> Option<TextureResource> {
        let GraphicsContext::Initialized(context) = graphics else { return None };
        let mut scene = stage(model, front)?;
        scene.rendering_options.render_target = Some(TextureResource::new_render_target(pixels, pixels));
        scene.update(Vector2::repeat(pixels as f32), 0.0, Default::default());

        let spare = Handle::new(u32::MAX - 1, 1);
        context.renderer.scene_data_map.extend(self.0.take().map(|buffers| (spare, buffers)));
        let drawn = context.renderer.render_scene(spare, &scene, 0.0, 0.0, resources).ok();
        let bytes = drawn.and_then(|drawn| drawn.scene_data.ldr_scene_framebuffer.read_pixels(ReadTarget::Color(0)));
        self.0 = context.renderer.scene_data_map.remove(&spare);
        let kind = TextureKind::Rectangle { width: pixels, height: pixels };
        TextureResource::from_bytes(Uuid::new_v4(), kind, TexturePixelKind::RGBA8, bytes?, ResourceKind::Embedded)
    }
}

/// The model is turned and sized to fill a cube of side 2, so that one camera and one light suit all.
fn stage(model: &ModelResource, front: DVec3) -> Option<Scene> {
    let (mut scene, data) = (Scene::new(), model.data_ref());
    let (original, graph) = (&data.as_loaded_ref()?.get_scene().graph, &mut scene.graph);
    let root = likeness(graph, original, original.get_root());
    let front = affine(&graph[root].local_transform().matrix()).transform_vector3(front);
    // The camera looks along +Z.
    let heading = std::f64::consts::PI - front.x.atan2(front.z) - AROUND;
    let turn = unit_quaternion(DQuat::from_rotation_x(-ABOVE) * DQuat::from_rotation_y(heading));
    let table = PivotBuilder::new(BaseBuilder::new().with_child(root)).build(graph);
    graph[table].local_transform_mut().set_rotation(turn);
    graph.update_hierarchical_data();

    let bounds = bounds_of_meshes(graph);
    let scale = Some(2.0 / bounds.size().truncate().max_element()).filter(|scale| *scale > 0.0 && scale.is_finite())?;
    let depth = bounds.size().z * scale + 2.0;
    let middle = DVec3::Z * 0.5 * depth - bounds.centre() * scale;
    graph[table].local_transform_mut().set_scale(vector3(DVec3::splat(scale))).set_position(vector3(middle));
    let lens = OrthographicProjection { z_near: 0.0, z_far: depth as f32, vertical_size: MARGIN as f32 };
    CameraBuilder::new(BaseBuilder::new()).with_projection(Projection::Orthographic(lens)).build(graph);

    let over_the_shoulder = DQuat::from_rotation_arc(DVec3::Y, DVec3::new(0.45, 0.7, -0.55).normalize());
    let sun = TransformBuilder::new().with_local_rotation(unit_quaternion(over_the_shoulder)).build();
    DirectionalLightBuilder::new(
        BaseLightBuilder::new(BaseBuilder::new().with_cast_shadows(false).with_local_transform(sun))
            .with_scatter_enabled(false),
    )
    .build(graph);
    scene.set_skybox(None);
    scene.rendering_options.clear_color = Some(GROUND);
    scene.rendering_options.ambient_lighting_color = AMBIENT;
    scene.rendering_options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    Some(scene)
}

/// By their vertices, because a turned box is far larger than a tree.
fn bounds_of_meshes(graph: &Graph) -> Bounds {
    let mut bounds = Bounds::EMPTY;
    for mesh in graph.linear_iter().filter_map(|node| node.cast::<Mesh>()).filter(|mesh| mesh.global_visibility()) {
        let place = affine(&mesh.global_transform());
        for surface in mesh.surfaces() {
            let data = surface.data_ref().data_ref();
            let vertices = data.as_loaded_ref().into_iter().flat_map(|data| data.vertex_buffer.iter());
            let points = vertices.filter_map(|vertex| vertex.read_3_f32(VertexAttributeUsage::Position).ok());
            bounds = bounds.union(&Bounds::of(points.map(|at| place.transform_point3(point(at)))));
        }
    }
    bounds
}
