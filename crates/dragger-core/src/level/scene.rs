//! What is asked of a host.

use super::packed::Cells;
use super::{KnownBonds, KnownPoses, Laid, Member, Pick, Prop, Socket};
use crate::geometry::{Bounds, Hit, Ray, Solid};
use glam::{DMat3, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

/// What a host's ids are.
pub trait Identity: Copy + Eq + Hash + Debug {}

impl<Id: Copy + Eq + Hash + Debug> Identity for Id {}

/// What the solver asks a host. Neither query may report what is being dragged.
///
/// [`SolidSet`](crate::SolidSet) is a ready implementation.
pub trait Scene {
    /// The host's name for an object.
    type Id: Copy + Eq + Hash + Debug;

    /// The nearest hit within `reach` on a solid that `accept` admits.
    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Self::Id>) -> bool) -> Option<Hit<'_, Self::Id>>;

    /// Visits at least every solid whose bounds meet `region`.
    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Self::Id>));

    /// Visits at least every socket in `region`. A host with no sockets need not implement it.
    fn visit_sockets<'a>(&'a self, _region: &Bounds, _visit: &mut dyn FnMut(Socket<'a, Self::Id>)) {}

    /// Whether a collider is in the way whatever `targets` says, as a player's is when the aim passes through the player.
    fn is_obstacle(&self, _solid: &Solid<Self::Id>) -> bool {
        false
    }

    /// Whether a [`Cutaway`](crate::Cutaway) hides an object. An aim passes through it, but it is still in the way.
    fn is_cut_away(&self, _prop: Self::Id) -> bool {
        false
    }
}

/// A scene that can also describe its props, so that plans can be made for it.
///
/// [`PropSet`] is a ready implementation, and a [`Draft`] is one too.
pub trait Level: Scene {
    /// Every prop that has a shape, each before those that are beneath it.
    fn props(&self) -> Vec<Self::Id>;

    /// One root, with all that moves with it and its profile.
    fn prop(&self, id: Self::Id) -> Option<Prop<Self::Id>>;

    /// What a prop is called. A recipe's patterns match this.
    fn name(&self, _id: Self::Id) -> Option<&str> {
        None
    }

    /// What an instance of a prefab would be, in its authored pose. Its root may have any id.
    fn prefab(&self, _name: &str) -> Option<Prop<Self::Id>> {
        None
    }

    /// The names of the prefabs that are on offer, as in a palette.
    fn prefabs(&self) -> Vec<String> {
        Vec::new()
    }

    /// A prefab with the weight, the rules and the [source](Pick::source) that the level has for it.
    fn pick(&self, prefab: &str) -> Pick {
        Pick::new(prefab, 1.0)
    }

    /// Whether a prop is an instance of a prefab.
    fn is_instance(&self, id: Self::Id, prefab: &str) -> bool {
        self.prop(id).zip(self.prefab(prefab)).is_some_and(|(prop, prefab)| prop.is_like(&prefab))
    }

    /// How much a prop has been resized along its own axes, which a replacement keeps. By default, that is its scale.
    fn resizing(&self, id: Self::Id) -> DVec3 {
        let axes = self.prop(id).map_or(DMat3::IDENTITY, |prop| prop.roots[0].transform.matrix3);
        DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
    }

    /// The ids that move with a root: its own, and those of the parts and the props beneath it.
    fn members(&self, id: Self::Id) -> Vec<Self::Id> {
        vec![id]
    }

    /// Visits the solids whose [part](Solid::part) this is, collidable or not.
    fn visit_part<'a>(&'a self, part: Self::Id, visit: &mut dyn FnMut(&'a Solid<Self::Id>));

    /// Visits at least every prop with a shape in `region`, collidable or not, and any of them more than once.
    fn visit_props(&self, region: &Bounds, visit: &mut dyn FnMut(Self::Id)) {
        self.visit_solids(region, &mut |solid| visit(solid.prop()));
    }

    /// A box round a root and all that moves with it.
    fn bounds(&self, id: Self::Id) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.members(id)
            .into_iter()
            .for_each(|part| self.visit_part(part, &mut |solid| bounds = bounds.union(&solid.bounds())));
        bounds
    }

    /// A root without its shapes, which is quicker to describe if it has many.
    #[doc(hidden)]
    fn bare_prop(&self, id: Self::Id) -> Option<Prop<Self::Id>> {
        self.prop(id)
    }

    /// The layer of a terrain that shows most at a point, counted from 0.
    fn top_layer(&self, _terrain: Self::Id, _point: DVec3) -> Option<usize> {
        None
    }

    /// The nodes that have layouts. A host that stores no [`Record`](super::Record)s has none, and gets plain props.
    fn layouts(&self) -> Vec<Self::Id> {
        Vec::new()
    }

    /// The layout that a node has, if it can be laid again.
    fn layout(&self, _id: Self::Id) -> Option<Laid> {
        None
    }

    /// Why it cannot, with the remedy.
    fn layout_fault(&self, _id: Self::Id) -> Option<String> {
        None
    }

    /// The props of a layout, but for those that are packed.
    fn layout_members(&self, _id: Self::Id) -> Vec<Member<Self::Id>> {
        Vec::new()
    }

    /// How many props a layout has, with those that are packed.
    fn layout_size(&self, id: Self::Id) -> usize {
        let cells = self.cells().into_iter().flat_map(|cells| cells.of(id));
        self.layout_members(id).len() + cells.map(|placed| placed.cell.instances.len()).sum::<usize>()
    }

    /// Whether somebody has put something beneath a layout's node that is no member.
    fn layout_has_strays(&self, _id: Self::Id) -> bool {
        false
    }

    /// One member of a layout, if a prop is one.
    fn layout_member(&self, id: Self::Id) -> Option<Member<Self::Id>> {
        self.layout_members(self.layout_of(id)?).into_iter().find(|member| member.id == id)
    }

    /// The layout that a node has or is beneath.
    fn layout_of(&self, _id: Self::Id) -> Option<Self::Id> {
        None
    }

    /// An id that nothing in the level has, and another for each `index`. Plans name what they add by these.
    fn spare_id(&self, index: u32) -> Self::Id;

    /// The members that are packed, if the host can store and draw such.
    #[doc(hidden)]
    fn cells(&self) -> Option<&Cells<Self::Id>> {
        None
    }

    /// Whether a prefab's instances lose nothing by being packed.
    #[doc(hidden)]
    fn can_pack(&self, _prefab: &str) -> bool {
        false
    }

    /// Visits the solids in a region, collidable or not. It need not go into the cells whose numbers it `skips`.
    #[doc(hidden)]
    fn visit_shapes<'a>(
        &'a self,
        region: &Bounds,
        _skips: &dyn Fn(u32) -> bool,
        visit: &mut dyn FnMut(&'a Solid<Self::Id>),
    ) {
        self.visit_solids(region, visit);
    }

    /// Where the poses of scatter are kept from one plan to the next.
    #[doc(hidden)]
    fn known_poses(&self) -> Option<&KnownPoses> {
        None
    }

    /// Where what holds each prop is kept from one question to the next.
    #[doc(hidden)]
    fn known_bonds(&self) -> Option<&KnownBonds<Self::Id>> {
        None
    }
}

/// A sequence that no other `first` shares, so that a search for a spare id need not count past the others.
pub(super) fn spare_indices(first: u32) -> impl Iterator<Item = u32> {
    (first..=u32::MAX).step_by(1 << 24)
}
