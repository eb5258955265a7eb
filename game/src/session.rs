//! Playing alone, as the host or as a guest, on Fyrox's own networking. Playing alone is hosting with no door.

use crate::rules::{Health, STARTING_WOOD, WOOD};
use dragger_fyrox::build::{Accepted, BuildMode, CatchUp, Player, Refused, Request, Revision};
use dragger_fyrox::glam::DVec3;
use fyrox::core::net::{NetListener, NetStream};
use fyrox::scene::Scene;
use serde::{Deserialize, Serialize};
use std::io;
use std::net::Ipv4Addr;

pub const HOST: &str = "Host";

#[derive(Serialize, Deserialize)]
enum ToHost {
    /// This game takes a guest's word for where they have walked. One with strangers would move them itself.
    At(DVec3),
    Ask(Request<Health>),
    /// How far the guest's world has come. It says so again whenever the host has answered.
    Has(Revision),
}

#[derive(Serialize, Deserialize)]
enum ToGuest {
    Welcome { number: u32 },
    Missed(Option<CatchUp<Health>>),
    Accepted(Accepted<Health>),
    Refused(Refused),
    Others(Vec<DVec3>),
}

pub struct Guest {
    stream: NetStream,
    player: Player,
    is_gone: bool,
}

pub enum Session {
    Host { door: Option<NetListener>, guests: Vec<Guest>, joined: u32 },
    Guest(NetStream),
}

/// What happened in one frame.
#[derive(Default)]
pub struct News {
    pub accepted: Vec<Accepted<Health>>,
    pub others: Option<Vec<DVec3>>,
    /// This player has been let in, as the guest of this number.
    pub welcomed: Option<u32>,
}

pub fn guest_name(number: u32) -> String {
    format!("Guest {number}")
}

impl Guest {
    fn send(&mut self, message: &ToGuest) {
        self.is_gone |= self.stream.send_message(message).is_err();
    }
}

impl Session {
    pub fn alone() -> Self {
        Self::Host { door: None, guests: Vec::new(), joined: 0 }
    }

    pub fn host(port: u16) -> io::Result<Self> {
        Ok(Self::Host { door: Some(NetListener::bind((Ipv4Addr::LOCALHOST, port))?), guests: Vec::new(), joined: 0 })
    }

    pub fn join(port: u16) -> io::Result<Self> {
        NetStream::connect((Ipv4Addr::LOCALHOST, port)).map(Self::Guest)
    }

    pub fn is_alone(&self) -> bool {
        matches!(self, Self::Host { door: None, .. })
    }

    pub fn guests(&self) -> Vec<String> {
        let Self::Host { guests, .. } = self else { return Vec::new() };
        guests.iter().filter_map(|guest| guest.player.name.clone()).collect()
    }

    pub fn status(&self) -> String {
        match self {
            Self::Host { door: None, .. } => "Playing alone".to_owned(),
            Self::Host { guests, .. } => format!("Hosting. Guests: {}", guests.len()),
            Self::Guest(_) => "Playing as a guest".to_owned(),
        }
    }

    pub fn update(&mut self, build: &mut BuildMode<Health>, scene: &mut Scene) -> News {
        self.admit(build, scene);
        let mut news = News::default();
        match self {
            Self::Host { guests, .. } => serve(guests, build, scene, &mut news),
            Self::Guest(stream) => {
                if follow(stream, build, scene, &mut news).is_err() {
                    build.notify("The host has gone. You are playing alone");
                    // Nothing that awaits an answer will get one.
                    _ = build.load(scene, build.building().save(&scene.graph));
                    *self = Self::alone();
                }
            }
        }
        news
    }

    fn admit(&mut self, build: &mut BuildMode<Health>, scene: &mut Scene) {
        let Self::Host { door: Some(door), guests, joined } = self else { return };
        for stream in door.accept_connections() {
            *joined += 1;
            let name = guest_name(*joined);
            let wood = build.authority().cost().map_or(0, |cost| cost.balance(&name, WOOD));
            build.authority_mut().give(scene, &name, WOOD, STARTING_WOOD - wood);
            let mut guest = Guest { stream, player: Player::new(&name, DVec3::NAN), is_gone: false };
            guest.send(&ToGuest::Welcome { number: *joined });
            guests.push(guest);
        }
    }
}

fn serve(guests: &mut Vec<Guest>, build: &mut BuildMode<Health>, scene: &mut Scene, news: &mut News) {
    for request in build.take_requests() {
        _ = build.submit(scene, &build.player().clone(), request);
    }
    for guest in guests.iter_mut() {
        while let Some(message) = guest.stream.pop_message() {
            match message {
                ToHost::At(position) => guest.player.position = position,
                ToHost::Ask(request) => {
                    if let Err(refused) = build.submit(scene, &guest.player, request) {
                        guest.send(&ToGuest::Refused(refused));
                    }
                }
                ToHost::Has(revision) => {
                    guest.send(&ToGuest::Missed(build.authority().missed_since(&scene.graph, revision)));
                }
            }
        }
    }
    news.accepted = build.authority_mut().take_accepted();
    let places: Vec<DVec3> = guests.iter().map(|guest| guest.player.position).collect();
    for (own, guest) in guests.iter_mut().enumerate() {
        news.accepted.iter().for_each(|accepted| guest.send(&ToGuest::Accepted(accepted.clone())));
        let mut others = places.clone();
        others[own] = build.player().position;
        guest.send(&ToGuest::Others(others));
    }
    guests.retain(|guest| !guest.is_gone);
    news.others = Some(places);
}

fn follow(stream: &mut NetStream, build: &mut BuildMode<Health>, scene: &mut Scene, news: &mut News) -> io::Result<()> {
    while let Some(message) = stream.pop_message() {
        match message {
            ToGuest::Welcome { number } => {
                news.welcomed = Some(number);
                stream.send_message(&ToHost::Has(build.authority().revision()))?;
            }
            // What does not fit this world shows in its revision, and the host then sends the whole of its own.
            ToGuest::Missed(missed) => {
                missed.into_iter().for_each(|missed| _ = build.catch_up(scene, missed));
                stream.send_message(&ToHost::Has(build.authority().revision()))?;
            }
            ToGuest::Accepted(accepted) => _ = build.accept(scene, &accepted),
            ToGuest::Refused(refused) => build.refused(&refused),
            ToGuest::Others(others) => news.others = Some(others),
        }
    }
    news.accepted = build.authority_mut().take_accepted();
    stream.send_message(&ToHost::At(build.player().position))?;
    build.take_requests().into_iter().try_for_each(|request| stream.send_message(&ToHost::Ask(request)))
}
