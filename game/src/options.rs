//! The command line.

use dragger_fyrox::GamePlugin;
use std::error::Error;

const USAGE: &str = "The arguments are: [--host | --serve] [--public] [--port N], or --join NAME [--at ADDRESS] [--port N] [--code CODE]";

#[derive(Default)]
#[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a page cannot host or join"))]
pub struct Options {
    hosts: bool,
    /// It hosts with no window and no player.
    serves: bool,
    /// Other machines may join.
    is_public: bool,
    port: Option<u16>,
    /// The name to join under.
    name: Option<String>,
    address: Option<String>,
    code: Option<String>,
}

impl Options {
    pub fn read() -> Result<Self, Box<dyn Error>> {
        let (mut options, mut arguments) =
            (Self::default(), std::env::args_os().skip(1).map(|word| word.into_string().ok()));
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().flatten().ok_or(USAGE);
            match argument.as_deref() {
                Some("--host") => options.hosts = true,
                Some("--serve") => options.serves = true,
                Some("--public") => options.is_public = true,
                Some("--port") => options.port = Some(value()?.parse().map_err(|_| USAGE)?),
                Some("--join") => options.name = Some(value()?),
                Some("--at") => options.address = Some(value()?),
                Some("--code") => options.code = Some(value()?),
                _ => return Err(USAGE.into()),
            }
        }
        Ok(options)
    }

    pub fn has_a_window(&self) -> bool {
        !self.serves
    }

    #[cfg(target_arch = "wasm32")]
    pub fn meet(self, plugin: GamePlugin) -> Result<GamePlugin, Box<dyn Error>> {
        Ok(plugin)
    }

    /// Has the plugin host or join, if either is asked for.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn meet(self, plugin: GamePlugin) -> Result<GamePlugin, Box<dyn Error>> {
        use dragger_fyrox::build::net::{Hosting, JoinCode, Joining};

        let port = self.port.unwrap_or(7878);
        let code: Option<JoinCode> = self.code.map(|code| code.parse()).transpose()?;
        if let Some(name) = self.name {
            let mut joining =
                Joining::at((self.address.as_deref().unwrap_or("127.0.0.1").parse::<std::net::IpAddr>()?, port).into());
            joining.code = code;
            return Ok(plugin.joining(joining.named(&name)));
        } else if !(self.hosts || self.serves) {
            return Ok(plugin);
        }
        let mut hosting = if self.is_public { Hosting::on_the_network(port) } else { Hosting::on_loopback(port) };
        (hosting.code, hosting.is_dedicated) = (code.or_else(|| self.is_public.then(JoinCode::random)), self.serves);
        hosting.code.iter().for_each(|code| println!("The join code is {code}"));
        Ok(plugin.hosting(hosting))
    }
}
