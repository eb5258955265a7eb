//! Whether each edit of a request is about what is there, and is truly an undo if it says so. Each gets its charges here.

use super::journal::Reversal;
use super::judge::Case;
use super::{Asker, Authority};
use crate::build::protocol::{Charge, Edit, Fault, Objection, Piece, PieceId, PiecePose, Portion, Request, Ride};
use crate::build::world::Building;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::scene::graph::Graph;
use std::mem::{Discriminant, discriminant};

/// A piece, and what sort of edit is made to it.
type Kind<D> = (PieceId, Discriminant<Edit<D>>);

/// One edit that makes sense in this world.
pub struct Item<D> {
    pub place: Option<usize>,
    pub edit: Edit<D>,
    /// The piece afterwards, or as it was if it is removed.
    pub piece: Piece<D>,
    /// Where it was, if it is built.
    pub from: Option<PiecePose>,
    pub charges: Vec<Charge>,
    /// It takes back an edit of this player's.
    pub is_reversal: bool,
    /// Nobody asked for it, or for what it takes back, so no rule is asked unless its place has been taken.
    pub is_consequence: bool,
}

impl<D> Item<D> {
    /// One that nobody has asked for.
    pub fn consequence(edit: Edit<D>, piece: Piece<D>, from: PiecePose) -> Self {
        Self {
            place: None,
            edit,
            piece,
            from: Some(from),
            charges: Vec::new(),
            is_reversal: false,
            is_consequence: true,
        }
    }

    pub fn fault(&self, objection: Objection) -> Fault {
        Fault { edit: self.place, objection }
    }

    pub fn puts(&self) -> bool {
        matches!(self.edit, Edit::Place(_) | Edit::Move(..) | Edit::Upgrade(..))
    }

    /// Whether the piece's node goes.
    pub fn takes_away(&self) -> bool {
        matches!(self.edit, Edit::Remove(_) | Edit::Upgrade(..))
    }
}

/// A request while its edits are gone through.
struct Validation<'a, D> {
    building: &'a Building<D>,
    graph: &'a Graph,
    asker: Asker<'a>,
    sets_data: bool,
    reversals: FxHashMap<Kind<D>, Vec<&'a Reversal<D>>>,
    /// A carrier has moved on since the player saw it, so a pose on it counts for more than one in the world.
    rides: FxHashMap<PieceId, Ride>,
    /// What the edits so far have made of some pieces, and of their damage.
    pieces: FxHashMap<PieceId, Option<Piece<D>>>,
    damage: FxHashMap<PieceId, u32>,
    /// The pieces that have been placed, moved, upgraded or removed.
    shifted: FxHashSet<PieceId>,
}

impl<D: Clone + Default + 'static> Authority<D> {
    /// A true undo gets the journal's edit in place of its own.
    pub(crate) fn validate(&self, graph: &Graph, case: &Case<D>) -> Result<Vec<Item<D>>, Fault> {
        let &Case { asker, origin, edits, .. } = case;
        if edits.len() > Request::<D>::MOST_EDITS {
            return Err(Objection::TooLarge.into());
        }
        let undone = origin.reverses().zip(asker.player());
        let noted = undone.map_or(&[][..], |(ticket, player)| self.journal.find(&player.name, ticket));
        let ride = |edit: &Edit<D>| if let Edit::Ride(id, ride) = *edit { Some((id, ride)) } else { None };
        let mut validation = Validation {
            building: &self.building,
            graph,
            asker,
            sets_data: self.allows_player_data || !matches!(asker, Asker::Other(_)),
            reversals: FxHashMap::default(),
            rides: edits.iter().filter_map(ride).collect(),
            pieces: FxHashMap::default(),
            damage: FxHashMap::default(),
            shifted: FxHashSet::default(),
        };
        for reversal in noted.iter().filter(|reversal| reversal.damage == self.building.damage(reversal.edit.piece())) {
            let kind = (reversal.edit.piece(), discriminant(&reversal.edit));
            validation.reversals.entry(kind).or_default().push(reversal);
        }
        let mut items = Vec::new();
        for (place, edit) in edits.iter().enumerate().filter(|(_, edit)| !matches!(edit, Edit::Ride(..))) {
            items.push(validation.item(Some(place), edit).map_err(|objection| Fault { edit: Some(place), objection })?);
        }
        // A piece that comes back has its damage again, whether or not that was asked for.
        for reversal in noted.iter().filter(|reversal| matches!(reversal.edit, Edit::Damage(_, 1..))) {
            let (id, kind) = (reversal.edit.piece(), discriminant(&reversal.edit));
            let is_left = validation.reversals.get(&(id, kind)).is_some_and(|left| !left.is_empty());
            if is_left && validation.shifted.contains(&id) {
                items.extend(validation.item(None, &reversal.edit).ok());
            }
        }
        Ok(items)
    }
}

