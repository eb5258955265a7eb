use super::RunningHost;
use crate::error::Error;
use fyrox::core::color::Color;
use fyrox::engine::GraphicsContext;
use fyrox::graphics::framebuffer::ReadTarget;
use fyrox::renderer::ui_renderer::UiRenderInfo;
use fyrox::resource::texture::{TextureResource, TextureResourceExtension};
use image::{DynamicImage, RgbaImage};
use std::path::Path;

/// Saves what the window shows as a PNG file.
///
/// A window's own pixels cannot be read back, so its interfaces are drawn again into a texture.
/// Both hosts show the scene through one of them.
pub fn screenshot(running: &mut dyn RunningHost, path: &Path) -> Result<(), Error> {
    let cannot =
        |cause: String| Error::unusable(format!("The screenshot {} cannot be saved: {cause}.", path.display()));
    let resources = running.loaders().resources;
    let (GraphicsContext::Initialized(graphics), interfaces) = running.graphics() else {
        return Err(cannot("there is no window".to_owned()));
    };
    let (width, height) = graphics.renderer.get_frame_size();
    let mut picture = RgbaImage::new(width, height);
    for (layer, ui) in interfaces.iter().enumerate() {
        let target = TextureResource::new_render_target(width, height);
        let clear_color = if layer == 0 { Color::BLACK } else { Color::TRANSPARENT };
        let info = UiRenderInfo { ui, render_target: Some(target.clone()), clear_color, resource_manager: &resources };
        graphics.renderer.render_ui(info).map_err(|error| cannot(error.to_string()))?;
        let pixels = graphics
            .renderer
            .ui_frame_buffers
            .remove(&target.key())
            .and_then(|buffer| buffer.read_pixels(ReadTarget::Color(0)));
        let drawn = pixels
            .and_then(|pixels| RgbaImage::from_raw(width, height, pixels))
            .ok_or_else(|| cannot("the pixels cannot be read".to_owned()))?;
        if layer == 0 {
            picture = RgbaImage::from_fn(width, height, |x, y| {
                image::Pixel::map_with_alpha(drawn.get_pixel(x, y), |value| value, |_| u8::MAX)
            });
        } else {
            image::imageops::overlay(&mut picture, &drawn, 0, 0);
        }
    }
    std::fs::create_dir_all(path.with_file_name("")).map_err(|error| cannot(error.to_string()))?;
    DynamicImage::from(picture).flipv().to_rgb8().save(path).map_err(|error| cannot(error.to_string()))
}
