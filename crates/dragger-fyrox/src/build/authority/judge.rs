//! Judging a request. A ghost and a server both come here, so they cannot disagree about one world.

use super::validate::{Item, with_damage_cleared};
use super::{Asker, Authority, Loaded};
use crate::build::protocol::{Charge, Payment, Portion};
use crate::build::protocol::{Edit, Piece, PieceId, PiecePose, Ride};
use crate::build::protocol::{Fault, Objection, Origin};
use crate::convert::quat;
use crate::scene::Id;
use dragger_core::internal::{Aftermath, Put, Rebuild, Standing, Unfit};
use dragger_core::{Refusal, Target};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use glam::{DQuat, DVec3};

pub struct Case<'a, D> {
    pub asker: Asker<'a>,
    pub origin: Origin,
    pub edits: &'a [Edit<D>],
    /// Pieces that may have lost their support already.
    pub doubted: &'a [PieceId],
    /// What requests that have no answer yet will cost.
    pub reserved: &'a [Payment],
}

pub struct Ruling<D> {
    /// What was asked for, then what follows from it, and last the rides.
    pub edits: Vec<Edit<D>>,
    /// For each but the rides.
    pub notes: Vec<Note>,
    pub collapsed: Vec<Piece<D>>,
    pub payments: Vec<Payment>,
    /// The most of its strength that any piece would use.
    pub used: Option<f64>,
}

/// What an undo must know of an edit.
pub struct Note {
    pub charges: Vec<Charge>,
    /// Nobody asked for it.
    pub is_consequence: bool,
}

