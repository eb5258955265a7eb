//! Whether each edit of a request is about what is there, and is truly an undo if it says so.

use super::journal::Reversal;
use super::judge::Case;
use super::{Asker, Authority};
use crate::build::protocol::{Edit, Piece, PieceId, PiecePose, Ride};
use crate::build::protocol::{Fault, Objection, Request};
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
    pub in_full: bool,
    /// It takes back an edit of this player's.
    pub is_reversal: bool,
    /// Nobody asked for it, or for what it takes back, so no rule is asked unless its place has been taken.
    pub is_consequence: bool,
}

impl<D> Item<D> {
    pub fn fault(&self, objection: Objection) -> Fault {
        Fault { edit: self.place, objection }
    }

    pub fn puts(&self) -> bool {
        matches!(self.edit, Edit::Place(_) | Edit::Move(..))
    }
}

impl<D: Clone + Default + 'static> Authority<D> {
    /// A true undo gets the journal's edit in place of its own.
    pub(crate) fn validate(
        &self,
        graph: &Graph,
        &Case { asker, origin, edits, .. }: &Case<D>,
    ) -> Result<Vec<Item<D>>, Fault> {
        if edits.len() > Request::<D>::MOST_EDITS {
            return Err(Objection::TooLarge.into());
        }
        let player = asker.player();
        let sets_data = self.allows_player_data || !matches!(asker, Asker::Other(_));
        let noted =
            origin.reverses().zip(player).map_or(&[][..], |(ticket, player)| self.journal.find(&player.name, ticket));
        let mut reversals: FxHashMap<Kind<D>, Vec<&Reversal<D>>> = FxHashMap::default();
        noted.iter().for_each(|reversal| {
            reversals.entry((reversal.edit.piece(), discriminant(&reversal.edit))).or_default().push(reversal)
        });
        // A carrier has moved on since the player saw it, so a pose on it counts for more than one in the world.
        let rides: FxHashMap<PieceId, Ride> = edits
            .iter()
            .filter_map(|edit| if let Edit::Ride(id, ride) = *edit { Some((id, ride)) } else { None })
            .collect();
        let (mut state, mut shifted): (FxHashMap<PieceId, Option<Piece<D>>>, FxHashSet<PieceId>) = Default::default();
        let item = |(place, asked): (usize, &Edit<D>)| {
            let (id, fault) = (asked.piece(), |objection: Objection| Fault { edit: Some(place), objection });
            let reversal = reversals.get_mut(&(id, discriminant(asked))).and_then(Vec::pop);
            let (edit, ride) =
                reversal.map_or((asked, rides.get(&id).copied()), |reversal| (&reversal.edit, reversal.ride));
            let at = |pose: PiecePose| {
                let pose = ride
                    .filter(|ride| ride.pose.check(id).is_ok())
                    .and_then(|ride| ride.in_the_world(graph))
                    .unwrap_or(pose);
                pose.check(id).map(|()| pose).map_err(|error| fault(error.into()))
            };
            let before = state.entry(id).or_insert_with(|| self.building.present(graph, id)).clone();
            let (from, is_built) = (before.as_ref().map(|piece| piece.pose), self.building.piece(id));
            let (edit, piece) = match (edit, before) {
                (Edit::Place(_), Some(_)) => return Err(fault(Objection::DuplicatePiece)),
                (Edit::Place(piece), None) => {
                    let data = if sets_data || reversal.is_some() { piece.data.clone() } else { D::default() };
                    let piece = Piece { pose: at(piece.pose)?, data, ..piece.clone() };
                    (Edit::Place(piece.clone()), piece)
                }
                (_, None) => return Err(fault(Objection::UnknownPiece)),
                (&Edit::Move(_, pose), Some(piece)) => (Edit::Move(id, at(pose)?), Piece { pose: at(pose)?, ..piece }),
                (Edit::SetData(..), _) if !sets_data && reversal.is_none() => {
                    return Err(fault(Objection::ServersData));
                }
                (Edit::SetData(_, data), Some(piece)) => (edit.clone(), Piece { data: data.clone(), ..piece }),
                (_, Some(piece)) => (edit.clone(), piece),
            };
            let is_consequence = reversal
                .and_then(|reversal| reversal.followed)
                .is_some_and(|left| self.building.ride(id).is_some() || left == is_built.map(|piece| piece.pose));
            let in_full = reversal.map_or(matches!(edit, Edit::Place(_)), |reversal| reversal.in_full);
            let item = Item {
                place: Some(place),
                edit,
                piece,
                from,
                in_full,
                is_reversal: reversal.is_some(),
                is_consequence,
            };
            let is_forged = matches!(item.edit, Edit::Place(_))
                && !item.is_reversal
                && player.is_some_and(|player| player.name != item.piece.owner);
            match item.edit {
                Edit::SetData(..) => {}
                _ if !shifted.insert(id) => return Err(fault(Objection::Repeated)),
                _ if item.puts() && self.building.catalogue().get(&item.piece.prefab).is_none() => {
                    return Err(fault(Objection::UnknownPrefab));
                }
                _ if is_forged => return Err(fault(Objection::WrongOwner)),
                _ => {}
            }
            state.insert(id, (!matches!(item.edit, Edit::Remove(_))).then(|| item.piece.clone()));
            Ok(item)
        };
        edits.iter().enumerate().filter(|(_, edit)| !matches!(edit, Edit::Ride(..))).map(item).collect()
    }
}
