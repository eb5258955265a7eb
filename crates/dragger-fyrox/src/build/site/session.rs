//! A site's part in playing together.

use super::RunningSite;
use crate::GamePlugin;
use crate::build::net::{Guest, GuestState, Host, Hosting, Joining};
use crate::build::{Accepted, Player};
use crate::convert::point;
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;

pub enum Meeting {
    Host(Hosting),
    Join(Joining),
}

impl Meeting {
    pub fn is_dedicated(&self) -> bool {
        matches!(self, Self::Host(hosting) if hosting.is_dedicated)
    }
}

#[derive(Default)]
pub enum Session {
    #[default]
    Alone,
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Session {
    pub fn lets_the_player_build(&self) -> bool {
        self.waiting().is_none() && self.ending().is_none()
    }

    pub fn is_dedicated(&self) -> bool {
        matches!(self, Self::Host(host) if host.is_dedicated())
    }

    /// What the player is told while they cannot build.
    pub fn waiting(&self) -> Option<String> {
        let Self::Guest(guest) = self else { return None };
        (*guest.state() == GuestState::Joining).then(|| format!("Joining {}...", guest.address()))
    }

    /// Why a guest is one no longer.
    pub fn ending(&self) -> Option<String> {
        let Self::Guest(guest) = self else { return None };
        if let GuestState::Ended(reason) = guest.state() { Some(reason.clone()) } else { None }
    }

    pub fn pass_on(&mut self, accepted: &[Accepted<()>]) {
        if let Self::Host(host) = self {
            host.send(accepted);
        }
    }
}

impl GamePlugin {
    /// Has the site take guests as soon as it opens.
    pub fn hosting(mut self, hosting: Hosting) -> Self {
        self.sites.meeting = Some(Meeting::Host(hosting));
        self
    }

    /// Has the player join another's site as soon as their own opens.
    pub fn joining(mut self, joining: Joining) -> Self {
        self.sites.meeting = Some(Meeting::Join(joining));
        self
    }
}

impl RunningSite {
    /// Takes guests from now on. Each new one gets the site's purse, and starts at its node.
    pub fn start_hosting(&mut self, mut hosting: Hosting, scene: &Scene) -> Result<(), String> {
        self.check_is_alone()?;
        hosting.purse = self.starting_purse.clone();
        hosting.entrance =
            scene.graph.try_get_node(self.node).map(|node| point(node.global_position())).unwrap_or_default();
        let host = Host::open(hosting, self.roster.clone()).map_err(|error| error.to_string())?;
        Log::info(format!("Dragger: Hosting at {}", host.address()));
        self.session = Session::Host(Box::new(host));
        Ok(())
    }

    /// Saves this world, and has the player build in a host's. If that ends, their own opens again and they are told why.
    pub fn join(&mut self, mut joining: Joining, scene: &Scene) -> Result<(), String> {
        self.check_is_alone()?;
        let name = joining.name.get_or_insert_with(|| self.build.purse().to_owned()).clone();
        let guest = Guest::join(joining).map_err(|error| error.to_string())?;
        self.note_accepted();
        if self.store.as_ref().is_some_and(|store| store.has_changes()) {
            self.save(scene).map_err(|error| error.to_string())?;
        }
        self.build.set_player(Some(&name), Handle::NONE);
        (self.store, self.session) = (None, Session::Guest(Box::new(guest)));
        Ok(())
    }

    /// The host, if this game is one: its address, its join code and its guests' positions.
    pub fn host(&mut self) -> Option<&mut Host> {
        if let Session::Host(host) = &mut self.session { Some(host) } else { None }
    }

    /// The guest, if this game is one.
    pub fn guest(&mut self) -> Option<&mut Guest> {
        if let Session::Guest(guest) = &mut self.session { Some(guest) } else { None }
    }

    /// The other players, where the host has them.
    pub fn other_players(&self) -> Vec<Player> {
        match &self.session {
            Session::Alone => Vec::new(),
            Session::Host(host) => host.guests(),
            Session::Guest(guest) => guest.others().to_vec(),
        }
    }

    fn check_is_alone(&self) -> Result<(), String> {
        matches!(self.session, Session::Alone)
            .then_some(())
            .ok_or_else(|| "This game hosts or has joined already".to_owned())
    }

    pub(super) fn meet(&mut self, meeting: Meeting, scene: &Scene) -> Result<(), String> {
        match meeting {
            Meeting::Host(hosting) => self.start_hosting(hosting, scene),
            Meeting::Join(joining) => self.join(joining, scene),
        }
    }

    pub(super) fn exchange(&mut self, scene: &mut Scene) {
        match &mut self.session {
            Session::Alone => {}
            Session::Guest(guest) => guest.update(&mut self.build, scene),
            Session::Host(host) => {
                host.update(&mut self.build, scene);
                if host.roster().keys.len() != self.roster.keys.len() {
                    self.roster = host.roster().clone();
                    self.store.iter_mut().for_each(|store| store.note_a_change());
                }
            }
        }
    }
}
