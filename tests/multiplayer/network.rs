//! A server and three clients on a slow line. The third also forges requests. `NETWORK_SEED` gives another run.

use super::yard::{HEIGHT, Peer, SPAN, cost, owned};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use glam::{DVec3, Vec3, dvec3};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, VecDeque};

const NAMES: [&str; 3] = ["Ann", "Bob", "Cheat"];
const WOOD: i64 = 90;
const REQUESTS: usize = 10_000;
/// Players stand this far from the middle at most.
const FIELD: f64 = 3.0;

fn peer(name: &str) -> Peer {
    Peer::new(name, |rules| {
        let own_chests =
            |proposal: &Proposal| if proposal.prefab == "Chest" { Ownership.check(proposal) } else { Ok(()) };
        let rules = rules.with_strength().with_cost(cost(&NAMES, WOOD)).with_loaded(Loaded::Carry);
        rules.with_rule(Reach(14.0)).with_rule(NoOverlap).with_rule(own_chests)
    })
}

/// Messages as text, each with the tick that it arrives in. None overtakes another.
#[derive(Default)]
struct Line(VecDeque<(usize, String)>);

impl Line {
    fn send(&mut self, message: &impl Serialize, due: usize) {
        self.0.push_back((due, serde_json::to_string(message).unwrap()));
    }

    fn receive<T: DeserializeOwned>(&mut self, now: usize) -> Option<T> {
        self.0.pop_front_if(|(due, _)| *due <= now).map(|(_, text)| serde_json::from_str(&text).unwrap())
    }
}

struct Client {
    peer: Peer,
    up: Line,
    down: Line,
    /// How many accepted requests it has applied, and how many of its own have no answer.
    seen: usize,
    awaited: usize,
}

fn play(peer: &mut Peer, random: &mut StdRng) {
    let pieces = peer.saved().pieces;
    let mut spot = |height: f64| dvec3(random.gen_range(-FIELD..FIELD), height, random.gen_range(-FIELD..FIELD));
    let (ground, eye, aside) = (spot(0.0), spot(7.0) * dvec3(2.0, 1.0, 2.0), spot(0.0) * 0.1);
    let target = pieces
        .choose(random)
        .filter(|_| random.gen_bool(0.7))
        .map_or(ground, |piece| Vec3::from(piece.pose.position).as_dvec3() + aside);
    peer.act(Action::Cancel).look(eye, target);
    match random.gen_range(0..20) {
        0..6 => _ = peer.hold("Block").act(Action::Confirm),
        6..9 => _ = peer.hold("Chest").act(Action::Confirm),
        9 => {
            peer.hold("Block").act(Action::Confirm).look(eye, ground);
            peer.act(Action::FillRow);
        }
        10..12 => {
            peer.act(Action::Confirm).look(eye, ground);
            peer.act(Action::Spin).act(Action::Confirm);
        }
        12..15 => _ = peer.act(Action::Remove),
        15..18 => _ = peer.act(Action::Undo),
        _ => _ = peer.act(Action::Redo),
    }
}

