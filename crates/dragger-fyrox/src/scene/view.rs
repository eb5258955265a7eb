use crate::convert::{pixel, point};
use dragger_core::{Lens, View};
use fyrox::core::algebra::Vector2;
use fyrox::scene::camera::{Camera, Projection};

/// What a camera shows in a viewport of this many physical pixels.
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
    View::new(
        point(camera.global_position()),
        point(camera.look_vector()),
        point(camera.up_vector()),
        lens,
        pixel(viewport),
    )
}
