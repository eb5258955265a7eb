//! The game whose world the others build in.

use super::wire::{
    self, ANY_HOST, Clock, IN_ORDER, MOST_TO_A_GUEST, NETCODE_ID, POSITIONS, Positions, ToGuest, ToHost,
};
use super::{Hosting, JoinCode};
use crate::build::{Accepted, BuildMode, Player, Roster};
use fyrox::core::log::Log;
use fyrox::fxhash::FxHashMap;
use fyrox::scene::Scene;
use glam::DVec3;
use renet::{ClientId, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

/// A message costs one unit, and one more for each so many bytes. A guest earns units with time, and can save some up.
const BYTES_TO_A_UNIT: f64 = 2000.0;
const UNITS_A_SECOND: f64 = 60.0;
const MOST_UNITS: f64 = 300.0;
/// So many seconds are given to say hello, and to hear that one is turned away.
const TIME_TO_GREET: f64 = 10.0;
const TIME_TO_PART: f64 = 2.0;
const POSITIONS_A_SECOND: f64 = 20.0;

struct Visitor {
    /// `None` until they are let in, and after they are turned away.
    name: Option<String>,
    is_turned_away: bool,
    /// They have asked for the world, so what is accepted from now on is of use to them.
    follows: bool,
    /// The seconds until one who has no name is disconnected.
    patience: f64,
    units: f64,
    /// Where they say that they are.
    reported: Option<DVec3>,
}

/// Lets guests in, and judges their requests. Call [`update`](Self::update) in each frame, and
/// [`send`](Self::send) with what the authority's `take_accepted` gives.
pub struct Host {
    hosting: Hosting,
    server: RenetServer,
    transport: NetcodeServerTransport,
    roster: Roster,
    visitors: FxHashMap<ClientId, Visitor>,
    /// They outlast a connection, so that rejoining is no way to travel.
    positions: FxHashMap<String, DVec3>,
    clock: Clock,
    since_positions: f64,
}

impl Host {
    /// Starts to listen. `roster` is the one that was saved with the world, or else the default.
    pub fn open(mut hosting: Hosting, roster: Roster) -> io::Result<Self> {
        let explain = |error: io::Error| {
            io::Error::new(error.kind(), format!("Cannot host at {}: {error}. Try another port", hosting.address))
        };
        let socket = UdpSocket::bind(hosting.address).map_err(explain)?;
        hosting.address = socket.local_addr()?;
        if !hosting.address.ip().is_loopback() {
            hosting.code.get_or_insert_with(JoinCode::random);
        }
        let config = ServerConfig {
            current_time: Duration::ZERO,
            // One who is turned away, or who rejoins, needs a connection to spare.
            max_clients: hosting.most_guests.min(1000) + 8,
            protocol_id: NETCODE_ID,
            public_addresses: vec![ANY_HOST],
            authentication: ServerAuthentication::Secure { private_key: wire::key_of(hosting.code.as_ref()) },
        };
        let (server, transport) = (RenetServer::new(wire::channels()), NetcodeServerTransport::new(config, socket)?);
        let (visitors, positions) = Default::default();
        Ok(Self {
            hosting,
            server,
            transport,
            roster,
            visitors,
            positions,
            clock: Clock::start(),
            since_positions: 0.0,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.hosting.address
    }

    /// What guests must be told, if they need a code.
    pub fn code(&self) -> Option<&JoinCode> {
        self.hosting.code.as_ref()
    }

    /// Who has ever joined. Save it with the world.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub(crate) fn is_dedicated(&self) -> bool {
        self.hosting.is_dedicated
    }

    /// Those who are here now, in the order of their names.
    pub fn guests(&self) -> Vec<Player> {
        let mut guests: Vec<Player> = self.visitors.values().filter_map(|visitor| self.player(visitor)).collect();
        guests.sort_by(|a, b| a.name.cmp(&b.name));
        guests
    }

    /// Says where a guest is, for a game that moves its players on the server.
    pub fn set_position(&mut self, name: &str, position: DVec3) {
        self.positions.insert(name.to_owned(), position);
    }

    fn player(&self, visitor: &Visitor) -> Option<Player> {
        let name = visitor.name.as_ref()?;
        Some(Player::new(name, self.positions.get(name).copied().unwrap_or(self.hosting.entrance)))
    }

    /// Sends some accepted requests to every guest. One who has no room for them catches up later.
    pub fn send<D: Clone + Serialize>(&mut self, accepted: &[Accepted<D>]) {
        let followers: Vec<ClientId> =
            self.visitors.iter().filter(|(_, visitor)| visitor.follows).map(|(id, _)| *id).collect();
        for accepted in accepted.iter().filter(|_| !followers.is_empty()) {
            let bytes = wire::encode(&ToGuest::Accepted(accepted.clone()));
            followers.iter().for_each(|&id| _ = self.send_bytes(id, bytes.clone()));
        }
    }

    fn send_bytes(&mut self, id: ClientId, bytes: Vec<u8>) -> bool {
        let has_room = self.server.can_send_message(id, IN_ORDER, bytes.len());
        has_room.then(|| self.server.send_message(id, IN_ORDER, bytes)).is_some()
    }

    fn turn_away(&mut self, id: ClientId, reason: String) {
        self.send_bytes(id, wire::encode(&ToGuest::<()>::TurnedAway(reason)));
        if let Some(visitor) = self.visitors.get_mut(&id) {
            (visitor.name, visitor.is_turned_away, visitor.follows, visitor.patience) =
                (None, true, false, TIME_TO_PART);
        }
    }

    /// Reads what has come, and answers it.
    pub fn update<D>(&mut self, build: &mut BuildMode<D>, scene: &mut Scene)
    where
        D: Clone + Default + Serialize + DeserializeOwned + 'static,
    {
        let elapsed = self.clock.tick();
        self.server.update(elapsed);
        if let Err(error) = self.transport.update(elapsed, &mut self.server) {
            Log::warn(format!("Dragger: The host cannot read from the network: {error}"));
        }
        self.greet_newcomers();
        for id in self.visitors.keys().copied().collect::<Vec<ClientId>>() {
            self.pass_time(id, elapsed.as_secs_f64());
            while let Some(message) = self.next_message(id) {
                self.answer(id, message, build, scene);
            }
        }
        self.send_positions(build.player(), elapsed.as_secs_f64());
        self.transport.send_packets(&mut self.server);
    }

    fn greet_newcomers(&mut self) {
        while let Some(event) = self.server.get_event() {
            match event {
                ServerEvent::ClientDisconnected { client_id, .. } => _ = self.visitors.remove(&client_id),
                ServerEvent::ClientConnected { client_id } => {
                    let (name, is_turned_away, follows, reported) = Default::default();
                    let visitor =
                        Visitor { name, is_turned_away, follows, patience: TIME_TO_GREET, units: MOST_UNITS, reported };
                    self.visitors.insert(client_id, visitor);
                    self.send_bytes(client_id, wire::encode(&ToGuest::<()>::Greeting { world: self.roster.world }));
                }
            }
        }
    }

    fn pass_time(&mut self, id: ClientId, seconds: f64) {
        let Some(visitor) = self.visitors.get_mut(&id) else { return };
        visitor.units = (visitor.units + UNITS_A_SECOND * seconds).min(MOST_UNITS);
        let latest = std::iter::from_fn(|| self.server.receive_message(id, POSITIONS)).last();
        let reported = latest.and_then(|bytes| postcard::from_bytes::<DVec3>(&bytes).ok());
        visitor.reported = reported.filter(|at| at.abs().max_element() < 1e9 && at.is_finite()).or(visitor.reported);
        let Some(name) = &visitor.name else {
            visitor.patience -= seconds;
            if visitor.patience <= 0.0 {
                self.server.disconnect(id);
            }
            return;
        };
        let position = self.positions.entry(name.clone()).or_insert(self.hosting.entrance);
        *position =
            position.move_towards(visitor.reported.unwrap_or(*position), self.hosting.top_speed.max(0.0) * seconds);
    }

    /// What a guest sends too fast stays in their channel, and if that fills they are disconnected.
    fn next_message<D: DeserializeOwned>(&mut self, id: ClientId) -> Option<ToHost<D>> {
        let visitor = self.visitors.get_mut(&id).filter(|visitor| visitor.units > 0.0 && !visitor.is_turned_away)?;
        let bytes = self.server.receive_message(id, IN_ORDER)?;
        visitor.units -= 1.0 + bytes.len() as f64 / BYTES_TO_A_UNIT;
        let unreadable = "The host cannot read what this game has sent. Update both";
        postcard::from_bytes(&bytes).inspect_err(|_| self.turn_away(id, unreadable.to_owned())).ok()
    }

    fn answer<D>(&mut self, id: ClientId, message: ToHost<D>, build: &mut BuildMode<D>, scene: &mut Scene)
    where
        D: Clone + Default + Serialize + 'static,
    {
        match (message, self.visitors.get(&id).and_then(|visitor| self.player(visitor))) {
            (ToHost::Hello { version, name, key }, None) => {
                if let Err(reason) = self.let_in(id, &version, name, &key, build, scene) {
                    self.turn_away(id, reason);
                }
            }
            (ToHost::Ask(request), Some(player)) => {
                if let Err(refused) = build.submit(scene, &player, request) {
                    self.send_bytes(id, wire::encode(&ToGuest::<D>::Refused(refused)));
                }
            }
            (ToHost::Has(revision), Some(_)) => {
                // A whole world is not made again for one who has yet to take the last.
                let is_backed_up = self.server.channel_available_memory(id, IN_ORDER) < MOST_TO_A_GUEST - (1 << 20);
                let missed = (!is_backed_up).then(|| build.authority().missed_since(&scene.graph, revision)).flatten();
                let bytes = wire::encode(&ToGuest::Missed(missed));
                if let Some(visitor) = self.visitors.get_mut(&id) {
                    visitor.follows = true;
                    visitor.units -= (bytes.len() as f64 / BYTES_TO_A_UNIT).min(MOST_UNITS);
                }
                if !self.send_bytes(id, bytes) {
                    self.turn_away(id, "The host's world is too large to send".to_owned());
                }
            }
            _ => self.turn_away(id, "This game has not greeted the host properly. Update both".to_owned()),
        }
    }

    fn let_in<D: Clone + Default + 'static>(
        &mut self,
        id: ClientId,
        version: &str,
        name: String,
        key: &wire::Key,
        build: &mut BuildMode<D>,
        scene: &mut Scene,
    ) -> Result<(), String> {
        let own = wire::version(&self.hosting.version, build.building().catalogue());
        let former = self.visitors.iter().find(|(_, visitor)| visitor.name.as_ref() == Some(&name)).map(|(id, _)| *id);
        if version != own {
            return Err(format!("The host has another version of the game: {}. Update both", own.trim()));
        } else if former.is_none() && self.guests().len() >= self.hosting.most_guests {
            return Err("The host's game is full. Try again later".to_owned());
        }
        if self.roster.admit(&name, key, build)? {
            for (resource, amount) in self.hosting.purse.amounts() {
                build.authority_mut().give(scene, &name, resource, amount.into());
            }
        }
        former.into_iter().for_each(|former| self.turn_away(former, format!("{name} has joined from another game")));
        self.visitors.entry(id).and_modify(|visitor| visitor.name = Some(name));
        self.send_bytes(id, wire::encode(&ToGuest::<()>::Welcome));
        Ok(())
    }

    fn send_positions(&mut self, own: &Player, seconds: f64) {
        self.since_positions += seconds;
        if self.since_positions * POSITIONS_A_SECOND < 1.0 {
            return;
        }
        self.since_positions = 0.0;
        let players = self.guests().into_iter().chain((!self.hosting.is_dedicated).then(|| own.clone()));
        let positions: Positions = players.map(|player| (player.name.unwrap_or_default(), player.position)).collect();
        let bytes = wire::encode(&positions);
        for (&id, _) in self.visitors.iter().filter(|(_, visitor)| visitor.follows) {
            self.server.send_message(id, POSITIONS, bytes.clone());
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.transport.disconnect_all(&mut self.server);
    }
}
