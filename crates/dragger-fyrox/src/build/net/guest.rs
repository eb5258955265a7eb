//! A game that builds in a host's world.

use super::wire::{self, ANY_HOST, Clock, IN_ORDER, NETCODE_ID, POSITIONS, Positions, ToGuest, ToHost};
use super::{Joining, admission};
use crate::build::{BuildMode, Player};
use fyrox::scene::Scene;
use renet::RenetClient;
use renet_netcode::{ClientAuthentication, ConnectToken, NetcodeClientTransport, generate_random_bytes};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

/// A host is given so many seconds to answer, and then to be silent.
const TIME_TO_CONNECT: u64 = 5;
const LONGEST_SILENCE: i32 = 10;
/// After a connection is lost, it is made again so many times.
const MOST_RETRIES: u32 = 3;
/// The seconds from one answer about its revision to the next question.
const REVISION_INTERVAL: f64 = 1.0;

/// How far a guest has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuestState {
    /// It is connecting, or waiting for the host's world. It also does so by itself after a connection is lost.
    Joining,
    /// It has the host's world.
    Playing,
    /// It has been turned away, or has given up, for this reason. The player can read it.
    Ended(String),
}

/// Sends the player's requests to a host, and follows that's world. Call [`update`](Self::update) in each frame.
pub struct Guest {
    joining: Joining,
    name: String,
    secret: String,
    state: GuestState,
    connection: Connection,
    /// `None` until it has once been let in.
    retries_left: Option<u32>,
    others: Vec<Player>,
    clock: Clock,
}

struct Connection {
    client: RenetClient,
    transport: NetcodeClientTransport,
    /// The seconds until it says how far it has come. `None` before it is let in, and while it waits for the answer.
    until_revision: Option<f64>,
}

