//! Between Fyrox's `f32` nalgebra types and the solver's `f64` glam ones.

use fyrox::core::algebra::{Matrix4, Quaternion, UnitQuaternion, Vector2, Vector3};
use glam::{DAffine3, DMat4, DQuat, DVec2, DVec3};

pub fn point(vector: Vector3<f32>) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn pixel(vector: Vector2<f32>) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn affine(matrix: &Matrix4<f32>) -> DAffine3 {
    let column = |index: usize| point(matrix.column(index).xyz());
    DAffine3::from_cols(column(0), column(1), column(2), column(3))
}

pub fn matrix(transform: &DAffine3) -> Matrix4<f32> {
    DMat4::from(*transform).as_mat4().to_cols_array_2d().into()
}

pub fn quat(rotation: &UnitQuaternion<f32>) -> DQuat {
    DQuat::from_xyzw(rotation.i.into(), rotation.j.into(), rotation.k.into(), rotation.w.into()).normalize()
}

pub fn vector3(point: DVec3) -> Vector3<f32> {
    point.as_vec3().to_array().into()
}

pub fn vector2(pixel: DVec2) -> Vector2<f32> {
    pixel.as_vec2().to_array().into()
}

pub fn unit_quaternion(rotation: DQuat) -> UnitQuaternion<f32> {
    // What is left of a zero after a quarter turn would show in the inspector.
    let [x, y, z, w] = rotation.normalize().to_array().map(|value| if value.abs() < 1e-9 { 0.0 } else { value as f32 });
    UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z))
}
