//! A server and three clients on a slow line that repeats, drops and swaps. The third also forges requests. `NETWORK_SEED` gives another run.

use super::yard::{HEIGHT, Peer, SPAN, cost, owned};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use glam::{DVec3, Vec3, dvec3};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, HashMap, HashSet};

const NAMES: [&str; 3] = ["Ann", "Bob", "Cheat"];
const WOOD: i64 = 90;
const REQUESTS: usize = 10_000;
/// Players stand this far from the middle at most.
const FIELD: f64 = 3.0;

fn peer(name: &str) -> Peer {
    Peer::new(name, |rules| {
        let own_chests =
            |proposal: &Proposal| if proposal.prefab == "Chest" { Ownership.check(proposal) } else { Ok(()) };
        let rules = rules.with_strength().with_cost(cost(&NAMES, WOOD)).without_rule::<Ownership>();
        rules.with_rule(Reach(14.0)).with_rule(own_chests)
    })
}

/// Messages as text, each with the tick that it arrives in.
#[derive(Default)]
struct Line(Vec<(usize, String)>);

impl Line {
    /// One in ten is lost, and one in ten comes twice. Each has a delay of its own.
    fn send(&mut self, message: &impl Serialize, now: usize, random: &mut StdRng) {
        for _ in 0..[0, 2, 1, 1, 1, 1, 1, 1, 1, 1][random.gen_range(0..10)] {
            self.0.push((now + random.gen_range(0..6), serde_json::to_string(message).unwrap()));
        }
    }

    fn receive<T: DeserializeOwned>(&mut self, now: usize) -> Option<T> {
        let place = self.0.iter().position(|(due, _)| *due <= now)?;
        Some(serde_json::from_str(&self.0.remove(place).1).unwrap())
    }
}

#[derive(Serialize, Deserialize)]
enum ToServer {
    /// A real server would know where the player is by itself. `world` is what the ghost saw, if nothing else was awaited.
    Ask {
        request: Request<u32>,
        position: DVec3,
        world: Option<Revision>,
    },
    Has(Revision),
}

#[derive(Serialize, Deserialize)]
enum ToClient {
    Accepted(Accepted<u32>),
    Refused(Refused),
    Missed(CatchUp<u32>),
}

struct Client {
    peer: Peer,
    up: Line,
    down: Line,
    /// Where the player stood for each request.
    asked: HashMap<Ticket, DVec3>,
    awaited: HashSet<Ticket>,
}

type Tally = BTreeMap<&'static str, usize>;

fn count(tally: &mut Tally, what: &'static str, holds: bool) {
    *tally.entry(what).or_default() += usize::from(holds);
}

impl Client {
    fn new(name: &str) -> Self {
        let (up, down, asked, awaited) = Default::default();
        let mut peer = peer(name);
        peer.build.authority_mut().take_accepted();
        Self { peer, up, down, asked, awaited }
    }

    fn listen(&mut self, now: usize, tally: &mut Tally) {
        let Peer { build, scene } = &mut self.peer;
        while let Some(message) = self.down.receive(now) {
            match message {
                ToClient::Accepted(accepted) => match build.accept(scene, &accepted) {
                    Err(Objection::Behind) => count(tally, "gaps", true),
                    outcome => outcome.unwrap(),
                },
                ToClient::Refused(refused) => {
                    if !matches!(refused.objection, Objection::Early | Objection::Answered(_)) {
                        self.awaited.remove(&refused.ticket);
                    }
                    build.refused(&refused);
                }
                ToClient::Missed(missed) => build.catch_up(scene, missed).unwrap(),
            }
        }
        build.authority_mut().take_accepted().iter().for_each(|accepted| _ = self.awaited.remove(&accepted.ticket));
    }