/// A request that no ghost would make in the server's present world, and why.
fn forge(server: &Peer, random: &mut StdRng) -> Option<(Vec<Edit<u32>>, Objection)> {
    let (pieces, rule) = (server.saved().pieces, |words: &str| Objection::Rule(words.to_owned()));
    let place = |at: [f32; 3], owner: &str| Edit::Place(owned("Chest", at, owner));
    let far_corner = [-9.0, 0.25, 9.0];
    Some(match random.gen_range(0..8) {
        0 => (vec![place([0.0, 9.0, 0.0], "Cheat")], Objection::Unsupported),
        1 => (vec![place([400.0, 0.25, 0.0], "Cheat")], rule("Too far away")),
        2 => (vec![place(far_corner, "Ann")], Objection::WrongOwner),
        3 => {
            let block = pieces
                .iter()
                .find(|piece| piece.prefab == "Block" && Vec3::from(piece.pose.position).length() < 8.0)?;
            (vec![place(block.pose.position, "Cheat")], rule("Block is in the way"))
        }
        4 => {
            let chest = pieces.iter().find(|piece| {
                piece.prefab == "Chest"
                    && piece.owner.as_deref() == Some("Ann")
                    && Vec3::from(piece.pose.position).length() < 8.0
            })?;
            (vec![Edit::Remove(chest.id)], rule("It belongs to Ann"))
        }
        5 => (vec![Edit::Remove(PieceId(random.r#gen()))], Objection::UnknownPiece),
        6 => (
            (0..6).map(|storey| Edit::Place(owned("Block", [-9.0, 0.5 + storey as f32, 9.0], "Cheat"))).collect(),
            Objection::TooWeak,
        ),
        _ => (vec![Edit::Place(pieces.choose(random)?.clone())], Objection::DuplicatePiece),
    })
}

/// Every piece is a cube on the world's axes, so plain arithmetic can judge the building.
fn assert_sound(server: &Peer) {
    let pieces = server.saved().pieces;
    let cubes: Vec<(DVec3, f64)> = pieces
        .iter()
        .map(|piece| (Vec3::from(piece.pose.position).as_dvec3(), if piece.prefab == "Block" { 0.5 } else { 0.25 }))
        .collect();
    let gaps = |a: &(DVec3, f64), b: &(DVec3, f64)| (a.0 - b.0).abs() - (a.1 + b.1);
    let mut used: Vec<f64> =
        cubes.iter().map(|(centre, half)| if (centre.y - half).abs() < 2e-3 { 0.0 } else { f64::INFINITY }).collect();
    let pairs = (0..cubes.len()).flat_map(|own| (0..cubes.len()).map(move |other| (own, other)));
    let near = pairs.filter(|&(own, other)| own != other && (cubes[own].0.x - cubes[other].0.x).abs() < 1.1);
    let touching: Vec<(usize, usize)> =
        near.filter(|&(own, other)| gaps(&cubes[own], &cubes[other]).max_element() < 2e-3).collect();
    for &(own, other) in touching.iter().cycle().take(12 * touching.len()) {
        let (cube, holder) = (&cubes[own], &cubes[other]);
        assert!(gaps(cube, holder).max_element() > -2e-3, "{cube:?} is inside {holder:?}");
        let step = cube.0 - holder.0;
        let cost = step.y.max(0.0) / HEIGHT + step.with_y(0.0).length() / SPAN;
        let through = match (cube.1, holder.1) {
            (0.5, 0.5) => used[other] + cost,
            (0.5, _) if holder.0.y < 0.252 => cost,
            (0.25, _) if used[other] <= 1.001 => 0.0,
            _ => f64::INFINITY,
        };
        used[own] = used[own].min(through);
    }
    assert!(
        used.iter().all(|used| *used <= 1.001),
        "{:?}",
        cubes.iter().zip(&used).filter(|(_, used)| **used > 1.001).collect::<Vec<_>>()
    );
    for name in NAMES {
        let built: i64 = pieces
            .iter()
            .filter(|piece| piece.owner.as_deref() == Some(name))
            .map(|piece| if piece.prefab == "Block" { 4 } else { 2 })
            .sum();
        assert!(
            server.wood(name) >= 0 && server.wood(name) + built == WOOD,
            "{name} has {} and has built {built}",
            server.wood(name)
        );
    }
}

#[test]
fn four_worlds_agree_after_ten_thousand_requests() {
    let mut random = StdRng::seed_from_u64(std::env::var("NETWORK_SEED").map_or(18, |text| text.parse().unwrap()));
    let mut server = peer("Server");
    let mut clients =
        NAMES.map(|name| Client { peer: peer(name), up: Line::default(), down: Line::default(), seen: 0, awaited: 0 });
    let (mut judged, mut accepted_count, mut tally) = (0, 0, BTreeMap::<&str, usize>::new());
    for now in 0.. {
        let mut answers = Vec::new();
        for (own, client) in clients.iter_mut().enumerate() {
            while let Some(answer) = client.down.receive::<Result<Accepted<u32>, Refused>>(now) {
                client.awaited -= usize::from(
                    answer.as_ref().map_or(true, |accepted| accepted.player.as_deref() == Some(NAMES[own])),
                );
                client.seen += usize::from(answer.is_ok());
                match answer {
                    Ok(accepted) => client.peer.build.accept(&mut client.peer.scene, &accepted).unwrap(),
                    Err(refused) => client.peer.build.refused(&refused),
                }
            }
            if judged < REQUESTS && random.gen_bool(0.3) {
                play(&mut client.peer, &mut random);
            }
            for request in client.peer.build.take_requests() {
                // A real server would know where the player is by itself.
                let world = (client.awaited == 0).then_some(client.seen);
                client.up.send(&(request, client.peer.build.player().position, world), now + random.gen_range(0..4));
                client.awaited += 1;
            }
            while let Some((request, position, world)) = client.up.receive::<(Request<u32>, DVec3, Option<usize>)>(now)
            {
                let is_undo = matches!(request.origin, Origin::Undo(_) | Origin::Redo(_));
                let answer =
                    server.build.submit(&mut server.scene, &Player::new(NAMES[own], position), request.clone());
                let is_unchanged = world == Some(accepted_count) && !is_undo;
                assert!(answer.is_ok() || !is_unchanged, "an honest request was refused: {request:?} {answer:?}");
                let collapses = answer.as_ref().is_ok_and(|accepted| !accepted.collapsed.is_empty());
                for (what, holds) in [
                    ("unchanged", is_unchanged),
                    ("undone", is_undo && answer.is_ok()),
                    ("conflicts", !is_undo && answer.is_err()),
                    ("collapses", collapses),
                ] {
                    *tally.entry(what).or_default() += usize::from(holds);
                }
                (judged, accepted_count) = (judged + 1, accepted_count + usize::from(answer.is_ok()));
                answers.push((own, answer));
            }
        }
        if !answers.is_empty() {
            assert_sound(&server);
        }
        for (asker, answer) in answers {
            let hearers = clients.iter_mut().enumerate().filter(|(own, _)| answer.is_ok() || *own == asker);
            hearers.for_each(|(_, client)| client.down.send(&answer, now + random.gen_range(0..4)));
        }
        if let Some((edits, objection)) =
            (judged < REQUESTS && random.gen_ratio(1, 16)).then(|| forge(&server, &mut random)).flatten()
        {
            let origin = *[Origin::Click, Origin::Undo(Ticket(7)), Origin::Collapse].choose(&mut random).unwrap();
            let answer =
                server.build.submit(&mut server.scene, &Player::new("Cheat", DVec3::ZERO), Request::new(origin, edits));
            assert_eq!(answer.unwrap_err().objection, objection);
            *tally.entry("forged").or_default() += 1;
            judged += 1;
        }
        if judged >= REQUESTS && clients.iter().all(|client| client.up.0.is_empty() && client.down.0.is_empty()) {
            break;
        }
    }
    println!("{judged} requests, {accepted_count} accepted: {tally:?}");
    assert!(tally.len() == 5 && tally.values().all(|count| *count >= 20), "{tally:?}");
    for Client { peer, .. } in &mut clients {
        peer.act(Action::Cancel).aim([20.0, 0.0, 0.0]);
        assert_eq!((peer.saved(), peer.build.authority().cost()), (server.saved(), server.build.authority().cost()));
        assert_eq!(peer.scene.graph.node_count(), server.scene.graph.node_count());
    }
}
