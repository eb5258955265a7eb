//! One message that is repeated, lost or overtaken.

use super::yard::{Peer, cost, owned};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use glam::DVec3;

fn peer(name: &str) -> Peer {
    Peer::new(name, |rules| rules.with_cost(cost(&["Ann"], 10)))
}

fn ask(client: &mut Peer, edit: Edit<u32>) -> Request<u32> {
    client.aim([9.0, 0.0, 9.0]);
    assert!(client.build.ask(&client.scene.graph, vec![edit]));
    client.build.take_requests().pop().unwrap()
}

fn submit(server: &mut Peer, request: Request<u32>) -> Result<Accepted<u32>, Refused> {
    server.build.submit(&mut server.scene, &Player::new("Ann", DVec3::ZERO), request)
}

fn deliver(server: &mut Peer, client: &mut Peer, request: Request<u32>) {
    match submit(server, request) {
        Ok(accepted) => client.build.accept(&mut client.scene, &accepted).unwrap(),
        Err(refused) => client.build.refused(&refused),
    }
}

fn exchange(server: &mut Peer, client: &mut Peer) {
    for _ in 0..4 {
        client.build.take_requests().into_iter().for_each(|request| deliver(server, client, request));
    }
}

/// A block is placed and then moved to 2 and to 4 m.
fn three_answers(server: &mut Peer) -> [Accepted<u32>; 3] {
    let block = owned("Block", [0.0, 0.5, 0.0], "Ann");
    let [near, far] = [2.0, 4.0].map(|x| Edit::Move(block.id, PiecePose::at([x, 0.5, 0.0])));
    [Edit::Place(block), near, far].map(|edit| server.receive("Ann", vec![edit]).unwrap())
}

#[test]
fn a_request_that_arrives_twice_is_applied_once() {
    let (mut server, mut client) = (peer("Server"), peer("Ann"));
    let block = owned("Block", [0.0, 0.5, 0.0], "Ann");
    for edit in [Edit::Place(block.clone()), Edit::Move(block.id, PiecePose::at([2.0, 0.5, 0.0]))] {
        let request = ask(&mut client, edit);
        deliver(&mut server, &mut client, request.clone());
        deliver(&mut server, &mut client, request);
    }
    exchange(&mut server, client.act(Action::Undo));
    assert_eq!((server.places(), client.places()), (vec![[0.0, 0.5, 0.0]], vec![[0.0, 0.5, 0.0]]));
    assert_eq!((server.wood("Ann"), client.wood("Ann")), (6, 6));
}

#[test]
fn answers_that_are_repeated_or_swapped_are_applied_once_and_in_order() {
    let (mut server, mut replica) = (peer("Server"), peer("Bob"));
    let [place, near, far] = three_answers(&mut server);
    let outcomes =
        [&place, &place, &far, &near, &far].map(|accepted| replica.build.accept(&mut replica.scene, accepted));
    assert_eq!(outcomes, [Ok(()), Ok(()), Err(Objection::Behind), Ok(()), Ok(())]);
    assert_eq!((replica.places(), replica.wood("Ann")), (vec![[4.0, 0.5, 0.0]], 6));
}

#[test]
fn a_replica_catches_up_after_a_loss_and_after_the_server_has_loaded() {
    let (mut server, mut replica) = (peer("Server"), peer("Bob"));
    let catch_up = |server: &Peer, replica: &mut Peer| {
        let missed = |replica: &Peer| {
            server.build.authority().missed_since(&server.scene.graph, replica.build.authority().revision())
        };
        let text = serde_json::to_string(&missed(replica).unwrap()).unwrap();
        replica.build.catch_up(&mut replica.scene, serde_json::from_str(&text).unwrap()).unwrap();
        assert!(missed(replica).is_none());
    };
    let [place, ..] = three_answers(&mut server);
    replica.build.accept(&mut replica.scene, &place).unwrap();
    catch_up(&server, &mut replica);
    assert_eq!((replica.places(), replica.wood("Ann")), (vec![[4.0, 0.5, 0.0]], 6));

    server.build.load(&mut server.scene, vec![owned("Chest", [9.0, 0.25, 0.0], "Ann")].into()).unwrap();
    server.build.authority_mut().give(&mut server.scene, "Ann", "wood", 5);
    catch_up(&server, &mut replica);
    assert_eq!((replica.places(), replica.wood("Ann")), (vec![[9.0, 0.25, 0.0]], 11));
}

#[test]
fn undo_works_after_a_request_was_lost() {
    let (mut server, mut client) = (peer("Server"), peer("Ann"));
    let first = ask(&mut client, Edit::Place(owned("Chest", [0.0, 0.25, 0.0], "Ann")));
    deliver(&mut server, &mut client, first);
    let _lost = ask(&mut client, Edit::Place(owned("Chest", [2.0, 0.25, 0.0], "Ann")));
    exchange(&mut server, client.act(Action::Undo));
    assert_eq!((server.places(), client.places()), (vec![[0.0, 0.25, 0.0]], vec![[0.0, 0.25, 0.0]]));
    exchange(&mut server, client.act(Action::Undo));
    assert_eq!((server.places().len(), client.wood("Ann")), (0, 10));
}

#[test]
fn a_request_that_overtakes_what_it_is_built_on_waits_its_turn() {
    let (mut server, mut client) = (peer("Server"), peer("Ann"));
    let [_late, upper] = [0.5, 1.5].map(|y| ask(&mut client, Edit::Place(owned("Block", [0.0, y, 0.0], "Ann"))));
    deliver(&mut server, &mut client, upper);
    exchange(&mut server, &mut client);
    assert_eq!(server.places(), [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0]]);
}
