//! A cell as a level has it: its members have ids and shapes.

use super::{Cell, CellModel, Instance};
use crate::geometry::{Bounds, Solid};
use crate::level::{Identity, Mark, Member, Prop, SolidKey, SolidSet};
use glam::{DAffine3, DVec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

/// Where a packed member is kept.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// Its cell's number, which is under 2^29.
    pub cell: u32,
    /// Its own number there, which is odd. It comes from its key, and so outlasts changes to the cell.
    pub member: u32,
}

/// How a host's ids stand for addresses.
#[derive(Clone, Copy, Debug)]
pub struct PackedIds<Id> {
    /// An id that no node has.
    pub id: fn(Address) -> Id,
    /// `None` for the id of a node.
    pub address: fn(Id) -> Option<Address>,
}

/// A cell in a level. Its shapes are worked out when a query first comes near.
#[derive(Debug)]
pub struct PlacedCell<Id> {
    /// The layout that it belongs to.
    pub layout: Id,
    /// No other cell of the level has this.
    pub number: u32,
    /// Its members.
    pub cell: Arc<Cell>,
    /// How it has been moved in the world since it was laid.
    pub shift: DAffine3,
    pub(super) bounds: Bounds,
    ids: PackedIds<Id>,
    /// One for each of the cell's, unless the level lacks it.
    models: Vec<Option<Prop<Id>>>,
    boxes: Vec<Option<Bounds>>,
    roll: OnceLock<Roll>,
    shapes: OnceLock<Shapes<Id>>,
}

#[derive(Debug, Default)]
struct Roll {
    /// Each instance's number, and back from that to its place.
    numbers: Vec<u32>,
    places: FxHashMap<u32, u32>,
}

#[derive(Debug)]
struct Shapes<Id> {
    solids: SolidSet<Id>,
    /// The first solid of each instance.
    firsts: Vec<u32>,
}

/// One member of a cell.
#[derive(Clone, Copy)]
pub struct Packed<'a, Id> {
    /// What it is known by.
    pub id: Id,
    /// The cell that has it.
    pub cell: &'a PlacedCell<Id>,
    place: usize,
}

/// A box round a model, from its pivot.
pub(crate) fn box_of<Id>(model: &Prop<Id>) -> Bounds {
    let all = model.roots[0].parts().fold(Bounds::EMPTY, |all, part| all.union(&part.bounds()));
    all.moved(-model.roots[0].transform.translation)
}

impl Instance {
    /// From its model, with the pivot at the origin, to the world.
    pub fn transform(&self) -> DAffine3 {
        let pose = self.pose(());
        DAffine3::from_scale_rotation_translation(DVec3::splat(pose.scale), pose.turn, pose.position)
    }
}

impl<Id: Identity> PlacedCell<Id> {
    /// `prefab` gives each of the cell's models in its authored pose.
    pub fn new(
        ids: PackedIds<Id>,
        layout: Id,
        number: u32,
        cell: Arc<Cell>,
        shift: DAffine3,
        prefab: impl Fn(&CellModel) -> Option<Prop<Id>>,
    ) -> Self {
        let with_its_profile = |model: &CellModel| {
            let mut prop = prefab(model)?;
            prop.profile.bedded = model.is_bedded.then_some(true).or(prop.profile.bedded);
            Some(prop)
        };
        let models: Vec<Option<Prop<Id>>> = cell.models.iter().map(with_its_profile).collect();
        let boxes: Vec<Option<Bounds>> =
            models.iter().map(|model| model.as_ref().map(box_of).filter(|own| !own.is_empty())).collect();
        let placed =
            |instance: &Instance| Some((*boxes.get(instance.model as usize)?)?.transformed(&instance.transform()));
        let bounds = cell.instances.iter().filter_map(placed).reduce(|all, one| all.union(&one));
        let bounds = bounds.map_or(Bounds::EMPTY, |bounds| bounds.transformed(&shift));
        Self { layout, number, cell, shift, bounds, ids, models, boxes, roll: OnceLock::new(), shapes: OnceLock::new() }
    }

