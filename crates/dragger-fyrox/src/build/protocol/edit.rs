use fyrox::core::algebra::{Quaternion, UnitQuaternion};
use fyrox::core::uuid::Uuid;
use fyrox::scene::base::SceneNodeId;
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;
use glam::{DAffine3, DQuat, Quat};
use serde::{Deserialize, Serialize};

/// A piece's name for life: through moves, undo, saves and other players' copies of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PieceId(pub u64);

impl PieceId {
    /// A new id, which needs no agreement with other players.
    pub fn random() -> Self {
        let (high, low) = Uuid::new_v4().as_u64_pair();
        Self(high ^ low)
    }
}

/// Where a piece is in the world. Its scale is its catalogue entry's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PiecePose {
    /// X, Y and Z.
    pub position: [f32; 3],
    /// A unit quaternion: X, Y, Z and W.
    pub rotation: [f32; 4],
}

impl PiecePose {
    /// Unturned, at a position.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    pub(crate) fn of(transform: &Transform) -> Self {
        Self { position: (**transform.position()).into(), rotation: transform.rotation().coords.into() }
    }

    pub(crate) fn point(&self) -> glam::DVec3 {
        self.position.map(f64::from).into()
    }

    pub(crate) fn turn(&self) -> DQuat {
        Quat::from_array(self.rotation).as_dquat().normalize()
    }

    pub(crate) fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.turn(), self.point())
    }

    /// Any scale is left out.
    pub(crate) fn of_affine(place: &DAffine3) -> Self {
        let (_, rotation, position) = place.to_scale_rotation_translation();
        Self { position: position.as_vec3().to_array(), rotation: rotation.normalize().as_quat().to_array() }
    }

    pub(crate) fn write(&self, node: &mut Node) {
        let rotation = Quaternion::from(self.rotation);
        // One that is a unit already keeps its bits, so that a save reloads exactly.
        let rotation = if (rotation.norm() - 1.0).abs() < 1e-6 {
            UnitQuaternion::new_unchecked(rotation)
        } else {
            UnitQuaternion::new_normalize(rotation)
        };
        node.local_transform_mut().set_position(self.position.into()).set_rotation(rotation);
    }

    pub(crate) fn check(&self, id: PieceId) -> Result<(), EditError> {
        const FURTHEST: f32 = 1e9;
        let is_unit = (Quaternion::from(self.rotation).norm() - 1.0).abs() < 0.01;
        (is_unit && self.position.iter().all(|value| value.abs() <= FURTHEST))
            .then_some(())
            .ok_or(EditError::BadPose(id))
    }
}

/// One thing that was built. `D` is the game's own value for it, such as health.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece<D> {
    /// Its lasting id.
    pub id: PieceId,
    /// Its name in the catalogue.
    pub prefab: String,
    /// Where it is.
    pub pose: PiecePose,
    /// The player who built it.
    #[serde(default)]
    pub owner: Option<String>,
    /// The game's own value.
    pub data: D,
}

impl<D> Piece<D> {
    /// A piece with a new id and no owner.
    pub fn new(prefab: &str, pose: PiecePose, data: D) -> Self {
        Self { id: PieceId::random(), prefab: prefab.to_owned(), pose, owner: None, data }
    }
}

/// Where a piece is on a ship, a lift or another body that moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ride {
    /// The body's instance id, which is the same in every copy of a saved scene.
    pub carrier: SceneNodeId,
    /// From the body, in metres along its axes.
    pub pose: PiecePose,
}

/// One change to what is built. The same edits in the same order give the same world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit<D> {
    /// Adds a piece.
    Place(Piece<D>),
    /// Moves a piece.
    Move(PieceId, PiecePose),
    /// Takes a piece away.
    Remove(PieceId),
    /// Replaces the game's value for a piece.
    SetData(PieceId, D),
    /// Has a piece ride on a moving body, until it is next moved.
    Ride(PieceId, Ride),
    /// Makes a piece into the prefab that its terms name as its upgrade, at a pose. It keeps its id, its owner and its data.
    Upgrade(PieceId, String, PiecePose),
    /// Takes points from a piece's health, or gives some back. Only the game may ask for it. A piece that has none left is destroyed.
    Damage(PieceId, i32),
    /// Gives a piece all of its health back.
    Repair(PieceId),
}

impl<D> Edit<D> {
    /// The piece that it is about.
    pub fn piece(&self) -> PieceId {
        match *self {
            Self::Place(Piece { id, .. })
            | Self::Move(id, _)
            | Self::Remove(id)
            | Self::SetData(id, _)
            | Self::Ride(id, _)
            | Self::Upgrade(id, ..)
            | Self::Damage(id, _)
            | Self::Repair(id) => id,
        }
    }
}

/// Why an edit or a save was refused. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// No piece has this id.
    #[error("There is no piece {}. It may have been removed.", .0.0)]
    UnknownPiece(PieceId),
    /// A piece has this id already.
    #[error("There is a piece {} already. Give each piece its own id.", .0.0)]
    DuplicatePiece(PieceId),
    /// The catalogue has no such prefab, or it has not loaded.
    #[error("The catalogue has no prefab \"{0}\", or it has not loaded. Add it to the catalogue.")]
    UnknownPrefab(String),
    /// The pose is not finite, or its rotation is not one.
    #[error("The pose of piece {} is out of range. Use a finite position within 1e9 m, and a unit quaternion for its rotation.", .0.0)]
    BadPose(PieceId),
}
