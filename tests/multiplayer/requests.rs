//! What one authority accepts and refuses, and what undo may do.

use super::yard::{Peer, cost, owned};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use glam::DVec3;

fn place(prefab: &str, at: [f32; 3]) -> Edit<u32> {
    Edit::Place(owned(prefab, at, "Bob"))
}

#[test]
fn a_server_refuses_what_no_ghost_could_have_asked_for() {
    let mut server = Peer::new("Ann", |rules| rules.with_rule(Reach(8.0)));
    let chest = server.put("Chest", [1.0, 0.25, 0.0]);
    let rule = |words: &str| Objection::Rule(words.to_owned());
    let twice = owned("Chest", [3.0, 0.25, 0.0], "Bob");
    for (edits, objection) in [
        (vec![place("Chest", [1.1, 0.25, 0.0])], rule("Chest is in the way")),
        (vec![place("Chest", [3.0, 5.0, 0.0])], Objection::Unsupported),
        (vec![place("Chest", [1.4, 0.75, 0.0])], Objection::Unsteady),
        (vec![place("Chest", [400.0, 0.25, 0.0])], rule("Too far away")),
        (vec![Edit::Place(owned("Chest", [3.0, 0.25, 0.0], "Ann"))], Objection::WrongOwner),
        (vec![place("Moat", [3.0, 0.25, 0.0])], Objection::UnknownPrefab),
        (vec![place("Chest", [f32::NAN; 3])], Objection::BadPose),
        (vec![Edit::Remove(chest)], rule("It belongs to Ann")),
        (vec![Edit::SetData(chest, 9)], Objection::ServersData),
        (vec![Edit::Remove(PieceId(5))], Objection::UnknownPiece),
        (vec![Edit::Place(twice.clone()), Edit::Remove(twice.id)], Objection::Repeated),
        (vec![place("Chest", [3.0, 0.25, 0.0]); Request::<u32>::MOST_EDITS + 1], Objection::TooLarge),
        // The first edit is good, and goes with the second.
        (vec![place("Chest", [3.0, 0.25, 0.0]), place("Chest", [3.0, 2.0, 0.0])], Objection::Unsupported),
    ] {
        assert_eq!(server.receive("Bob", edits).unwrap_err(), objection);
        assert_eq!(server.places(), [[1.0, 0.25, 0.0]]);
    }
    assert!(server.receive("Bob", vec![place("Chest", [3.0, -0.1, 0.0])]).is_err());
    server.receive("Bob", vec![place("Chest", [3.0, 0.25, 0.0]), place("Chest", [3.0, 0.75, 0.0])]).unwrap();
}

fn sample<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(crate::support::repository().join("tests/samples").join(name)).unwrap())
        .unwrap()
}

#[test]
fn the_messages_of_each_version_are_read_and_a_newer_one_is_refused() {
    let peer = || Peer::new("Ann", |rules| rules.with_cost(cost(&["Bob"], 3)).with_player_data());
    let bob = Player::new("Bob", DVec3::ZERO);
    for name in ["messages-v1.json", "messages-v2.json"] {
        let (request, accepted, refused): (Request<u32>, Accepted<u32>, Refused) = sample(name);
        let (mut server, mut replica) = (peer(), peer());
        let answer = server.build.submit(&mut server.scene, &bob, request.clone()).unwrap();
        assert_eq!(
            (answer.ticket, answer.edits, answer.payments),
            (Ticket(41), request.edits.clone(), accepted.payments.clone())
        );
        replica.build.accept(&mut replica.scene, &accepted).unwrap();
        assert_eq!((replica.places(), replica.wood("Bob")), (vec![[1.0, 0.25, 0.0]], 1));
        assert_eq!((refused.ticket, refused.edit, refused.objection), (Ticket(41), Some(0), Objection::DuplicatePiece));

        let mut newer = serde_json::to_value(&request).unwrap();
        newer["version"] = 3.into();
        let answer = server.build.submit(&mut server.scene, &bob, serde_json::from_value(newer).unwrap());
        assert_eq!(answer.unwrap_err().objection, Objection::Version);
    }
}

