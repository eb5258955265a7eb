use super::RunningHost;
use crate::error::Error;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::graph::SceneGraph;
use fyrox::graphics::framebuffer::ReadTarget;
use fyrox::renderer::ui_renderer::UiRenderInfo;
use fyrox::resource::texture::{TextureResource, TextureResourceExtension};
use fyrox::scene::camera::Camera;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use image::{DynamicImage, RgbImage, RgbaImage};
use std::path::Path;

/// Saves what the window shows as a PNG file.
///
/// A window's own pixels cannot be read back, so its interfaces are drawn again into a texture.
/// Both hosts show a scenario's scene through one of them, and a game's own is drawn again too.
pub fn screenshot(running: &mut dyn RunningHost, path: &Path) -> Result<(), Error> {
    let cannot =
        |cause: String| Error::unusable(format!("The screenshot {} cannot be saved: {cause}.", path.display()));
    let resources = running.loaders().resources;
    let size = match running.graphics() {
        (GraphicsContext::Initialized(graphics), _) => Some(graphics.renderer.get_frame_size()),
        _ => None,
    };
    let backdrop = size.filter(|_| running.has_a_backdrop()).and_then(|size| draw(running, size));
    let (GraphicsContext::Initialized(graphics), interfaces) = running.graphics() else {
        return Err(cannot("there is no window. Call `Harness::with_window`".to_owned()));
    };
    let (width, height) = graphics.renderer.get_frame_size();
    let mut picture = backdrop.unwrap_or_else(|| RgbaImage::new(width, height));
    for ui in interfaces.iter() {
        let mut draw_on = |clear_color: Color| {
            let target = TextureResource::new_render_target(width, height);
            let info =
                UiRenderInfo { ui, render_target: Some(target.clone()), clear_color, resource_manager: &resources };
            graphics.renderer.render_ui(info).map_err(|error| cannot(error.to_string()))?;
            let buffer = graphics.renderer.ui_frame_buffers.remove(&target.key());
            buffer
                .and_then(|buffer| buffer.read_pixels(ReadTarget::Color(0)))
                .ok_or_else(|| cannot("the pixels cannot be read".to_owned()))
        };
        // The alpha that Fyrox leaves is wrong, but two backgrounds tell how much shows through.
        let (on_black, on_white) = (draw_on(Color::BLACK)?, draw_on(Color::WHITE)?);
        for (beneath, (black, white)) in picture.iter_mut().zip(on_black.into_iter().zip(on_white)) {
            *beneath = black + (u16::from(white.saturating_sub(black)) * u16::from(*beneath) / 255) as u8;
        }
    }
    std::fs::create_dir_all(path.with_file_name("")).map_err(|error| cannot(error.to_string()))?;
    DynamicImage::from(picture).flipv().to_rgb8().save(path).map_err(|error| cannot(error.to_string()))
}

/// What the viewport shows of the scene, with no widgets. `None` if there is no window.
pub fn drawn_scene(running: &mut dyn RunningHost) -> Option<RgbImage> {
    let size = running.view()?.viewport().as_uvec2();
    Some(DynamicImage::from(draw(running, size.into())?).flipv().to_rgb8())
}

fn draw(running: &mut dyn RunningHost, (width, height): (u32, u32)) -> Option<RgbaImage> {
    let (resources, camera) = (&running.loaders().resources, running.own_camera());
    let (GraphicsContext::Initialized(graphics), scene) = running.canvas()? else { return None };
    let spare = Handle::new(u32::MAX - 2, 1);
    let target = TextureResource::new_render_target(width, height);
    let own = scene.rendering_options.get_value_mut_silent().render_target.replace(target);
    let toggled = camera.map_or(Vec::new(), |camera| not_as_wanted(&scene.graph, camera));
    toggle(&toggled, &mut scene.graph);
    let drawn = graphics.renderer.render_scene(spare, scene, 0.0, 0.0, resources).ok();
    let pixels = drawn.and_then(|drawn| drawn.scene_data.ldr_scene_framebuffer.read_pixels(ReadTarget::Color(0)));
    graphics.renderer.scene_data_map.remove(&spare);
    toggle(&toggled, &mut scene.graph);
    scene.rendering_options.get_value_mut_silent().render_target = own;
    RgbaImage::from_raw(width, height, pixels?)
}

/// The cameras that have to be switched on or off, for only one to be on.
fn not_as_wanted(graph: &Graph, wanted: Handle<Node>) -> Vec<Handle<Node>> {
    let is_wrong = |(handle, node): &(Handle<Node>, &Node)| {
        node.cast::<Camera>().is_some_and(|camera| camera.is_enabled() != (*handle == wanted))
    };
    graph.pair_iter().filter(is_wrong).map(|(handle, _)| handle).collect()
}

fn toggle(cameras: &[Handle<Node>], graph: &mut Graph) {
    for &camera in cameras {
        graph[camera].cast_mut::<Camera>().into_iter().for_each(|camera| _ = camera.set_enabled(!camera.is_enabled()));
    }
}
