use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid, SolidKind};
use crate::level::{Draft, Level, MeasuredProp, Prop};
use glam::DVec3;
use std::sync::OnceLock;

/// Twins are in the same place to within this many metres.
const TWIN: f64 = 0.01;

/// One prop with only its own meshes, and not those of the props beneath its node.
#[derive(Clone, Debug)]
pub struct Subject<Id> {
    pub measured: MeasuredProp<Id>,
    /// The covered colliders that move with it, whichever prop's they are.
    pub colliders: Vec<Id>,
    /// How much of it is inside other things, once the audit has asked.
    pub hidden_share: OnceLock<f64>,
}

/// A prop as a level describes it, cut down to its own meshes. `visit` is shown each solid that moves with it.
pub fn own_shape<'a, L: Level + ?Sized>(
    level: &'a L,
    id: L::Id,
    mut visit: impl FnMut(&'a Solid<L::Id>),
) -> Option<Prop<L::Id>> {
    let (mut prop, mut own) = (level.prop(id)?, Vec::new());
    for member in level.members(id) {
        level.visit_part(member, &mut |solid| {
            visit(solid);
            own.extend((solid.prop() == id).then_some(solid));
        });
    }
    // A body whose meshes are props of their own is only something to rest on.
    let is_shape = |solid: &Solid<L::Id>| solid.kind() != SolidKind::CoveredCollider;
    let shapeless = !own.iter().any(|solid| is_shape(solid));
    prop.profile.audit = if shapeless { Some(false) } else { prop.profile.audit };
    own.retain(|solid| (shapeless || is_shape(solid)) && !solid.bounds().is_empty());
    prop.roots[0].meshes = own.iter().map(|solid| (solid.mesh().clone(), *solid.transform())).collect();
    Some(prop)
}

impl<Id: Copy + PartialEq> Subject<Id> {
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, id: Id) -> Option<Self> {
        let mut colliders = Vec::new();
        let covered =
            |solid: &Solid<Id>| colliders.extend((solid.kind() == SolidKind::CoveredCollider).then(|| solid.part()));
        Some(Self {
            measured: MeasuredProp::standing(own_shape(level, id, covered)?),
            colliders,
            hidden_share: OnceLock::new(),
        })
    }

    pub fn id(&self) -> Id {
        self.measured.prop.id()
    }

    /// The level without it.
    pub fn others<'a, L: Level<Id = Id> + ?Sized>(&self, level: &'a L) -> Draft<'a, L> {
        Draft::hiding(level, self.colliders.iter().copied().chain([self.id()]))
    }

    /// Whether its profile says that it is right wherever it is.
    pub fn is_fixed(&self) -> bool {
        let profile = &self.measured.prop.profile;
        profile.locked == Some(true) || profile.audit == Some(false)
    }

    /// Whether it is broad and flat enough to walk on.
    pub fn is_slab(&self) -> bool {
        let size = self.measured.bounds().size();
        size.x.min(size.z) >= 1.0_f64.max(4.0 * size.y) - 1e-3
    }

    /// The corners of its hull that are in the lowest twentieth of it, from its pivot.
    pub fn low_corners(&self) -> Vec<DVec3> {
        let own = self.measured.body.aligned;
        self.measured
            .hull()
            .corners
            .iter()
            .copied()
            .filter(|corner| corner.y <= own.min.y + 0.05 * own.size().y)
            .collect()
    }

    /// Whether it is another of the same shape in the same place.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let (own, theirs) = (self.measured.bounds(), other.measured.bounds());
        // Thin things in a stack are near each other too.
        let within = (0.25 * own.size()).clamp(DVec3::splat(0.5 * CONTACT), DVec3::splat(TWIN));
        let is_near = |a: DVec3, b: DVec3| (a - b).abs().cmple(within).all();
        let centre = |subject: &Self| subject.measured.body.pivot + subject.measured.hull().centre;
        // Two crossed beams have one box, and reach into different corners of it.
        let reach = |subject: &Self, way: DVec3| {
            let corners = subject.measured.hull().corners.iter();
            corners.map(|corner| (subject.measured.body.pivot + *corner).dot(way)).fold(f64::NEG_INFINITY, f64::max)
        };
        let mut diagonals = Bounds::around(DVec3::ZERO, DVec3::ONE).corners().into_iter();
        is_near(own.min, theirs.min)
            && is_near(own.max, theirs.max)
            && self.model() == other.model()
            && is_near(centre(self), centre(other))
            && diagonals.all(|way| (reach(self, way) - reach(other, way)).abs() <= 3.0 * TWIN)
    }

    /// A number that the instances of one model share, whether or not they share their meshes.
    pub fn model(&self) -> u64 {
        use std::hash::BuildHasher;
        let meshes = self.measured.prop.roots[0].meshes.iter();
        let prints = meshes
            .map(|(mesh, _)| (mesh.triangles().len(), (mesh.bounds().size() * 1e3).round().as_i64vec3().to_array()));
        prints.fold(0, |sum: u64, print| sum.wrapping_add(rustc_hash::FxBuildHasher.hash_one(print)))
    }

    /// Of two props that are inside each other, whether this one is in the other: the plant, and not the hill.
    pub fn is_set_in(&self, other: &Self) -> bool {
        let stands_on = |upper: &Self, lower: &Self| {
            let (high, low) = (upper.measured.bounds(), lower.measured.bounds());
            let base = || Bounds::of(upper.low_corners());
            let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
            // A slab over a crate does not stand on it, though a tree does on a block that is narrower than its crown.
            high.min.y >= low.min.y - 1e-3 && low.max.y < high.centre().y && area(base()) <= 4.0 * area(low)
        };
        let bulk = |subject: &Self| {
            (subject.measured.prop.is_kit(), (subject.measured.body.own.size().length() * 1e3).round() as u64)
        };
        match (self.is_fixed(), other.is_fixed()) {
            (false, false) if !self.measured.prop.is_kit() && stands_on(self, other) => true,
            (false, false) if !other.measured.prop.is_kit() && stands_on(other, self) => false,
            (false, false) if bulk(self) == bulk(other) => {
                self.measured.bounds().min.y > other.measured.bounds().min.y + 1e-3
            }
            (false, false) => bulk(self) < bulk(other),
            (own, theirs) => theirs && !own,
        }
    }
}