#[test]
fn a_piece_that_the_catalogue_lacks_takes_up_its_room() {
    let mut server = Peer::new("Ann", |rules| rules);
    let saved = read_save(crate::support::repository().join("tests/samples/build-v3.ron")).unwrap();
    assert_eq!(server.build.load(&mut server.scene, saved).unwrap(), ["Altar"]);
    assert!(server.receive("Bob", vec![place("Chest", [1.5, 0.25, 0.0])]).is_err());
    server.receive("Bob", vec![place("Chest", [1.5, 1.25, 0.0]), place("Chest", [2.5, 0.25, 0.0])]).unwrap();

    let mut later = Peer::in_scene(Default::default(), Catalogue::default(), "Ann", |rules| rules);
    later.build.load(&mut later.scene, server.saved()).unwrap();
    assert_eq!(later.saved(), server.saved());
}

#[test]
fn a_heap_of_pieces_at_one_spot_is_refused_before_each_pair_is_judged() {
    let mut server = Peer::new("Ann", |rules| rules);
    let heap = (0..Request::<u32>::MOST_EDITS).map(|_| place("Block", [0.0, 0.5, 0.0])).collect();
    assert_eq!(server.receive("Bob", heap).unwrap_err(), Objection::Crowded);

    let solid =
        (0..16 * 16 * 16).map(|cell| place("Block", [cell % 16, cell / 256, cell / 16 % 16].map(|at| at as f32 + 0.5)));
    server.receive("Bob", solid.collect()).unwrap();
}

#[test]
fn a_piece_that_awaits_its_answer_takes_up_its_room_and_its_price() {
    let mut client = Peer::new("Ann", |rules| rules.with_cost(cost(&["Ann"], 9)));
    let mut requests = Vec::new();
    for at in [DVec3::ZERO, DVec3::Y, DVec3::X * 5.0] {
        client.hold("Block").aim(at.into()).act(Action::Confirm);
        requests.extend(client.build.take_requests());
    }
    assert!(client.readout().contains("3 more wood needed"), "{}", client.readout());
    let height = |request: &Request<u32>| {
        if let [Edit::Place(piece)] = &request.edits[..] { piece.pose.position[1] } else { panic!() }
    };
    assert_eq!((requests.iter().map(height).collect::<Vec<_>>(), client.places()), (vec![0.5, 1.5], vec![]));

    requests.iter().for_each(|request| client.build.refused(&Refused::new(request.ticket, "Not today")));
    client.aim([0.0, 1.0, 0.0]);
    assert_eq!(client.build.placement().unwrap().pivot.y, 0.5);
}

#[test]
fn a_row_and_the_games_own_edits_are_one_undo_step() {
    let mut peer = Peer::new("Ann", |rules| rules);
    let flag = peer.put("Chest", [0.0, 0.25, 5.0]);
    peer.hold("Block").aim([0.0; 3]).act(Action::Confirm).serve();
    peer.aim([5.0, 0.0, 0.0]).act(Action::FillRow);
    let mut row = peer.build.take_requests().pop().unwrap();
    assert_eq!((row.origin, row.edits.len()), (Origin::Row, 4));
    row.edits.push(Edit::SetData(flag, 7));
    peer.build.submit(&mut peer.scene, &peer.build.player().clone(), row).unwrap();
    assert_eq!((peer.places().len(), peer.build.building().piece(flag).unwrap().data), (6, 7));
    peer.act(Action::Undo).serve();
    assert_eq!((peer.places().len(), peer.build.building().piece(flag).unwrap().data), (2, 0));
}

