use super::description::Mentions;
use super::socket::Mount;
use super::{Pose, Profile, RestOn, Socket};
use crate::geometry::{Mesh, Placed, Solid};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::sync::Arc;

/// What is held: one or more roots that move as one body, and the meshes beneath them.
///
/// Transforms are world ones, taken at the grab. The first root is the one that was grabbed. With
/// no mesh, a root is a point at its pivot.
#[derive(Clone, Debug)]
pub struct Prop<Id> {
    pub(crate) roots: Vec<Root<Id>>,
    pub(crate) sockets: Vec<Mount>,
    pub(crate) profile: Profile,
    pub(crate) mentions: Mentions,
    pub(crate) dynamic: bool,
    pub(crate) has_body: bool,
    pub(crate) friction: Option<f64>,
    pub(crate) two_dimensional: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Root<Id> {
    pub id: Id,
    pub transform: DAffine3,
    pub parent: DMat3,
    pub meshes: Vec<(Arc<Mesh>, DAffine3)>,
    /// It only rides on the others, and is no part of their box.
    pub is_load: bool,
}

impl<Id> Root<Id> {
    pub fn parts(&self) -> impl Iterator<Item = Placed<'_>> {
        self.meshes.iter().map(|(mesh, transform)| Placed { mesh, transform: *transform })
    }

    /// What a pose does in the world to everything beneath the root.
    pub fn shift(&self, pose: &Pose<Id>) -> DAffine3 {
        let turned =
            (pose.turn != DQuat::IDENTITY).then(|| self.parent * DMat3::from_quat(pose.turn) * self.parent.inverse());
        let own = self.transform.matrix3;
        let stretched = (pose.stretch != DVec3::ONE).then(|| own * DMat3::from_diagonal(pose.stretch) * own.inverse());
        let [turned, stretched] = [turned, stretched].map(|linear| linear.filter(DMat3::is_finite).unwrap_or_default());
        let linear = turned * stretched * pose.scale;
        DAffine3::from_mat3_translation(linear, pose.position - linear * self.transform.translation)
    }
}

impl<Id> Prop<Id> {
    /// A prop whose grabbed root is `id`.
    pub fn new(id: Id, transform: DAffine3) -> Self {
        Self {
            roots: Vec::new(),
            sockets: Vec::new(),
            profile: Profile::default(),
            mentions: Mentions::default(),
            dynamic: false,
            has_body: false,
            friction: None,
            two_dimensional: false,
        }
        .with_root(id, transform)
    }

    /// Adds another root.
    pub fn with_root(mut self, id: Id, transform: DAffine3) -> Self {
        self.roots.push(Root { id, transform, parent: DMat3::IDENTITY, meshes: Vec::new(), is_load: false });
        self
    }

    /// Gives the latest root a parent, which may be scaled or mirrored.
    pub fn with_parent(mut self, transform: DAffine3) -> Self {
        if let Some(root) = self.roots.last_mut() {
            root.parent = transform.matrix3;
        }
        self
    }

    /// Adds a mesh beneath the latest root.
    pub fn with_mesh(mut self, mesh: Arc<Mesh>, transform: DAffine3) -> Self {
        if let Some(root) = self.roots.last_mut().filter(|_| !mesh.is_empty() && transform.is_finite()) {
            root.meshes.push((mesh, transform));
        }
        self
    }

    /// Adds a [`Socket`](crate::Socket), at a position in the world.
    ///
    /// ```
    /// use dragger_core::Prop;
    /// use dragger_core::glam::{DAffine3, DVec3};
    ///
    /// let wall = Prop::new(1, DAffine3::IDENTITY).with_socket("wall", DVec3::X).with_socket("wall", DVec3::NEG_X);
    /// ```
    pub fn with_socket(self, name: &str, position: DVec3) -> Self {
        self.with_socket_like(&Socket::new((), name, position, DVec3::X, 1))
    }

    /// The same, with a socket's kind, direction and occupancy too.
    pub fn with_socket_like<Other>(
        mut self,
        &Socket { name, position, fits, facing, single, .. }: &Socket<Other>,
    ) -> Self {
        self.sockets.push(Mount { name: name.to_owned(), position, fits: fits.map(str::to_owned), facing, single });
        self
    }

    /// Sets the grabbed root's profile.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Says what its model is called. That breaks ties in its [description](Self::description).
    pub fn with_model_name(self, name: &str) -> Self {
        Self { mentions: Mentions::in_name(name), ..self }
    }

    /// Says whether physics will move it. Such a prop rests on colliders as well as on meshes.
    pub fn with_dynamic(self, dynamic: bool) -> Self {
        Self { dynamic, ..self }
    }

    /// Says that it has a rigid body, which physics cannot mirror. It settles with its `friction`, if it has been given one.
    pub fn with_body(self, friction: Option<f64>) -> Self {
        Self { has_body: true, friction, ..self }
    }

    /// Says whether it belongs to a 2D scene. Seen along Z by an orthographic camera, such a prop
    /// always drags freely, keeps its depth, and spins in the picture's plane.
    pub fn with_two_dimensional(self, two_dimensional: bool) -> Self {
        Self { two_dimensional, ..self }
    }

    /// Whether it has a [`Socket`].
    pub fn has_sockets(&self) -> bool {
        !self.sockets.is_empty()
    }