impl<D: Clone + Default> Validation<'_, D> {
    fn item(&mut self, place: Option<usize>, asked: &Edit<D>) -> Result<Item<D>, Objection> {
        let (id, building) = (asked.piece(), self.building);
        let reversal = self.reversals.get_mut(&(id, discriminant(asked))).and_then(Vec::pop);
        let before = self.pieces.entry(id).or_insert_with(|| building.present(self.graph, id)).clone();
        let damage = *self.damage.entry(id).or_insert_with(|| building.damage(id));
        let (edit, piece) = self.outcome(asked, reversal, before.clone(), damage)?;

        let is_where_it_was_left = |left: Option<PiecePose>| left == building.piece(id).map(|piece| piece.pose);
        let followed = reversal.and_then(|reversal| reversal.followed);
        let charges = match reversal {
            Some(reversal) => reversal.charges.iter().map(|charge| Charge { edit: place, ..charge.clone() }).collect(),
            None => self.charges(place, asked, before.as_ref().unwrap_or(&piece), damage),
        };
        let item = Item {
            place,
            edit,
            piece,
            from: before.map(|piece| piece.pose),
            charges,
            is_reversal: reversal.is_some(),
            is_consequence: followed.is_some_and(|left| building.ride(id).is_some() || is_where_it_was_left(left)),
        };
        self.note(&item, damage)?;
        Ok(item)
    }

    /// The edit as it is to be applied, and the piece that comes of it.
    fn outcome(
        &self,
        asked: &Edit<D>,
        reversal: Option<&Reversal<D>>,
        before: Option<Piece<D>>,
        damage: u32,
    ) -> Result<(Edit<D>, Piece<D>), Objection> {
        let id = asked.piece();
        let (edit, ride) =
            reversal.map_or((asked, self.rides.get(&id).copied()), |true_one| (&true_one.edit, true_one.ride));
        let at = |pose: PiecePose| {
            let ride = ride.filter(|ride| ride.pose.check(id).is_ok());
            let pose = ride.and_then(|ride| ride.in_the_world(self.graph)).unwrap_or(pose);
            pose.check(id).map(|()| pose)
        };
        let is_trusted = reversal.is_some() || matches!(self.asker, Asker::Game);
        let sets_data = self.sets_data || is_trusted;
        let upgrade_of = |piece: &Piece<D>| self.building.catalogue().entry(&piece.prefab)?.terms.upgrade.as_ref();
        let destroys = |piece: &Piece<D>, points: i32| {
            points > 0 && self.building.share_left(&piece.prefab, damage.saturating_add_signed(points)) <= 0.0
        };
        Ok(match (edit, before) {
            (Edit::Place(_), Some(_)) => return Err(Objection::DuplicatePiece),
            (Edit::Place(piece), None) => {
                let data = if sets_data { piece.data.clone() } else { D::default() };
                let piece = Piece { pose: at(piece.pose)?, data, ..piece.clone() };
                (Edit::Place(piece.clone()), piece)
            }
            (_, None) => return Err(Objection::UnknownPiece),
            (&Edit::Move(_, pose), Some(piece)) => (Edit::Move(id, at(pose)?), Piece { pose: at(pose)?, ..piece }),
            (Edit::SetData(..), _) if !sets_data => return Err(Objection::ServersData),
            (Edit::SetData(_, data), Some(piece)) => (edit.clone(), Piece { data: data.clone(), ..piece }),
            (Edit::Upgrade(_, prefab, _), Some(piece)) if !is_trusted && upgrade_of(&piece) != Some(prefab) => {
                return Err(Objection::NoUpgrade);
            }
            (Edit::Upgrade(_, prefab, pose), Some(piece)) => {
                let piece = Piece { prefab: prefab.clone(), pose: at(*pose)?, ..piece };
                (Edit::Upgrade(id, prefab.clone(), piece.pose), piece)
            }
            (Edit::Damage(..), _) if !is_trusted => return Err(Objection::ServersData),
            (&Edit::Damage(_, points), Some(piece)) if destroys(&piece, points) => (Edit::Remove(id), piece),
            (Edit::Repair(_), _) if damage == 0 => return Err(Objection::Undamaged),
            (_, Some(piece)) => (edit.clone(), piece),
        })
    }

    /// A piece's owner pays for it and gets its refund. Whoever asks pays for an upgrade or a repair. The game pays nothing.
    fn charges(&self, place: Option<usize>, edit: &Edit<D>, piece: &Piece<D>, damage: u32) -> Vec<Charge> {
        let Some(player) = self.asker.player() else { return Vec::new() };
        let asker = player.name.as_deref().unwrap_or_default();
        let (owner, health) =
            (piece.owner.as_deref().unwrap_or(asker), self.building.share_left(&piece.prefab, damage));
        let charge = |purse: &str, portion: Portion| Charge::new(place, purse, &piece.prefab, portion);
        match edit {
            Edit::Place(_) => vec![charge(owner, Portion::Whole)],
            Edit::Remove(_) => vec![charge(owner, Portion::Salvage(health))],
            Edit::Repair(_) => vec![charge(asker, Portion::Repair(1.0 - health))],
            Edit::Upgrade(_, prefab, _) => {
                vec![charge(asker, Portion::Salvage(health)), Charge::new(place, asker, prefab, Portion::Whole)]
            }
            _ => Vec::new(),
        }
    }

    /// Takes an item into account for those that come after it, unless it cannot be made.
    fn note(&mut self, item: &Item<D>, damage: u32) -> Result<(), Objection> {
        let id = item.piece.id;
        let is_forged = matches!(item.edit, Edit::Place(_))
            && !item.is_reversal
            && self.asker.player().is_some_and(|player| player.name != item.piece.owner);
        if (item.puts() || item.takes_away()) && !self.shifted.insert(id) {
            return Err(Objection::Repeated);
        } else if item.puts() && self.building.catalogue().get(&item.piece.prefab).is_none() {
            return Err(Objection::UnknownPrefab);
        } else if is_forged {
            return Err(Objection::WrongOwner);
        }
        self.pieces.insert(id, (!matches!(item.edit, Edit::Remove(_))).then(|| item.piece.clone()));
        self.damage.insert(id, damage_after(&item.edit, damage));
        Ok(())
    }
}

fn damage_after<D>(edit: &Edit<D>, damage: u32) -> u32 {
    match *edit {
        Edit::Damage(_, points) => damage.saturating_add_signed(points),
        Edit::Repair(_) | Edit::Remove(_) | Edit::Upgrade(..) => 0,
        _ => damage,
    }
}

/// Has a damaged piece lose its damage before it goes or is upgraded, so that an undo gives that back too.
pub fn with_damage_cleared<D: Clone>(items: Vec<Item<D>>, building: &Building<D>) -> Vec<Item<D>> {
    let (mut all, mut damages): (Vec<Item<D>>, FxHashMap<PieceId, u32>) = Default::default();
    for item in items {
        let id = item.piece.id;
        let damage = damages.entry(id).or_insert_with(|| building.damage(id));
        if item.takes_away() && *damage > 0 {
            let edit = Edit::Damage(id, damage.cast_signed().saturating_neg());
            all.push(Item::consequence(edit, item.piece.clone(), item.piece.pose));
        }
        *damage = damage_after(&item.edit, *damage);
        all.push(item);
    }
    all
}