#[test]
fn undo_neither_farms_nor_loses_a_refund() {
    let mut peer = Peer::new("Ann", |rules| rules.with_cost(cost(&["Ann"], 10).with_refund(0.5)));
    let block = peer.put("Block", [0.0, 0.5, 0.0]);
    peer.build.remove(&mut peer.scene.graph, &[block]);
    peer.serve();
    let mut purses = vec![peer.wood("Ann")];
    for action in [Action::Undo, Action::Undo, Action::Redo, Action::Redo, Action::Undo] {
        peer.act(action).serve().pop().unwrap().unwrap();
        purses.push(peer.wood("Ann"));
    }
    assert_eq!(purses, [8, 6, 10, 6, 8, 6]);

    // A removal that only says that it is an undo gets a removal's refund.
    let claim = Request::new(Origin::Undo(Ticket(1)), vec![Edit::Remove(block)]);
    peer.build.submit(&mut peer.scene, &Player::new("Ann", DVec3::ZERO), claim).unwrap();
    assert_eq!(peer.wood("Ann"), 8);
}

#[test]
fn the_rules_judge_an_undo_and_one_that_is_refused_twice_is_passed_over() {
    let mut peer = Peer::new("Ann", |rules| rules);
    let chest = peer.put("Chest", [0.0, 0.25, 0.0]);
    peer.put("Chest", [5.0, 0.25, 0.0]);
    peer.build.remove(&mut peer.scene.graph, &[chest]);
    peer.serve();
    peer.receive("Bob", vec![place("Block", [0.0, 0.5, 0.0])]).unwrap();
    let answers = [(); 3].map(|()| peer.act(Action::Undo).serve().pop().unwrap().is_ok());
    assert_eq!((answers, peer.places()), ([false, false, true], vec![[0.0, 0.5, 0.0]]));
}

#[test]
fn undo_passes_over_a_piece_that_another_player_has_removed() {
    let mut peer = Peer::new("Ann", |rules| rules.without_rule::<Ownership>());
    let [_, second] = [0.0, 2.0].map(|x| peer.put("Chest", [x, 0.25, 0.0]));
    peer.receive("Bob", vec![Edit::Remove(second)]).unwrap();
    peer.act(Action::Undo).serve().pop().unwrap().unwrap();
    assert_eq!(peer.places().len(), 0);
}

#[test]
fn a_rule_sees_the_piece_its_data_and_the_building() {
    let one_of_each = |proposal: &Proposal| {
        let (piece, building) = (proposal.piece::<u32>().unwrap(), proposal.building::<u32>().unwrap());
        let is_taken = building.pieces().any(|other| other.id != piece.id && other.data == piece.data);
        if is_taken { Err(format!("Number {} is taken", piece.data)) } else { Ok(()) }
    };
    let mut peer = Peer::new("Ann", |rules| rules.with_rule(one_of_each));
    peer.build.hold_with(&mut peer.scene.graph, "Chest", 7).unwrap();
    [0.0, 2.0].into_iter().for_each(|x| _ = peer.aim([x, 0.0, 0.0]).act(Action::Confirm).serve());
    assert!(peer.readout().contains("Number 7 is taken"), "{}", peer.readout());
    assert_eq!(peer.saved().pieces.iter().map(|piece| piece.data).collect::<Vec<_>>(), [7]);
}

#[test]
fn a_copy_of_a_piece_in_hand_is_put_to_the_rules_as_a_new_one() {
    let (mut scene, building) = crate::building::world();
    let only_moves =
        |proposal: &Proposal| if proposal.intent == Intent::Place { Err("Sold out".to_owned()) } else { Ok(()) };
    let (mut build, piece) = (BuildMode::new(building).with_rule(only_moves), owned("Crate", [0.0, 0.5, 0.0], "Bob"));
    build.building_mut().apply(&mut scene, Edit::Place(piece.clone())).unwrap();
    build.set_player(Some("Bob"), Default::default());
    build.set_crosshair(true);
    build.preferences_mut().settings.use_ground = true;
    let mut peer = Peer { scene, build };
    assert!(peer.build.pick_up(&mut peer.scene.graph, &[piece.id]));
    peer.aim([4.0, 0.0, 0.0]).act(Action::Stamp);
    assert!(peer.readout().contains("Sold out") && peer.build.take_requests().is_empty());
    assert!(matches!(peer.act(Action::Confirm).build.take_requests()[0].edits[..], [Edit::Move(..)]));
}