impl Connection {
    /// Whoever has the code has the host's key, and so makes their own token.
    fn open(joining: &Joining) -> io::Result<Self> {
        // A token lasts for as long after it is made as is given to connect, by a clock of the host's that starts at 0.
        const MADE_AT: Duration = Duration::from_secs(u32::MAX as u64);
        let (id, key) = (u64::from_le_bytes(generate_random_bytes()), wire::key_of(joining.code.as_ref()));
        let mut token = ConnectToken::generate(
            MADE_AT,
            NETCODE_ID,
            TIME_TO_CONNECT,
            id,
            LONGEST_SILENCE,
            vec![ANY_HOST],
            None,
            &key,
        )
        .map_err(io::Error::other)?;
        token.server_addresses[0] = Some(joining.address);
        let own: IpAddr = match joining.address.ip() {
            host if host.is_loopback() => host,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (authentication, socket) =
            (ClientAuthentication::Secure { connect_token: token }, UdpSocket::bind((own, 0))?);
        let transport = NetcodeClientTransport::new(MADE_AT, authentication, socket).map_err(io::Error::other)?;
        Ok(Self { client: RenetClient::new(wire::channels()), transport, until_revision: None })
    }

    /// A request that finds no room is given again by build mode.
    fn send<D: Serialize>(&mut self, message: &ToHost<D>) {
        let bytes = wire::encode(message);
        if self.client.can_send_message(IN_ORDER, bytes.len()) {
            self.client.send_message(IN_ORDER, bytes);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}

impl Guest {
    /// Starts to connect. Give the build mode's player the same name.
    pub fn join(joining: Joining) -> io::Result<Self> {
        let name = joining.name.clone().unwrap_or_default();
        admission::check_name(&name).map_err(io::Error::other)?;
        let (secret, connection) = (admission::secret(&joining.secret_file)?, Connection::open(&joining)?);
        let (state, clock) = (GuestState::Joining, Clock::start());
        Ok(Self { joining, name, secret, state, connection, retries_left: None, others: Vec::new(), clock })
    }

    /// How far it has come.
    pub fn state(&self) -> &GuestState {
        &self.state
    }

    /// The host's.
    pub fn address(&self) -> SocketAddr {
        self.joining.address
    }

    /// The other players, where the host last had them.
    pub fn others(&self) -> &[Player] {
        &self.others
    }

    /// Ends it, and tells the host so.
    pub fn leave(&mut self) {
        self.end("You have left the host's game".to_owned());
    }

    fn end(&mut self, reason: String) {
        self.connection.transport.disconnect();
        (self.state, self.others) = (GuestState::Ended(reason), Vec::new());
    }

    /// Reads what has come, and sends what the player has asked for.
    pub fn update<D>(&mut self, build: &mut BuildMode<D>, scene: &mut Scene)
    where
        D: Clone + Default + Serialize + DeserializeOwned + 'static,
    {
        // From the first call on, build mode does not answer its own.
        let (requests, elapsed) = (build.take_requests(), self.clock.tick());
        if matches!(self.state, GuestState::Ended(_)) {
            return;
        }
        let Connection { client, transport, .. } = &mut self.connection;
        client.update(elapsed);
        let is_lost = transport.update(elapsed, client).is_err();
        while let Some(bytes) = self.connection.client.receive_message(IN_ORDER) {
            match postcard::from_bytes(&bytes) {
                Ok(ToGuest::TurnedAway(reason)) => return self.end(reason.chars().take(300).collect()),
                Ok(message) => self.follow(message, build, scene),
                Err(_) => return self.end("The host has another version of the game. Update both".to_owned()),
            }
        }
        if is_lost {
            return self.reconnect();
        }
        self.read_positions();

        let connection = &mut self.connection;
        connection.until_revision = connection.until_revision.map(|seconds| seconds - elapsed.as_secs_f64());
        if connection.until_revision.take_if(|seconds| *seconds <= 0.0).is_some() {
            connection.send(&ToHost::<D>::Has(build.authority().revision()));
        }
        if self.state == GuestState::Playing {
            requests.into_iter().for_each(|request| connection.send(&ToHost::Ask(request)));
            connection.client.send_message(POSITIONS, wire::encode(&build.player().position));
        }
        // A failure shows in the next update.
        _ = connection.transport.send_packets(&mut connection.client);
    }

    /// What does not fit this world shows in its revision, and the host then sends the whole of its own.
    fn follow<D: Clone + Default + Serialize + 'static>(
        &mut self,
        message: ToGuest<D>,
        build: &mut BuildMode<D>,
        scene: &mut Scene,
    ) {
        match message {
            ToGuest::Greeting { world } => {
                let version = wire::version(&self.joining.version, build.building().catalogue());
                let key = wire::hash(&[&world.to_le_bytes(), self.secret.as_bytes()]);
                self.connection.send(&ToHost::<D>::Hello { version, name: self.name.clone(), key });
            }
            ToGuest::Welcome => (self.connection.until_revision, self.retries_left) = (Some(0.0), Some(MOST_RETRIES)),
            ToGuest::Missed(missed) => {
                missed.into_iter().for_each(|missed| _ = build.catch_up(scene, missed));
                (self.connection.until_revision, self.state) = (Some(REVISION_INTERVAL), GuestState::Playing);
            }
            ToGuest::Accepted(accepted) => _ = build.accept(scene, &accepted),
            ToGuest::Refused(refused) => build.refused(&refused),
            ToGuest::TurnedAway(_) => {}
        }
    }

    fn read_positions(&mut self) {
        let latest = std::iter::from_fn(|| self.connection.client.receive_message(POSITIONS)).last();
        if let Some(positions) = latest.and_then(|bytes| postcard::from_bytes::<Positions>(&bytes).ok()) {
            let others = positions.into_iter().filter(|(name, position)| *name != self.name && position.is_finite());
            self.others = others.map(|(name, position)| Player::new(&name, position)).collect();
        }
    }

    /// A host that has another code cannot even read the attempt, so it is silent as one that is not there.
    fn reconnect(&mut self) {
        let address = self.joining.address;
        match (self.retries_left, Connection::open(&self.joining)) {
            (None, _) => {
                self.end(format!("No host at {address} has let this game in. Check the address and the join code"))
            }
            (Some(left @ 1..), Ok(connection)) => {
                (self.connection, self.retries_left, self.state) = (connection, Some(left - 1), GuestState::Joining);
            }
            _ => self.end(format!("The host at {address} has gone")),
        }
    }
}
