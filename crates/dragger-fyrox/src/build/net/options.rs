use super::JoinCode;
use crate::build::Price;
use glam::DVec3;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

/// How a game takes guests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// Where it listens. With port 0, the system chooses one.
    pub address: SocketAddr,
    /// With none, a host on the loopback interface needs none, and any other makes one up.
    pub code: Option<JoinCode>,
    /// The game's own version, which a guest must have too.
    pub version: String,
    /// Whether it is a server with no player of its own.
    pub is_dedicated: bool,
    /// The most guests at once, up to 1,000.
    pub most_guests: usize,
    /// A guest's position follows the one that they report by at most so many metres a second.
    /// With 0, only [`Host::set_position`](super::Host::set_position) moves them.
    pub top_speed: f64,
    /// Where a new guest is. A site sets it to its node's position.
    pub entrance: DVec3,
    /// What a new guest gets. A site sets it to its own Purse.
    pub purse: Price,
}

impl Hosting {
    /// For other games on this machine alone.
    pub fn on_loopback(port: u16) -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, port).into(),
            code: None,
            version: String::new(),
            is_dedicated: false,
            most_guests: 32,
            top_speed: 12.0,
            entrance: DVec3::ZERO,
            purse: Price::default(),
        }
    }

    /// For any machine that can reach this one, if its player has the [code](super::Host::code).
    pub fn on_the_network(port: u16) -> Self {
        Self { address: (Ipv4Addr::UNSPECIFIED, port).into(), ..Self::on_loopback(port) }
    }
}

/// How a game joins another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Joining {
    /// The host's.
    pub address: SocketAddr,
    /// The host's, if it has one.
    pub code: Option<JoinCode>,
    /// The game's own version, which must be the host's.
    pub version: String,
    /// What the player is called. A site gives its Builder's name if there is none.
    pub name: Option<String>,
    /// The file with the secret that makes the name theirs. It is made at the first join.
    pub secret_file: PathBuf,
}

impl Joining {
    /// The host at an address, with no code.
    pub fn at(address: SocketAddr) -> Self {
        Self { address, code: None, version: String::new(), name: None, secret_file: "player.secret".into() }
    }

    /// The same under a name.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.trim().to_owned()), ..self }
    }

    /// The same with a code.
    pub fn with_code(self, code: JoinCode) -> Self {
        Self { code: Some(code), ..self }
    }
}
