use crate::geometry::{Bounds, Solid, SolidKind};
use crate::model::{Prop, RestOn, Settings};
use crate::query::MeasuredProp;
use crate::scene::{Draft, Level};

/// Twins are in the same place to within this many metres.
pub const TWIN: f64 = 0.01;

/// One prop with only its own meshes, and not those of the props beneath its node.
#[derive(Clone, Debug)]
pub struct Subject<Id> {
    pub grab: MeasuredProp<Id>,
    /// The covered colliders that move with it, whichever prop's they are.
    pub colliders: Vec<Id>,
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

/// The settings for judging a prop by its shape. Only a profile makes a kit piece.
pub fn by_shape(settings: &Settings) -> Settings {
    Settings { rest_on: RestOn::Shape, ..*settings }
}

impl<Id: Copy + PartialEq> Subject<Id> {
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, id: Id) -> Option<Self> {
        let mut colliders = Vec::new();
        let covered =
            |solid: &Solid<Id>| colliders.extend((solid.kind() == SolidKind::CoveredCollider).then(|| solid.part()));
        Some(Self { grab: MeasuredProp::standing(own_shape(level, id, covered)?), colliders })
    }

    pub fn id(&self) -> Id {
        self.grab.prop.id()
    }

    /// The level without it.
    pub fn others<'a, L: Level<Id = Id> + ?Sized>(&self, level: &'a L) -> Draft<'a, L> {
        Draft::hiding(level, self.colliders.iter().copied().chain([self.id()]))
    }

    /// Whether its profile says that it is right wherever it is.
    pub fn is_fixed(&self) -> bool {
        let profile = &self.grab.prop.profile;
        profile.locked == Some(true) || profile.audit == Some(false)
    }

    /// Whether it is broad and flat enough to walk on.
    pub fn is_slab(&self) -> bool {
        let size = self.grab.bounds().size();
        size.x.min(size.z) >= 1.0_f64.max(4.0 * size.y) - 1e-3
    }

    /// Whether it is another of the same shape in the same place.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let (own, theirs) = (self.grab.bounds(), other.grab.bounds());
        let centre = |subject: &Self| subject.grab.body.pivot + subject.grab.wrap().centre;
        own.is_near(&theirs, TWIN) && self.model() == other.model() && centre(self).abs_diff_eq(centre(other), TWIN)
    }

    /// A number that the instances of one model share, whether or not they share their meshes.
    pub fn model(&self) -> u64 {
        use std::hash::BuildHasher;
        let meshes = self.grab.prop.roots[0].meshes.iter();
        let prints = meshes
            .map(|(mesh, _)| (mesh.triangles().len(), (mesh.bounds().size() * 1e3).round().as_i64vec3().to_array()));
        prints.fold(0, |sum: u64, print| sum.wrapping_add(rustc_hash::FxBuildHasher.hash_one(print)))
    }

    /// Of two props that are inside each other, whether this one is in the other: the plant, and not the hill.
    pub fn is_set_in(&self, other: &Self) -> bool {
        let stands_on = |upper: &Self, lower: &Self| {
            let (high, low) = (upper.grab.bounds(), lower.grab.bounds());
            let base = || Bounds::of(upper.grab.base(upper.grab.footing.side).iter().copied());
            let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
            // A slab over a crate does not stand on it, though a tree does on a block that is narrower than its crown.
            high.min.y >= low.min.y - 1e-3 && low.max.y < high.centre().y && area(base()) <= 4.0 * area(low)
        };
        let bulk =
            |subject: &Self| (subject.grab.prop.is_kit(), (subject.grab.body.own.size().length() * 1e3).round() as u64);
        match (self.is_fixed(), other.is_fixed()) {
            (false, false) if !self.grab.prop.is_kit() && stands_on(self, other) => true,
            (false, false) if !other.grab.prop.is_kit() && stands_on(other, self) => false,
            (false, false) if bulk(self) == bulk(other) => self.grab.bounds().min.y > other.grab.bounds().min.y + 1e-3,
            (false, false) => bulk(self) < bulk(other),
            (own, theirs) => theirs && !own,
        }
    }
}
