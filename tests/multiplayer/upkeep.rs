//! Upgrades, damage and repairs, and what they cost.

use super::yard::{Peer, catalogue, cost, mesh, owned, prefab};
use dragger_fyrox::build::*;
use dragger_fyrox::{Action, CatalogueEntry};
use fyrox::scene::Scene;

/// A block of 40 wood can be made a stone one of 10 stone, which has 400 health. Half of a price is refunded.
fn mason() -> (Peer, PieceId) {
    let (mut block, mut stone) = (
        catalogue().entry("Block").unwrap().clone(),
        CatalogueEntry::new("Stone", prefab(|graph| mesh(graph, [1.0; 3]))),
    );
    (block.terms.upgrade, stone.terms.health, stone.terms.strength) =
        (Some("Stone".to_owned()), 400, block.terms.strength);
    let mut cost =
        cost(&["Ann", "Bob"], 100).with_price("Block", "wood", 40).with_price("Stone", "stone", 10).with_refund(0.5);
    cost.give("Ann", "stone", 10);
    let catalogue = catalogue().with_entry(block).with_entry(stone);
    let mut ann = Peer::in_scene(Scene::new(), catalogue, "Ann", |rules| rules.with_cost(cost).with_strength());
    let block = ann.put("Block", [0.0, 0.5, 0.0]);
    (ann, block)
}

impl Peer {
    fn try_to(&mut self, action: Action) -> bool {
        self.aim([0.0, 0.5, 0.5]).act(action).serve().pop().is_some_and(|answer| answer.is_ok())
    }

    fn hit(&mut self, piece: PieceId, points: u32) -> Accepted<u32> {
        self.build.damage(&mut self.scene, piece, points).unwrap()
    }

    fn state(&self, piece: PieceId) -> (Option<&str>, u32, i64, i64) {
        let (building, stone) = (self.build.building(), self.build.authority().cost().unwrap().balance("Ann", "stone"));
        (building.piece(piece).map(|piece| piece.prefab.as_str()), building.damage(piece), self.wood("Ann"), stone)
    }
}

#[test]
fn undo_gives_back_exactly_what_each_step_cost_and_the_damage_too() {
    let (mut ann, block) = mason();
    let chest = ann.put("Chest", [0.0, 1.25, 0.0]);
    ann.hit(block, 33);
    let mut states = vec![format!("{:?}", ann.state(block))];
    // A third of 40 is rounded up. Half of two thirds of it is rounded down.
    for (actions, wanted) in [
        (&[Action::Repair][..], (Some("Block"), 0, 44, 10)),
        (&[Action::Undo, Action::Upgrade], (Some("Stone"), 0, 71, 0)),
        (&[Action::Undo, Action::Remove], (None, 0, 71, 10)),
    ] {
        assert!(actions.iter().all(|&action| ann.try_to(action)), "{actions:?}: {}", ann.readout());
        assert_eq!(ann.state(block), wanted);
        assert!(ann.try_to(Action::Undo));
        states.push(format!("{:?}", ann.state(block)));
        assert!(ann.try_to(Action::Redo));
        assert_eq!(ann.state(block), wanted);
    }
    assert!(states.iter().all(|state| *state == r#"(Some("Block"), 33, 58, 10)"#), "{states:?}");
    assert!(ann.build.building().piece(chest).is_some());
}

#[test]
fn an_upgrade_keeps_its_load_and_a_destroyed_piece_drops_it_and_refunds_nothing() {
    let (mut ann, block) = mason();
    ann.put("Chest", [0.0, 1.25, 0.0]);
    assert!(ann.try_to(Action::Upgrade) && ann.places()[1][1] == 1.25);
    assert!(ann.hit(block, 399).collapsed.is_empty());
    assert_eq!(
        parse_save::<SavedBuild<u32>>("", ron::to_string(&ann.saved()).unwrap().as_bytes()).unwrap(),
        ann.saved()
    );
    let last = ann.hit(block, u32::MAX);
    assert_eq!((last.collapsed[0].id, last.payments.len(), ann.places()), (block, 0, vec![[0.0, 0.25, 0.0]]));
}

#[test]
fn a_player_cannot_damage_heal_or_upgrade_at_will() {
    let (mut ann, block) = mason();
    let pose = PiecePose::at([0.0, 0.5, 0.0]);
    let upgrade = |prefab: &str| Edit::Upgrade(block, prefab.to_owned(), pose);
    for (name, edit, wanted) in [
        ("Ann", Edit::Damage(block, -5), Objection::ServersData),
        ("Bob", Edit::Damage(block, 500), Objection::ServersData),
        ("Ann", Edit::Repair(block), Objection::Undamaged),
        ("Ann", upgrade("Chest"), Objection::NoUpgrade),
        ("Bob", upgrade("Stone"), Objection::Rule("It belongs to Ann".to_owned())),
    ] {
        assert_eq!(ann.receive(name, vec![edit]).unwrap_err(), wanted);
    }
    ann.hit(block, 50);
    ann.receive("Bob", vec![Edit::Repair(block)]).unwrap();
    assert_eq!([ann.wood("Ann"), ann.wood("Bob")], [60, 80]);
}

#[test]
fn an_undo_is_no_free_repair() {
    let (mut ann, _) = mason();
    let undo = |ann: &mut Peer, ticket: Ticket, edit: Edit<u32>| {
        let bob = Player::new("Bob", glam::DVec3::ZERO);
        ann.build.submit(&mut ann.scene, &bob, Request::new(Origin::Undo(ticket), vec![edit])).unwrap().ticket
    };
    let piece = owned("Block", [5.0, 0.5, 0.0], "Bob");
    let built = ann.receive("Bob", vec![Edit::Place(piece.clone())]).unwrap();
    ann.hit(piece.id, 50);
    let removal = undo(&mut ann, built.ticket, Edit::Remove(piece.id));
    assert_eq!(ann.wood("Bob"), 70, "only what is left of it is refunded");
    undo(&mut ann, removal, Edit::Place(piece.clone()));
    assert_eq!((ann.wood("Bob"), ann.build.building().damage(piece.id)), (60, 50));
}
