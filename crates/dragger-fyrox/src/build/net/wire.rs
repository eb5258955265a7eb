//! What a host and a guest agree on: their messages, their channels and their key.

use super::JoinCode;
use crate::build::{Accepted, Catalogue, CatchUp, Refused, Request, Revision};
use glam::DVec3;
use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

/// Of the messages below. The first variant of each, and `TurnedAway`, must never change, so that any two versions can say so.
const PROTOCOL: u32 = 1;
/// It never changes either: netcode does not answer another.
pub const NETCODE_ID: u64 = u64::from_be_bytes(*b"dragger!");
/// A host need not know the address that it is reached by, so every token names this one.
pub const ANY_HOST: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 1));

pub const IN_ORDER: u8 = 0;
/// Only the latest of these matters.
pub const POSITIONS: u8 = 1;

/// The most bytes that may wait in the channel to a host, and so the most in one message.
pub const MOST_TO_A_HOST: usize = 2 << 20;
/// The same to a guest. It is the size of a world of about 2,000,000 pieces.
pub const MOST_TO_A_GUEST: usize = 128 << 20;

pub type Key = [u8; 32];

#[derive(Serialize, Deserialize)]
pub enum ToHost<D> {
    Hello {
        version: String,
        name: String,
        key: Key,
    },
    Ask(Request<D>),
    /// How far the guest's world has come.
    Has(Revision),
}

#[derive(Serialize, Deserialize)]
pub enum ToGuest<D> {
    Greeting {
        world: u64,
    },
    TurnedAway(String),
    Welcome,
    /// The answer to `Has`.
    Missed(Option<CatchUp<D>>),
    Accepted(Accepted<D>),
    Refused(Refused),
}

/// Each player's name and position.
pub type Positions = Vec<(String, DVec3)>;

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).unwrap_or_default()
}

pub fn channels() -> ConnectionConfig {
    let with = |most: usize| {
        let in_order = SendType::ReliableOrdered { resend_time: Duration::from_millis(300) };
        vec![
            ChannelConfig { channel_id: POSITIONS, max_memory_usage_bytes: 1 << 17, send_type: SendType::Unreliable },
            ChannelConfig { channel_id: IN_ORDER, max_memory_usage_bytes: most, send_type: in_order },
        ]
    };
    ConnectionConfig {
        server_channels_config: with(MOST_TO_A_GUEST),
        client_channels_config: with(MOST_TO_A_HOST),
        ..Default::default()
    }
}

pub fn hash(parts: &[&[u8]]) -> Key {
    parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part)).finalize().into()
}

pub fn key_of(code: Option<&JoinCode>) -> Key {
    hash(&[b"dragger join code ", code.map(JoinCode::to_string).unwrap_or_default().as_bytes()])
}

/// What two games must share to build in one world.
pub fn version(of_the_game: &str, catalogue: &Catalogue) -> String {
    let mut names: Vec<&str> = catalogue.names().collect();
    names.sort_unstable();
    format!("{of_the_game} (protocol {PROTOCOL}, pieces {:08x})", crc32fast::hash(names.join("\n").as_bytes()))
}

/// Real time, but for a game's own stalls, which are no silence of the other side's.
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn tick(&mut self) -> Duration {
        const LONGEST: Duration = Duration::from_millis(500);
        std::mem::replace(&mut self.0, Instant::now()).elapsed().min(LONGEST)
    }
}
