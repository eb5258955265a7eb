use super::body::Side;
use super::{MeasuredProp, Placement, Pose, Root, Snap};
use crate::geometry::rotation::{basis, between, nearest_axis, tidy_point, unit_axes};
use crate::geometry::tolerance::NOISE_ANGLE;
use crate::geometry::{Bounds, Placed};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Which side rests, and the turn that puts it there.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub side: Side,
    pub rotation: DQuat,
    pub hanging: bool,
}

/// The prop after its turn, with its pivot at the origin.
pub struct Turned<'a> {
    pub side: Side,
    pub rotation: DQuat,
    /// Its meshes as they will really be, which differs from `rotation` under a stretched parent.
    pub parts: Vec<Placed<'a>>,
    pub distorted: bool,
    /// Each root's pivot, and its turn in its parent's space.
    roots: Vec<(DVec3, DQuat)>,
}

impl<'a> Turned<'a> {
    pub fn still<Id: Copy>(measured: &'a MeasuredProp<Id>) -> Self {
        Self::by(measured, DQuat::IDENTITY)
    }

    pub fn by<Id: Copy>(measured: &'a MeasuredProp<Id>, rotation: DQuat) -> Self {
        Self::new(measured, Turn { side: measured.footing.side, rotation, hanging: false })
    }

    pub fn new<Id: Copy>(measured: &'a MeasuredProp<Id>, Turn { side, rotation, .. }: Turn) -> Self {
        let rigid = DMat3::from_quat(rotation);
        let count = measured.prop.roots.len();
        let mut turned = Self {
            side,
            rotation,
            parts: Vec::with_capacity(count),
            distorted: false,
            roots: Vec::with_capacity(count),
        };
        if rotation == DQuat::IDENTITY && side == measured.footing.side {
            // A selection that slides over a floor does not turn, and may have thousands of parts.
            for root in &measured.prop.roots {
                turned.parts.extend(root.parts().map(|part| part.moved(-measured.body.pivot)));
                turned.roots.push((root.transform.translation - measured.body.pivot, rotation));
            }
            return turned;
        }
        for (index, root) in measured.prop.roots.iter().enumerate() {
            let (turn, linear) = if root.parent == DMat3::IDENTITY {
                (rotation, rigid)
            } else {
                turn_in_parent(root, rotation, measured.body.up(side), (index == 0).then_some(side.axis))
                    .unwrap_or((DQuat::IDENTITY, DMat3::IDENTITY))
            };
            turned.distorted |= !linear.abs_diff_eq(rigid, 50.0 * NOISE_ANGLE);
            let pivot = rigid * (root.transform.translation - measured.body.pivot);
            let transform = DAffine3::from_mat3_translation(linear, pivot - linear * root.transform.translation);
            turned.parts.extend(root.parts().map(|part| part.then(&transform)));
            turned.roots.push((pivot, turn));
        }
        turned
    }

    /// The least height along `normal` of a vertex, or of a pivot if there is no mesh.
    pub fn lowest(&self, normal: DVec3) -> f64 {
        match &self.parts[..] {
            [] => self.roots.iter().map(|(pivot, _)| pivot.dot(normal)).fold(0.0, f64::min),
            [only] => only.lowest(normal, f64::INFINITY),
            parts => {
                // The likeliest part rules most of the others out by their boxes.
                let height = |part: &&Placed| part.transform.translation.dot(normal);
                let likeliest = parts.iter().min_by(|a, b| height(a).total_cmp(&height(b)));
                likeliest.into_iter().chain(parts).fold(f64::INFINITY, |limit, part| part.lowest(normal, limit))
            }
        }
    }

    /// Its box along the world's axes.
    pub fn bounds<Id>(&self, measured: &MeasuredProp<Id>) -> Bounds {
        if self.rotation == DQuat::IDENTITY && !self.distorted {
            return measured.body.aligned;
        }
        let (min, max) = (DVec3::AXES.map(|axis| self.lowest(axis)), DVec3::AXES.map(|axis| -self.lowest(-axis)));
        Bounds { min: min.into(), max: max.into() }
    }

    /// The prop with its pivot here, in the air.
    pub fn at<Id: Copy>(&self, measured: &MeasuredProp<Id>, pivot: DVec3) -> Placement<Id> {
        let pivot = tidy_point(pivot);
        let pose = |(root, &(offset, turn)): (&Root<Id>, &(DVec3, DQuat))| Pose {
            id: root.id,
            position: tidy_point(pivot + offset),
            turn,
            scale: 1.0,
            stretch: DVec3::ONE,
        };
        Placement {
            pivot,
            rotation: self.rotation,
            poses: measured.prop.roots.iter().zip(&self.roots).map(pose).collect(),
            corners: measured.body.corners().map(|corner| pivot + self.rotation * corner),
            contact: None,
            snap: Snap::Free,
            snap_point: pivot + self.rotation * measured.snap_point,
            snapped_to: None,
            grid: None,
            blocked: None,
            stands: None,
            flaw: None,
            joined: Vec::new(),
            hanging: false,
            held: false,
            distorted: self.distorted,
            has_too_many_parts: false,
        }
    }
}

/// The local turn that gives a root's resting face and one edge of it the directions that
/// `rotation` would, and what that turn does in the world. Under a uniform scale, it does `rotation`.
///
/// The grabbed root gives its `resting` axis, whose face is made flush even if the root is sheared.
fn turn_in_parent<Id>(root: &Root<Id>, rotation: DQuat, up: DVec3, resting: Option<usize>) -> Option<(DQuat, DMat3)> {
    let (parent, inverse) = (root.parent, root.parent.inverse());
    let local = unit_axes(&(inverse * root.transform.matrix3), DVec3::Y);
    let normals = [0, 1, 2].map(|axis| (inverse.transpose() * local.col(axis)).normalize_or_zero());
    let axis = resting.unwrap_or_else(|| nearest_axis(&DMat3::from_cols(normals[0], normals[1], normals[2]), up));
    let face = if resting.is_some() { up * up.dot(normals[axis]).signum() } else { normals[axis] };
    let (normal, edge) = (local.col(axis), local.col((axis + 1) % 3));

    let new_normal = (parent.transpose() * (rotation * face)).try_normalize()?;
    let new_edge = (inverse * (rotation * (parent * edge))).try_normalize()?;
    let turn = between(basis(normal, edge), basis(new_normal, new_edge));
    let linear = parent * DMat3::from_quat(turn) * inverse;
    linear.is_finite().then_some((turn, linear))
}