impl<D: Clone + Default + 'static> Authority<D> {
    pub(crate) fn judge(&self, graph: &Graph, case: &Case<D>) -> Result<Ruling<D>, Fault> {
        let mut items = self.validate(graph, case)?;
        let aftermath = self.rebuild(graph, &items, case.doubted).map_err(|unfit| match unfit {
            Unfit::MissingPrefab => Objection::UnknownPrefab,
            Unfit::Crowded => Objection::Crowded,
        })?;
        let player = case.asker.player();
        if let Some(player) = player {
            self.ask_rules(graph, player, &items, &aftermath.standings)?;
            for (item, standing) in items.iter().filter(|item| item.puts()).zip(&aftermath.standings) {
                self.check_standing(graph, item, standing).map_err(|objection| item.fault(objection))?;
            }
            if self.loaded() == Loaded::Refuse && aftermath.dropped.len() + aftermath.collapsed.len() > 0 {
                return Err(Objection::Loaded.into());
            }
        }
        let rides = self.follow_on(graph, &mut items, &aftermath, player.and_then(|player| player.name.as_deref()));
        let items = with_damage_cleared(items, &self.building);
        let charges: Vec<Charge> = items.iter().flat_map(|item| item.charges.iter().cloned()).collect();
        let payments = self.cost.as_ref().map_or(Ok(Vec::new()), |cost| cost.bill(&charges, case.reserved))?;
        let was_not_asked_to_go = |item: &&Item<D>| {
            matches!(item.edit, Edit::Remove(_))
                && item.place.is_none_or(|place| matches!(case.edits[place], Edit::Damage(..)))
        };
        let note = |item: &Item<D>| Note { charges: item.charges.clone(), is_consequence: item.is_consequence };
        Ok(Ruling {
            notes: items.iter().map(note).collect(),
            collapsed: items.iter().filter(was_not_asked_to_go).map(|item| item.piece.clone()).collect(),
            edits: items.into_iter().map(|item| item.edit).chain(rides).collect(),
            payments,
            used: aftermath.standings.iter().filter_map(|standing| standing.used).reduce(f64::max),
        })
    }

    fn check_standing(&self, graph: &Graph, item: &Item<D>, standing: &Standing<Id>) -> Result<(), Objection> {
        let blocked = standing.step.placement().and_then(|placement| placement.blocked);
        if let Some(blocked) = blocked.filter(|_| !item.is_consequence) {
            return Err(Objection::Rule(describe(&Refusal::Blocked(blocked), graph)));
        }
        match standing.used {
            _ if standing.is_held => Ok(()),
            None if self.allows_floating => Ok(()),
            _ if !standing.touches => Err(Objection::Unsupported),
            None => Err(Objection::Unsteady),
            Some(_) => Err(Objection::TooWeak),
        }
    }

    fn rebuild(&self, graph: &Graph, items: &[Item<D>], doubted: &[PieceId]) -> Result<Aftermath<Id>, Unfit> {
        let node = |id: PieceId| self.building.node_or_box(id).filter(|&node| graph.is_valid_handle(node));
        let put = |item @ Item { piece: Piece { id, prefab, pose, .. }, .. }: &Item<D>| Put {
            prefab: prefab.clone(),
            role: self.role_of_prefab(prefab),
            position: pose.point(),
            turn: pose.turn() * self.authored(prefab).1.inverse(),
            moved: node(*id)
                .filter(|_| !item.takes_away())
                .map(|node| (node, pose.turn() * quat(graph[node].local_transform().rotation()).inverse())),
        };
        let puts = items.iter().filter(|item| item.puts()).map(put).collect();
        let removed = items.iter().filter(|item| item.takes_away()).filter_map(|item| node(item.piece.id)).collect();
        self.aftermath(graph, puts, removed, doubted.iter().filter_map(|&id| node(id)).collect())
    }

    pub(crate) fn aftermath(
        &self,
        graph: &Graph,
        puts: Vec<Put<Id>>,
        removed: Vec<Id>,
        doubted: Vec<Id>,
    ) -> Result<Aftermath<Id>, Unfit> {
        let level = &self.level(graph);
        let role = &|prop: Id| self.role(level, prop);
        Rebuild {
            level,
            settings: &self.settings,
            role,
            support_nodes: &self.building.support_nodes,
            puts,
            removed,
            doubted,
        }
        .aftermath()
    }

    /// Where a prefab's own root is, and its turn.
    pub(crate) fn authored(&self, prefab: &str) -> (DVec3, DQuat) {
        let root = |graph: &Graph| PiecePose::of(graph[graph.get_root()].local_transform());
        let pose = self
            .building
            .catalogue()
            .get(prefab)
            .map_or(PiecePose::at([0.0; 3]), |prefab| root(&prefab.data_ref().get_scene().graph));
        (pose.point(), pose.turn())
    }

    /// Adds the drops and the collapses to some items, and returns the rides of all that is put somewhere.
    fn follow_on(
        &self,
        graph: &Graph,
        items: &mut Vec<Item<D>>,
        Aftermath { standings, dropped, collapsed }: &Aftermath<Id>,
        asker: Option<&str>,
    ) -> Vec<Edit<D>> {
        let mut bases: FxHashMap<usize, Target<Id>> = FxHashMap::default();
        standings
            .iter()
            .filter_map(|standing| Some((standing.body, standing.holder?)))
            .for_each(|(body, holder)| _ = bases.entry(body).or_insert(holder));
        let mut holders: Vec<Option<Target<Id>>> =
            standings.iter().map(|standing| standing.holder.or(bases.get(&standing.body).copied())).collect();
        let falls = dropped.iter().map(|&(node, pivot, holder)| (node, Some((pivot, holder))));
        for (node, fall) in collapsed.iter().map(|&node| (node, None)).chain(falls) {
            let Some(mut piece) = self.building.by_node.get(&node).and_then(|&id| self.building.present(graph, id))
            else {
                continue;
            };
            // What collapses is refunded whatever the cause.
            let (purse, health) =
                (piece.owner.as_deref().or(asker), self.building.health_left(piece.id).unwrap_or(1.0));
            let refund = Charge::new(None, purse.unwrap_or_default(), &piece.prefab, Portion::Salvage(health));
            let (from, mut edit) = (piece.pose, Edit::Remove(piece.id));
            if let Some((pivot, holder)) = fall {
                piece.pose.position = (piece.pose.point() + pivot
                    - crate::convert::point(graph[node].global_position()))
                .as_vec3()
                .to_array();
                edit = Edit::Move(piece.id, piece.pose);
                holders.push(holder);
            }
            let charges = Vec::from_iter(fall.is_none().then_some(refund));
            items.push(Item { charges, ..Item::consequence(edit, piece, from) });
        }
        let ride = |(Item { piece, .. }, holder): (&Item<D>, Option<Target<Id>>)| {
            let Target::Prop(holder) = holder? else { return None };
            let carrier =
                self.building.carrier_of(graph, holder).filter(|_| !self.building.is_dynamic(&piece.prefab))?;
            Some(Edit::Ride(piece.id, Ride::on(graph, carrier, &piece.pose)?))
        };
        items.iter().filter(|item| item.puts()).zip(holders).filter_map(ride).collect()
    }
}

/// A refusal in words for the player.
pub fn describe(refusal: &Refusal<Id>, graph: &Graph) -> String {
    refusal.describe(|node| graph.try_get_node(node).map_or("Another piece".to_owned(), |node| node.name_owned()))
}