    fn speak(&mut self, now: usize, random: &mut StdRng) {
        let (revision, position) = (self.peer.build.authority().revision(), self.peer.build.player().position);
        for request in self.peer.build.take_requests() {
            let is_new = !self.asked.contains_key(&request.ticket);
            let position = *self.asked.entry(request.ticket).or_insert(position);
            let world = (is_new && self.awaited.is_empty()).then_some(revision);
            self.awaited.insert(request.ticket);
            self.up.send(&ToServer::Ask { request, position, world }, now, random);
        }
        if now.is_multiple_of(4) {
            self.up.send(&ToServer::Has(revision), now, random);
        }
    }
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

/// What the server sends back for a message.
fn answer(server: &mut Peer, name: &str, message: ToServer, tally: &mut Tally) -> Option<ToClient> {
    let (request, position, world) = match message {
        ToServer::Ask { request, position, world } => (request, position, world),
        ToServer::Has(revision) => {
            return server.build.authority().missed_since(&server.scene.graph, revision).map(ToClient::Missed);
        }
    };
    let is_undo = matches!(request.origin, Origin::Undo(_) | Origin::Redo(_));
    let is_unchanged = world == Some(server.build.authority().revision()) && !is_undo;
    match server.build.submit(&mut server.scene, &Player::new(name, position), request.clone()) {
        Ok(accepted) => {
            count(tally, "unchanged", is_unchanged);
            count(tally, "undone", is_undo);
            count(tally, "collapses", !accepted.collapsed.is_empty());
            Some(ToClient::Accepted(accepted))
        }
        Err(refused) => {
            assert!(!is_unchanged, "an honest request was refused: {request:?} {refused:?}");
            let what = match refused.objection {
                Objection::Answered(_) => "repeats",
                Objection::Early => "out of turn",
                _ => "conflicts",
            };
            count(tally, what, true);
            Some(ToClient::Refused(refused))
        }
    }
}

#[test]
fn four_worlds_agree_after_ten_thousand_requests() {
    let mut random = StdRng::seed_from_u64(std::env::var("NETWORK_SEED").map_or(18, |text| text.parse().unwrap()));
    let (mut server, mut clients) = (peer("Server"), NAMES.map(Client::new));
    let (mut tally, mut applied) = (Tally::new(), HashSet::new());
    let mut quiet_since = 0;
    for now in 0.. {
        let is_playing = clients.iter().map(|client| client.asked.len()).sum::<usize>() < REQUESTS;
        let mut news = Vec::new();
        for (name, client) in NAMES.into_iter().zip(&mut clients) {
            client.listen(now, &mut tally);
            // Nobody goes on building while nothing appears.
            if is_playing && client.awaited.len() < 3 && random.gen_bool(0.3) {
                play(&mut client.peer, &mut random);
            } else {
                client.peer.act(Action::Cancel).aim([20.0, 0.0, 0.0]);
            }
            client.speak(now, &mut random);
            while let Some(message) = client.up.receive(now) {
                match answer(&mut server, name, message, &mut tally) {
                    Some(ToClient::Accepted(accepted)) => news.push(accepted),
                    Some(reply) => client.down.send(&reply, now, &mut random),
                    None => {}
                }
            }
        }
        if !news.is_empty() {
            assert_sound(&server);
            quiet_since = now;
        }
        for accepted in news {
            assert!(applied.insert(accepted.ticket), "{accepted:?} was applied twice");
            let message = ToClient::Accepted(accepted);
            clients.iter_mut().for_each(|client| client.down.send(&message, now, &mut random));
        }
        if let Some((edits, objection)) = random.gen_ratio(1, 32).then(|| forge(&server, &mut random)).flatten() {
            let origin = *[Origin::Click, Origin::Undo(Ticket(7)), Origin::Collapse].choose(&mut random).unwrap();
            let answer =
                server.build.submit(&mut server.scene, &Player::new("Cheat", DVec3::ZERO), Request::new(origin, edits));
            assert_eq!(answer.unwrap_err().objection, objection);
            count(&mut tally, "forged", true);
        }
        if now > quiet_since + 300 {
            assert!(!is_playing, "nothing is built any more: {tally:?}");
            break;
        }
    }
    println!("{} accepted: {tally:?}", applied.len());
    assert!(tally.len() == 8 && tally.values().all(|count| *count >= 20), "{tally:?}");
    for Client { peer, awaited, .. } in &clients {
        assert!(awaited.is_empty());
        assert_eq!((peer.saved(), peer.build.authority().cost()), (server.saved(), server.build.authority().cost()));
        assert_eq!(peer.scene.graph.node_count(), server.scene.graph.node_count());
    }
}
