use super::tolerance::{NOISE, NOISE_ANGLE, TINY};
use glam::{DMat3, DQuat, DVec3};

/// The smallest rotation from one unit vector to another. Opposites turn about `fallback`.
pub fn swing(from: DVec3, to: DVec3, fallback: DVec3) -> DQuat {
    let axis = from.cross(to);
    if axis.length() > NOISE_ANGLE {
        DQuat::from_axis_angle(axis.normalize(), axis.length().atan2(from.dot(to)))
    } else if from.dot(to) > 0.0 {
        DQuat::IDENTITY
    } else {
        let axis = fallback.reject_from_normalized(from).normalize_or(from.any_orthonormal_vector());
        DQuat::from_xyzw(axis.x, axis.y, axis.z, 0.0)
    }
}

/// A right-handed basis whose Z is `normal` and whose X is as near to `tangent` as it can be.
pub fn basis(normal: DVec3, tangent: DVec3) -> DMat3 {
    let flat = tangent.reject_from_normalized(normal);
    let x = if flat.length_squared() > TINY { flat.normalize() } else { normal.any_orthonormal_vector() };
    DMat3::from_cols(x, normal.cross(x), normal)
}

/// The rotation that carries one right-handed basis onto another.
pub fn between(from: DMat3, to: DMat3) -> DQuat {
    DQuat::from_mat3(&(to * from.transpose())).normalize()
}

/// Whether a face with this normal is within 30° of vertical.
pub fn is_wall(normal: DVec3) -> bool {
    normal.y.abs() <= 0.5 + NOISE_ANGLE
}

/// Whether a face with this normal is neither a wall nor a ceiling.
pub fn looks_up(normal: DVec3) -> bool {
    normal.y > 0.0 && !is_wall(normal)
}

/// The index of the column that is nearest to parallel with `direction`.
pub fn nearest_axis(axes: &DMat3, direction: DVec3) -> usize {
    // The bias settles a 45° tie the same way every time, in favour of Y.
    ((axes.transpose() * direction).abs() + DVec3::new(0.0, 2.0, 1.0) * NOISE_ANGLE).max_position()
}

/// Unit axes for a transform that may be scaled, mirrored, sheared or flattened.
///
/// Under shear, the axis nearest to `keep` stays the normal of its face.
pub fn unit_axes(linear: &DMat3, keep: DVec3) -> DMat3 {
    let columns = [0, 1, 2].map(|index| linear.col(index).normalize_or_zero());
    let normals = [0, 1, 2].map(|index| {
        let normal = columns[(index + 1) % 3].cross(columns[(index + 2) % 3]).normalize_or_zero();
        if normal.dot(columns[index]) < 0.0 { -normal } else { normal }
    });
    let first = nearest_axis(&DMat3::from_cols(normals[0], normals[1], normals[2]), keep);
    let Some(first) = [first, 0, 1, 2].into_iter().find(|&index| normals[index] != DVec3::ZERO) else {
        return DMat3::IDENTITY;
    };
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let frame = basis(normals[first], columns[second]);
    let mut axes = [DVec3::ZERO; 3];
    axes[first] = frame.z_axis;
    axes[second] = frame.x_axis;
    axes[third] = if frame.y_axis.dot(columns[third]) < 0.0 { -frame.y_axis } else { frame.y_axis };
    DMat3::from_cols(tidy_direction(axes[0]), tidy_direction(axes[1]), tidy_direction(axes[2]))
}

/// The world axis that `direction` is, but for rounding; otherwise `direction`.
pub fn tidy_direction(direction: DVec3) -> DVec3 {
    let rounded = direction.map(nearest_whole);
    if direction.abs_diff_eq(rounded, NOISE_ANGLE) { rounded } else { direction }
}

/// `f64::round` is a library call on x86-64, and a large selection makes thousands. This never gives -0.
#[inline]
pub fn nearest_whole(value: f64) -> f64 {
    const NO_FRACTION: f64 = (3_u64 << 51) as f64;
    (value + NO_FRACTION) - NO_FRACTION
}

/// Removes the rounding error from round coordinates, so that 2.9999998 is 3.
#[inline]
pub fn tidy_point(point: DVec3) -> DVec3 {
    const PER_METRE: f64 = 1e4;
    point.map(|value| {
        let whole = nearest_whole(value * PER_METRE);
        if (value * PER_METRE - whole).abs() <= 2.0 * NOISE * PER_METRE { whole / PER_METRE } else { value }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposites_turn_about_the_fallback() {
        let turn = swing(DVec3::X, DVec3::NEG_X, DVec3::Y);
        assert!((turn * DVec3::X).abs_diff_eq(DVec3::NEG_X, 1e-12));
        assert!((turn * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-12));
    }

    #[test]
    fn axes_survive_mirroring_and_flattening() {
        let axes = |scale| unit_axes(&DMat3::from_diagonal(scale), DVec3::Y);
        assert_eq!(axes(DVec3::new(-2.0, 3.0, 4.0)), DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0)));
        assert_eq!(axes(DVec3::new(0.0, 3.0, 4.0)), DMat3::IDENTITY);
        assert_eq!(axes(DVec3::ZERO), DMat3::IDENTITY);
    }

    #[test]
    fn only_rounding_error_is_tidied() {
        assert_eq!(tidy_point(DVec3::new(2.999_999_8, -1e-9, 0.123_45)), DVec3::new(3.0, 0.0, 0.123_45));
    }
}
