//! What a game gets that names no option.

use super::yard::{Peer, body, catalogue, mesh, owned};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use fyrox::scene::Scene;
use fyrox::scene::rigidbody::RigidBodyType;
use glam::DVec3;

/// A player with a floor and no server, whose game only calls `update`.
fn alone() -> Peer {
    let mut scene = Scene::new();
    body(&mut scene.graph, [40.0, 1.0, 40.0], RigidBodyType::Static, [0.0, -0.5, 0.0]);
    let root = scene.graph.get_root();
    let mut build = BuildMode::new(Building::new(&mut scene.graph, root, catalogue()));
    build.set_crosshair(true);
    Peer { scene, build }
}

impl Peer {
    fn click(&mut self, at: [f64; 3]) -> &mut Self {
        self.aim(at).act(Action::Confirm).aim(at)
    }

    /// A block with a chest on it.
    fn stacked(mut self) -> Self {
        self.hold("Block").click([0.0; 3]).hold("Chest").click([0.0, 1.0, 0.0]).act(Action::Cancel);
        assert_eq!(self.places(), [[0.0, 0.5, 0.0], [0.0, 1.25, 0.0]]);
        self
    }
}

const BLOCKS_SIDE: [f64; 3] = [0.0, 0.5, 0.5];

#[test]
fn a_game_with_one_player_answers_itself_and_what_loses_its_support_drops() {
    let mut peer = alone().stacked();
    peer.aim(BLOCKS_SIDE).act(Action::Remove).aim(BLOCKS_SIDE);
    assert_eq!(peer.places(), [[0.0, 0.25, 0.0]]);
    peer.act(Action::Undo).act(Action::Undo).aim(BLOCKS_SIDE);
    assert_eq!(peer.places(), [[0.0, 0.5, 0.0]]);
}

#[test]
fn a_load_is_carried_unless_it_is_left() {
    let mut peer = alone().stacked();
    peer.click(BLOCKS_SIDE).click([4.0, 0.0, 0.0]);
    assert_eq!(peer.places(), [[4.0, 0.5, 0.0], [4.0, 1.25, 0.0]]);
    peer.click([4.0, 0.5, 0.5]).act(Action::LeaveLoad).click([8.0, 0.0, 0.0]);
    assert_eq!(peer.places(), [[8.0, 0.5, 0.0], [4.0, 0.25, 0.0]]);
}

#[test]
fn ground_that_is_added_or_moved_later_can_be_built_on() {
    let mut peer = alone();
    // More nodes than one frame compares.
    for _ in 0..2000 {
        fyrox::scene::pivot::PivotBuilder::new(Default::default()).build(&mut peer.scene.graph);
    }
    peer.aim([0.0; 3]);
    let ledge = mesh(&mut peer.scene.graph, [2.0; 3]);
    peer.scene.graph[ledge].set_position_xyz(5.0, 1.0, 0.0);
    peer.hold("Chest").click([5.0, 2.0, 0.0]);
    assert_eq!(peer.places(), [[5.0, 2.25, 0.0]]);

    let raft = mesh(&mut peer.scene.graph, [2.0; 3]);
    peer.aim([0.0; 3]);
    peer.scene.graph[raft].set_position_xyz(-5.0, 2.0, 0.0);
    peer.simulate(0.2);
    peer.click([-5.0, 3.0, 0.0]);
    assert_eq!(peer.places()[1], [-5.0, 3.25, 0.0]);
}

#[test]
fn a_pieces_data_is_the_servers_to_set() {
    let mut chest = owned("Chest", [0.0, 0.25, 0.0], "Bob");
    chest.data = 9999;
    for (trusts_players, data) in [(false, 0), (true, 9999)] {
        let mut server = Peer::new("Ann", |rules| if trusts_players { rules.with_player_data() } else { rules });
        server.receive("Bob", vec![Edit::Place(chest.clone())]).unwrap();
        assert_eq!(server.saved().pieces[0].data, data);
        assert_eq!(server.receive("Bob", vec![Edit::SetData(chest.id, 7)]).is_ok(), trusts_players);
    }
}

#[test]
fn the_hosts_own_settings_do_not_change_the_servers() {
    let mut host = Peer::new("Ann", |rules| rules);
    let settings = &mut host.build.preferences_mut().settings;
    (settings.ground_height, settings.overlap) = (3.0, dragger_core::Overlap::Allow);
    host.hold("Block").aim([0.0; 3]).act(Action::Confirm).serve();
    assert_eq!(host.places(), [[0.0, 0.5, 0.0]]);
    for at in [[5.0, 3.5, 0.0], [0.3, 0.5, 0.0]] {
        assert!(host.receive("Bob", vec![Edit::Place(owned("Block", at, "Bob"))]).is_err());
    }
}

#[test]
fn anothers_piece_is_left_behind_by_what_it_stood_on() {
    let mut host = Peer::new("Ann", |rules| rules);
    host.put("Block", [0.0, 0.5, 0.0]);
    host.receive("Bob", vec![Edit::Place(owned("Chest", [0.0, 1.25, 0.0], "Bob"))]).unwrap();
    host.click(BLOCKS_SIDE).click([4.0, 0.0, 0.0]).serve();
    assert_eq!(host.places(), [[4.0, 0.5, 0.0], [0.0, 0.25, 0.0]]);
}

#[test]
fn each_command_that_a_game_can_switch_on_works_on_the_pointed_piece() {
    let turned = |peer: &Peer| glam::Quat::from_array(peer.saved().pieces[0].pose.rotation);
    let heading = |peer: &Peer| turned(peer).to_scaled_axis().y.to_degrees().round();
    let mut peer = alone();
    peer.hold("Block").click([0.0; 3]).act(Action::Cancel);

    peer.aim(BLOCKS_SIDE);
    peer.build.run(&mut peer.scene.graph, &dragger_fyrox::Command::Turn(30.0));
    assert_eq!(heading(peer.aim(BLOCKS_SIDE)), 30.0);
    assert_eq!(heading(peer.act(Action::Spin).aim(BLOCKS_SIDE)), 120.0);
    assert_eq!(peer.act(Action::NudgeRight).aim(BLOCKS_SIDE).places()[0][1], 0.5);
    assert!(DVec3::from(peer.places()[0].map(f64::from)).with_y(0.0).length() > 0.4);

    let mut peer = alone();
    peer.build
        .building_mut()
        .apply(&mut peer.scene, Edit::Place(Piece::new("Block", PiecePose::at([0.0, 2.0, 0.0]), 0)))
        .unwrap();
    let in_the_air = [0.0, 2.0, 0.5];
    assert_eq!(peer.aim(in_the_air).act(Action::Settle).aim(in_the_air).places(), [[0.0, 2.0, 0.0]]);
    peer.build.set_enabled(Action::Settle, true);
    peer.act(Action::Settle);
    (0..100).for_each(|_| _ = peer.aim(in_the_air));
    assert_eq!(peer.places()[0][1], 0.5);
}