    /// The grabbed root's profile.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Makes one body of this prop and another. It keeps this one's profile.
    pub fn with(mut self, other: Self) -> Self {
        self.roots.extend(other.roots);
        self.sockets.extend(other.sockets);
        self.dynamic |= other.dynamic;
        self.has_body |= other.has_body;
        self
    }

    /// The same for a prop that it only carries, whose sockets do not snap.
    pub(crate) fn with_load(mut self, load: Self) -> Self {
        self.roots.extend(load.roots.into_iter().map(|root| Root { is_load: true, ..root }));
        self
    }

    /// The same prop, with every root called `id`.
    pub fn renamed<New: Copy>(self, id: New) -> Prop<New> {
        let root =
            |Root { transform, parent, meshes, is_load, .. }: Root<Id>| Root { id, transform, parent, meshes, is_load };
        let Self { roots, sockets, profile, mentions, dynamic, two_dimensional, has_body, friction } = self;
        Prop {
            roots: roots.into_iter().map(root).collect(),
            sockets,
            profile,
            mentions,
            dynamic,
            two_dimensional,
            has_body,
            friction,
        }
    }

    /// The same prop, after a move in the world.
    pub fn shifted(mut self, shift: &DAffine3) -> Self {
        for root in &mut self.roots {
            root.transform = *shift * root.transform;
            root.meshes.iter_mut().for_each(|(_, place)| *place = *shift * *place);
        }
        for mount in &mut self.sockets {
            mount.position = shift.transform_point3(mount.position);
            mount.facing = mount.facing.and_then(|facing| shift.transform_vector3(facing).try_normalize());
        }
        self
    }

    /// Whether it has more roots than one, not counting its load.
    pub(crate) fn is_several(&self) -> bool {
        self.roots.iter().skip(1).any(|root| !root.is_load)
    }

    pub(crate) fn part_count(&self) -> usize {
        self.roots.iter().map(|root| root.meshes.len()).sum()
    }

    /// Whether its sockets come from its shape.
    pub(crate) fn has_kit_sockets(&self) -> bool {
        self.sockets.first().is_some_and(|mount| super::kit_socket::is_one(&mount.name))
    }

    pub(crate) fn is_kit(&self) -> bool {
        self.profile.rest_on == Some(RestOn::Grid)
    }
}

impl<Id: Copy> Prop<Id> {
    /// The grabbed root.
    pub fn id(&self) -> Id {
        self.roots[0].id
    }

    /// Its sockets, as other props meet them.
    pub(crate) fn sockets(&self) -> impl Iterator<Item = Socket<'_, Id>> {
        let axes = self.roots[0].transform.matrix3;
        let [x, z] = [axes.x_axis, axes.z_axis].map(|axis| axis.normalize_or_zero());
        let heading = if x.y.abs() <= z.y.abs() { x } else { z };
        self.sockets.iter().map(move |&Mount { ref name, position, ref fits, facing, single }| Socket {
            fits: fits.as_deref(),
            facing,
            single,
            ..Socket::new(self.id(), name, position, heading, self.sockets.len())
        })
    }

    /// A prop of one root, at a pose of that root.
    pub(crate) fn posed(self, pose: &Pose<Id>) -> Self {
        let shift = self.roots[0].shift(pose);
        self.shifted(&shift)
    }

    /// The pose that puts its first root where another's is, unless it is there.
    pub(crate) fn pose_like(&self, other: &Self) -> Option<Pose<Id>> {
        // A host may keep a rotation that far from what it was given.
        const TURNED: f64 = 2e-4;
        const MOVED: f64 = 2e-5;
        let (own, wanted) = (&self.roots[0], other.roots[0].transform);
        let [(old_scale, old), (new_scale, new)] = [own.transform, wanted].map(|place| {
            let (scale, rotation, _) =
                DAffine3::from_mat3(own.parent.inverse() * place.matrix3).to_scale_rotation_translation();
            (scale, rotation.normalize())
        });
        let turn = Some(new * old.inverse()).filter(|turn| turn.xyz().length() > 0.5 * TURNED).unwrap_or_default();
        let stretch =
            Some(new_scale / old_scale).filter(|stretch| !stretch.abs_diff_eq(DVec3::ONE, 1e-5)).unwrap_or(DVec3::ONE);
        let is_there = own.transform.translation.distance(wanted.translation)
            <= MOVED * (1.0 + 0.02 * wanted.translation.length());
        let pose = Pose { id: own.id, position: wanted.translation, turn, scale: 1.0, stretch };
        (!(is_there && turn == DQuat::IDENTITY && stretch == DVec3::ONE) && turn.is_finite() && stretch.is_finite())
            .then_some(pose)
    }

    /// Whether it is made of the same meshes as another.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let meshes =
            |prop: &Self| prop.roots[0].meshes.iter().map(|(mesh, _)| Arc::as_ptr(mesh)).collect::<Vec<*const Mesh>>();
        !self.roots[0].meshes.is_empty() && meshes(self) == meshes(other)
    }

    /// Its meshes, as other props meet them.
    pub(crate) fn solids(&self) -> impl Iterator<Item = Solid<Id>> {
        let meshes = self.roots.iter().flat_map(|root| &root.meshes);
        let solids = meshes.map(|(mesh, place)| Solid::new(self.id(), mesh.clone(), *place));
        solids.map(|solid| solid.with_kit(self.is_kit()).with_collidable(self.profile.collidable != Some(false)))
    }
}