    /// A box round its members.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its members, in the order of their keys.
    pub fn members(&self) -> impl Iterator<Item = Packed<'_, Id>> {
        let member = |(place, &member): (usize, &u32)| Packed {
            id: (self.ids.id)(Address { cell: self.number, member }),
            cell: self,
            place,
        };
        self.roll().numbers.iter().enumerate().map(member)
    }

    /// Those whose boxes meet a region, some of them more than once.
    pub(crate) fn members_in(&self, region: &Bounds) -> impl Iterator<Item = Packed<'_, Id>> + use<'_, Id> {
        let ids = self.solids().near(region).map(|(_, solid)| solid.prop());
        ids.filter_map(|id| self.member(id, (self.ids.address)(id)?.member))
    }

    pub(super) fn member(&self, id: Id, number: u32) -> Option<Packed<'_, Id>> {
        Some(Packed { id, cell: self, place: *self.roll().places.get(&number)? as usize })
    }

    pub(super) fn solids(&self) -> &SolidSet<Id> {
        &self.shapes().solids
    }

    pub(super) fn has_shapes(&self) -> bool {
        self.shapes.get().is_some()
    }

    pub(super) fn drop_shapes(&mut self) {
        (self.roll, self.shapes) = Default::default();
    }

    fn roll(&self) -> &Roll {
        self.roll.get_or_init(|| {
            let mut roll = Roll::default();
            for (instance, place) in self.cell.instances.iter().zip(0..) {
                let mut number = FxBuildHasher.hash_one(instance.key) as u32 | 1;
                while let Entry::Occupied(_) = roll.places.entry(number) {
                    number = number.wrapping_add(2);
                }
                roll.places.insert(number, place);
                roll.numbers.push(number);
            }
            roll
        })
    }

    fn shapes(&self) -> &Shapes<Id> {
        self.shapes.get_or_init(|| {
            let (mut solids, mut firsts) = (Vec::with_capacity(self.cell.instances.len()), Vec::new());
            for member in self.members() {
                firsts.push(solids.len() as u32);
                if let Some((model, shift)) = member.model_and_shift() {
                    // A click must find a leaf from either side.
                    solids.extend(
                        model.solids().map(|solid| solid.recast(member.id, member.id, &shift).with_two_sides(true)),
                    );
                }
            }
            Shapes { solids: SolidSet::of(solids), firsts }
        })
    }
}

impl<'a, Id: Identity> Packed<'a, Id> {
    /// What is stored of it.
    pub fn instance(&self) -> &'a Instance {
        &self.cell.cell.instances[self.place]
    }

    /// What it is an instance of.
    pub fn model(&self) -> &'a CellModel {
        &self.cell.cell.models[self.instance().model as usize]
    }

    /// It as a prop, unless the level lacks its model.
    pub fn prop(&self) -> Option<Prop<Id>> {
        self.model_and_shift().map(|(model, shift)| model.clone().renamed(self.id).shifted(&shift))
    }

    /// A box round it, which needs no shapes.
    pub fn bounds(&self) -> Bounds {
        let own = self.cell.boxes[self.instance().model as usize];
        own.map_or(Bounds::EMPTY, |own| own.transformed(&(self.cell.shift * self.instance().transform())))
    }

    /// It as a member of its layout. Only a node can have been edited.
    pub fn as_member(&self) -> Member<Id> {
        Member::new(self.id, Mark { key: self.instance().key, stamp: 0 })
    }

    /// Its shapes.
    pub fn solids(self) -> impl Iterator<Item = &'a Solid<Id>> {
        let Shapes { solids, firsts } = self.cell.shapes();
        let onward = (firsts[self.place]..).map_while(|index| solids.get(SolidKey::at(index)));
        onward.take_while(move |solid| solid.prop() == self.id)
    }

    fn model_and_shift(&self) -> Option<(&'a Prop<Id>, DAffine3)> {
        let model = self.cell.models.get(self.instance().model as usize)?.as_ref()?;
        let from_the_pivot = DAffine3::from_translation(-model.roots[0].transform.translation);
        Some((model, self.cell.shift * self.instance().transform() * from_the_pivot))
    }
}
