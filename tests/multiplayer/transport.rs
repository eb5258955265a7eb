//! A host and a guest of the `net` feature, in one process.

use super::yard::{Peer, cost, owned};
use dragger_fyrox::build::net::{Guest, GuestState, Host, Hosting, Joining};
use dragger_fyrox::build::*;
use glam::DVec3;
use std::time::{Duration, Instant};

struct Table {
    host: Host,
    server: Peer,
    guest: Guest,
    client: Peer,
    _folder: tempfile::TempDir,
}

impl Table {
    fn new(host: impl FnOnce(&mut Hosting), join: impl FnOnce(&mut Joining)) -> Self {
        let mut hosting = Hosting::on_loopback(0);
        hosting.purse = "100000 wood".parse().unwrap();
        host(&mut hosting);
        let (host, folder) = (Host::open(hosting, Roster::default()).unwrap(), tempfile::tempdir().unwrap());
        let mut joining = Joining::at(([127, 0, 0, 1], host.address().port()).into()).named("Ann");
        joining.secret_file = folder.path().join("secret");
        join(&mut joining);
        let mut server = Peer::new("Host", |rules| rules.with_cost(cost(&[], 0)).with_rule(Reach(30.0)));
        server.build.authority_mut().take_accepted();
        Self {
            host,
            server,
            guest: Guest::join(joining).unwrap(),
            client: Peer::new("Ann", |rules| rules),
            _folder: folder,
        }
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            self.host.update(&mut self.server.build, &mut self.server.scene);
            self.host.send(&self.server.build.authority_mut().take_accepted());
            self.guest.update(&mut self.client.build, &mut self.client.scene);
            assert!(start.elapsed() < Duration::from_secs(240), "{:?}", self.guest.state());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn joined(mut self) -> Self {
        self.until(|table| *table.guest.state() != GuestState::Joining);
        self
    }

    fn ask_for_a_block(&mut self, at: [f32; 3]) {
        assert!(self.client.build.ask(&self.client.scene.graph, vec![Edit::Place(owned("Block", at, "Ann"))]));
    }
}

#[test]
fn another_version_a_full_game_and_the_hosts_name_are_told_so() {
    let tables = [
        (Table::new(|hosting| hosting.version = "2.0".to_owned(), |_| {}), "another version of the game: 2.0"),
        (Table::new(|hosting| hosting.most_guests = 0, |_| {}), "full"),
        (Table::new(|_| {}, |joining| joining.name = Some("host".to_owned())), "another player's"),
    ];
    for (table, wanted) in tables {
        let state = table.joined().guest.state().clone();
        assert!(matches!(&state, GuestState::Ended(reason) if reason.contains(wanted)), "{state:?}");
    }
}

#[test]
fn only_a_host_on_loopback_goes_without_a_code() {
    let loopback = Host::open(Hosting::on_loopback(0), Roster::default()).unwrap();
    assert!(loopback.code().is_none() && loopback.address().ip().is_loopback());
    let open = Table::new(|hosting| *hosting = Hosting::on_the_network(0), |_| {}).joined();
    assert!(
        open.host.code().is_some()
            && matches!(open.guest.state(), GuestState::Ended(_))
            && open.host.guests().is_empty()
    );
}

#[test]
fn reach_is_measured_from_where_the_host_has_a_guest() {
    let mut table = Table::new(|hosting| hosting.top_speed = 1.0, |_| {}).joined();
    table.client.look(DVec3::new(5000.0, 2.0, 0.0), DVec3::ZERO);
    table.until(|table| table.host.guests()[0].position.x > 0.0);
    table.ask_for_a_block([5000.0, 0.5, 0.0]);
    table.until(|table| table.client.readout().contains("Too far away"));

    table.host.set_position("Ann", DVec3::X * 5000.0);
    table.ask_for_a_block([5000.0, 0.5, 0.0]);
    table.until(|table| table.client.saved().pieces.len() == 1);
    assert_eq!([table.client.wood("Ann"), table.server.wood("Ann")], [99_996; 2]);
}

#[test]
fn a_flood_of_requests_is_taken_a_share_at_a_time() {
    let mut table = Table::new(|_| {}, |_| {}).joined();
    (0..400).for_each(|place| table.ask_for_a_block([(place % 20) as f32, 0.5, (place / 20) as f32]));
    table.until(|table| table.server.saved().pieces.len() >= 250);
    assert!(table.server.saved().pieces.len() < 400);
    table.until(|table| table.client.saved().pieces.len() == 400);
}

#[test]
fn a_world_of_100000_pieces_is_joined() {
    let mut table = Table::new(|_| {}, |_| {});
    let place = |place: u32| owned("Chest", [(place % 400) as f32, 0.25, (place / 400) as f32 + 5.0], "Host");
    table.server.build.load(&mut table.server.scene, (0..100_000).map(place).collect::<Vec<_>>().into()).unwrap();
    let mut table = table.joined();
    table.ask_for_a_block([0.0, 0.5, 0.0]);
    table.until(|table| table.client.wood("Ann") == 99_996);
    assert!(table.client.saved() == table.server.saved() && table.client.saved().pieces.len() == 100_001);
}
