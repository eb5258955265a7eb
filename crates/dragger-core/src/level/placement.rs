use glam::{DQuat, DVec3};

/// What a prop rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target<Id> {
    /// The endless ground plane.
    Ground,
    /// An object of the scene.
    Prop(Id),
}

/// The surface that was aimed at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<Id> {
    /// Whose it is.
    pub target: Target<Id>,
    /// Where the aim met it.
    pub point: DVec3,
    /// Its unit normal, judged at the prop's scale.
    pub normal: DVec3,
}

/// The rule that chose a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snap {
    /// None did.
    Free,
    /// A grid point.
    Grid,
    /// A vertex.
    Vertex,
    /// An edge.
    Edge,
    /// Soft snapping found no vertex or edge near.
    Face,
    /// Another object's socket.
    Socket,
    /// In line with a neighbour, or at an equal gap.
    Guide,
}

impl std::fmt::Display for Snap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

/// Why a prop may not stay where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Blocked<Id> {
    /// It is inside this object, and no free pose is near.
    By(Id),
    /// Its profile does not allow a slope of this many degrees.
    Slope(f64),
}

/// Why a pose does not stand. A prop can still be left in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw<Id> {
    /// It touches nothing.
    Unsupported,
    /// It is inside its target or its floor, or inside anything else unless overlap is allowed.
    Inside(Target<Id>),
    /// Its centre of mass is not over what it touches.
    Topples,
    /// It is on the side or the underside of this object, and is too big to hang there, or belongs on a floor.
    TooBigFor(Id),
    /// With `carry`: this one of the props that move together would not stand.
    Drops(Id),
}

/// The grid that a prop snapped to, as it lies on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The grid point that was chosen.
    pub point: DVec3,
    /// From a grid point to the next, each way.
    pub steps: [DVec3; 2],
}

/// Where one root goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose<Id> {
    /// The root.
    pub id: Id,
    /// Its pivot in the world.
    pub position: DVec3,
    /// Its turn since the grab, in its parent's space: the new local rotation is `turn * old`.
    pub turn: DQuat,
    /// What its local scale is multiplied by.
    pub scale: f64,
    /// What each axis of that is multiplied by as well. A path stretches its pieces.
    pub stretch: DVec3,
}

/// The result of an update: where the prop goes, and why. Every number is finite.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement<Id> {
    /// The grabbed root's pivot in the world.
    pub pivot: DVec3,
    /// The turn of the whole prop about that pivot since the grab, in the world.
    pub rotation: DQuat,
    /// What to write for each root.
    pub poses: Vec<Pose<Id>>,
    /// The corners of the prop's box, ordered as [`Bounds::corners`](crate::Bounds::corners) are.
    pub corners: [DVec3; 8],
    /// The surface, or `None` in a free drag.
    pub contact: Option<Contact<Id>>,
    /// The rule that chose the position.
    pub snap: Snap,
    /// The point of the prop that snaps.
    pub snap_point: DVec3,
    /// What that point snapped to.
    pub snapped_to: Option<DVec3>,
    /// The grid, when the prop is on it.
    pub grid: Option<Grid>,
    /// Why it may not stay here, if it may not.
    pub blocked: Option<Blocked<Id>>,
    /// Whether it touches, is clear of its target and is balanced. It is `None` where nothing is
    /// judged: in the air, with `rest_on` at `Bounds` or `Pivot`, and for a large selection.
    pub stands: Option<bool>,
    /// Why it does not stand.
    pub flaw: Option<Flaw<Id>>,
    /// The objects whose sockets it is joined to. It may overlap them.
    pub joined: Vec<Id>,
    /// Whether it hangs on a wall by its back, or from a ceiling by its top.
    pub hanging: bool,
    /// Whether it is kept at a height on purpose, and so needs no surface.
    pub held: bool,
    /// Whether a parent's non-uniform scale changes the prop's shape at this turn.
    pub distorted: bool,
    /// It would be judged if it had fewer meshes, or fewer neighbours.
    pub(crate) has_too_many_parts: bool,
}

impl<Id: Copy> Placement<Id> {
    /// The same pose, somewhere else and in the air.
    pub fn moved(&self, by: DVec3) -> Self {
        let poses = self.poses.iter().map(|pose| Pose { position: pose.position + by, ..*pose }).collect();
        let (pivot, corners) = (self.pivot + by, self.corners.map(|corner| corner + by));
        Self {
            pivot,
            poses,
            corners,
            snap_point: self.snap_point + by,
            contact: None,
            snapped_to: None,
            grid: None,
            blocked: None,
            stands: None,
            flaw: None,
            joined: Vec::new(),
            ..*self
        }
    }

    /// The same place, in the air, for other roots.
    pub(crate) fn with_poses<New>(&self, poses: Vec<Pose<New>>) -> Placement<New> {
        let Self { pivot, rotation, corners, snap, snap_point, hanging, held, distorted, .. } = *self;
        let (contact, snapped_to, grid, blocked, stands, flaw, joined) = Default::default();
        Placement {
            pivot,
            rotation,
            poses,
            corners,
            contact,
            snap,
            snap_point,
            snapped_to,
            grid,
            blocked,
            stands,
            flaw,
            joined,
            hanging,
            held,
            distorted,
            has_too_many_parts: false,
        }
    }

    /// Whether it fits an engine's `f32` transforms.
    pub(crate) fn is_finite(&self) -> bool {
        self.poses.iter().all(|pose| pose.position.as_vec3().is_finite() && pose.turn.is_finite())
            && self.corners.iter().all(|corner| corner.is_finite())
    }
}
