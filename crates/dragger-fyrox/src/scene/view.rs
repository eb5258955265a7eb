use crate::convert::{pixel, point};
use dragger_core::{Lens, View};
use fyrox::core::algebra::Vector2;
use fyrox::engine::GraphicsContext;
use fyrox::gui::UserInterface;
use fyrox::scene::camera::{Camera, Projection};

/// [`view_of`] for a game's window, with the display's scale factor.
pub fn view_in(camera: &Camera, graphics: &GraphicsContext, ui: &UserInterface) -> View {
    let view = view_of(camera, ui.screen_size());
    match graphics {
        GraphicsContext::Initialized(graphics) => view.with_scale_factor(graphics.window.scale_factor()),
        GraphicsContext::Uninitialized(_) => view,
    }
}

/// What a camera shows in a frame of this many physical pixels, with its own rectangle of that
/// frame, its far plane and its render mask.
///
/// It comes from the camera's pose and lens. `Camera::make_ray` would invert an `f32` matrix, which
/// is millimetres out at a distance, and stops at the far plane.
pub fn view_of(camera: &Camera, viewport: Vector2<f32>) -> View {
    let lens = match camera.projection() {
        Projection::Perspective(projection) => Lens::Perspective { fov: projection.fov.into() },
        Projection::Orthographic(projection) => {
            Lens::Orthographic { height: 2.0 * f64::from(projection.vertical_size) }
        }
    };
    let (frame, part) = (pixel(viewport), camera.viewport());
    let size = frame * pixel(part.size);
    // Fyrox counts the rectangle from the bottom.
    let corner = frame * pixel(Vector2::new(part.x(), 1.0 - part.y() - part.h()));
    View::new(point(camera.global_position()), point(camera.look_vector()), point(camera.up_vector()), lens, size)
        .with_corner(corner)
        .with_far(camera.projection().z_far().into())
        .with_layers(camera.render_mask.0)
}
