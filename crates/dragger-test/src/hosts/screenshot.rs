use super::RunningHost;
use crate::error::Error;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::graphics::framebuffer::ReadTarget;
use fyrox::renderer::ui_renderer::UiRenderInfo;
use fyrox::resource::texture::{TextureResource, TextureResourceExtension};
use image::{DynamicImage, RgbaImage};
use std::path::Path;

/// Saves what the window shows as a PNG file.
///
/// A window's own pixels cannot be read back, so its interfaces are drawn again into a texture.
/// Both hosts show a scenario's scene through one of them, and a game's own is drawn again too.
pub fn screenshot(running: &mut dyn RunningHost, path: &Path) -> Result<(), Error> {
    let cannot =
        |cause: String| Error::unusable(format!("The screenshot {} cannot be saved: {cause}.", path.display()));
    let resources = running.loaders().resources;
    let backdrop = backdrop(running, &resources);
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

fn backdrop(running: &mut dyn RunningHost, resources: &ResourceManager) -> Option<RgbaImage> {
    let (GraphicsContext::Initialized(graphics), scene) = running.backdrop()? else { return None };
    let ((width, height), spare) = (graphics.renderer.get_frame_size(), Handle::new(u32::MAX - 2, 1));
    let target = TextureResource::new_render_target(width, height);
    let own = scene.rendering_options.get_value_mut_silent().render_target.replace(target);
    let drawn = graphics.renderer.render_scene(spare, scene, 0.0, 0.0, resources).ok();
    let pixels = drawn.and_then(|drawn| drawn.scene_data.ldr_scene_framebuffer.read_pixels(ReadTarget::Color(0)));
    graphics.renderer.scene_data_map.remove(&spare);
    scene.rendering_options.get_value_mut_silent().render_target = own;
    RgbaImage::from_raw(width, height, pixels?)
}
