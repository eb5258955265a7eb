use crate::geometry::Ray;
use glam::{DVec2, DVec3};

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// Rays spread from the eye.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f64,
    },
    /// Rays are parallel.
    Orthographic {
        /// The height of what is seen, in metres.
        height: f64,
    },
}

/// A camera and its viewport. Pixels are physical, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    eye: DVec3,
    forward: DVec3,
    right: DVec3,
    up: DVec3,
    lens: Lens,
    viewport: DVec2,
    corner: DVec2,
    scale_factor: f64,
    far: f64,
    layers: u32,
}

impl View {
    /// A camera at `eye`. The two directions need not be unit vectors or square to each other.
    pub fn new(eye: DVec3, forward: DVec3, up: DVec3, lens: Lens, viewport: DVec2) -> Self {
        let forward = forward.normalize_or(DVec3::NEG_Z);
        let right = forward.cross(up).normalize_or(forward.any_orthonormal_vector());
        let viewport = viewport.max(DVec2::ONE);
        let (up, corner) = (right.cross(forward), DVec2::ZERO);
        Self {
            eye,
            forward,
            right,
            up,
            lens,
            viewport,
            corner,
            scale_factor: 1.0,
            far: f64::INFINITY,
            layers: u32::MAX,
        }
    }

    /// A level camera at `eye` with `target` in the middle of the picture.
    pub fn looking_at(eye: DVec3, target: DVec3, lens: Lens, viewport: DVec2) -> Self {
        Self::new(eye, target - eye, DVec3::Y, lens, viewport)
    }

    /// The same view on a display with this many physical pixels to a logical one.
    pub fn with_scale_factor(self, scale_factor: f64) -> Self {
        Self { scale_factor, ..self }
    }

    /// The same view with its viewport's top left at this pixel, as in a split screen.
    pub fn with_corner(self, corner: DVec2) -> Self {
        Self { corner, ..self }
    }

    /// The same view, in which nothing is seen or hit beyond this depth.
    pub fn with_far(self, far: f64) -> Self {
        Self { far, ..self }
    }

    /// The same view, which draws only the layers whose bits are set. What they mean is up to the host.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// The layers that it draws.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The pixel in the middle of the viewport.
    pub fn centre(&self) -> DVec2 {
        self.corner + self.viewport * 0.5
    }

    /// Whether a pixel is in the viewport.
    pub fn shows(&self, pixel: DVec2) -> bool {
        (pixel - self.centre()).abs().cmple(self.viewport * 0.5).all()
    }

    /// How far one of its rays goes to the far plane.
    pub fn reach(&self, ray: &Ray) -> f64 {
        self.far / ray.direction.dot(self.forward).abs()
    }

    /// The same camera at a ray's start, with the ray through the middle of its picture.
    pub fn along(&self, ray: &Ray) -> Self {
        let Self { eye, forward, right, up, .. } =
            Self::new(ray.origin, ray.direction, DVec3::Y, self.lens, self.viewport);
        Self { eye, forward, right, up, ..*self }
    }

    /// Where the camera is.
    pub fn eye(&self) -> DVec3 {
        self.eye
    }

    /// The unit direction that it looks in.
    pub fn forward(&self) -> DVec3 {
        self.forward
    }

    /// The unit direction that is up in the picture.
    pub fn up(&self) -> DVec3 {
        self.up
    }

    /// How it projects.
    pub fn lens(&self) -> Lens {
        self.lens
    }

    /// The viewport's size.
    pub fn viewport(&self) -> DVec2 {
        self.viewport
    }

    /// Physical pixels to a logical one.
    pub fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    /// The ray through a pixel, with a unit direction.
    pub fn ray(&self, pixel: DVec2) -> Ray {
        let offset = (pixel - self.centre()) * self.pixel_size(1.0);
        let across = self.right * offset.x - self.up * offset.y;
        match self.lens {
            Lens::Perspective { .. } => Ray::new(self.eye, (self.forward + across).normalize_or(self.forward)),
            Lens::Orthographic { .. } => Ray::new(self.eye + across, self.forward),
        }
    }

    /// The pixel that shows a point, or `None` if the point is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let pixel = self.centre() + DVec2::new(offset.dot(self.right), -offset.dot(self.up)) / self.pixel_size(depth);
        (depth > 0.0 && pixel.is_finite()).then_some(pixel)
    }

    /// The length that this many logical pixels cover at a point.
    pub fn metres(&self, logical_pixels: f64, at: DVec3) -> f64 {
        logical_pixels * self.scale_factor * self.pixel_size((at - self.eye).dot(self.forward).abs())
    }

    fn pixel_size(&self, depth: f64) -> f64 {
        match self.lens {
            Lens::Perspective { fov } => 2.0 * depth * (fov * 0.5).tan() / self.viewport.y,
            Lens::Orthographic { height } => height / self.viewport.y,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_passes_through_what_its_pixel_shows() {
        for lens in [Lens::Perspective { fov: 1.0 }, Lens::Orthographic { height: 8.0 }] {
            let view = View::looking_at(DVec3::new(2.0, 8.0, 10.0), DVec3::ZERO, lens, DVec2::new(1280.0, 720.0));
            let point = DVec3::new(3.0, 1.0, -2.0);
            let pixel = view.project(point).unwrap();
            assert!(pixel.x > 640.0 && pixel.y < 360.0);
            let ray = view.ray(pixel);
            assert!((point - ray.origin).reject_from(ray.direction).length() < 1e-9);
            assert_eq!(view.project(DVec3::new(4.0, 16.0, 20.0)), None);
        }
    }
}
