//! Sockets' kinds, direction and occupancy.

use super::yard::{Peer, mesh, prefab};
use dragger_core::Snap;
use dragger_fyrox::build::Catalogue;
use dragger_fyrox::{Action, SocketKind, add_socket};
use fyrox::resource::model::ModelResource;
use fyrox::scene::Scene;

/// A name, a place, the degrees that it faces at from +Z, and a kind.
type Socket<'a> = (&'a str, [f32; 3], f32, &'a SocketKind);

fn piece(size: [f32; 3], sockets: &[Socket]) -> ModelResource {
    prefab(|graph| {
        let mesh = mesh(graph, size);
        for (name, at, degrees, kind) in sockets {
            let socket = add_socket(graph, mesh, name, (*at).into()).unwrap();
            graph[socket].set_rotation_y(degrees.to_radians());
            kind.write(&mut graph[socket]);
        }
        mesh
    })
}

fn kind(fits: Option<&str>, directed: bool, single: bool) -> SocketKind {
    let mut kind = SocketKind::default();
    (kind.fits, kind.directed, kind.single) = (fits.map(str::to_owned), directed, single);
    kind
}

/// A post 2 m high at the origin, with a socket on its +Z side, and a lamp with one on its back.
fn post_and_lamp(post: (&str, SocketKind), lamp: (&str, SocketKind)) -> Peer {
    let pieces = Catalogue::default()
        .with("Post", piece([0.4, 2.0, 0.4], &[(post.0, [0.0, 0.6, 0.2], 0.0, &post.1)]))
        .with("Lamp", piece([0.3, 0.4, 0.6], &[(lamp.0, [0.0, 0.0, -0.3], 180.0, &lamp.1)]));
    let mut peer = Peer::in_scene(Scene::new(), pieces, "Ann", |rules| rules);
    peer.put("Post", [0.0, 1.0, 0.0]);
    peer.hold("Lamp");
    peer
}

fn joins(peer: &mut Peer) -> bool {
    peer.aim([0.05, 1.5, 0.2]).build.placement().unwrap().snap == Snap::Socket
}

#[test]
fn single_sockets_join_and_the_server_takes_the_joint_for_support() {
    let mut peer = post_and_lamp(("mount", SocketKind::default()), ("mount", SocketKind::default()));
    assert!(joins(&mut peer));
    let lamp = peer.act(Action::Confirm).serve().pop().unwrap().unwrap().edits[0].piece();
    assert_eq!(peer.places()[1], [0.0, 1.6, 0.5]);
    assert_eq!(peer.build.authority().joined(&peer.scene.graph, lamp), [peer.saved().pieces[0].id]);
}

#[test]
fn a_plug_fits_only_its_own_kind_of_hole() {
    let joined = [("hole", "plug"), ("plug", "hole"), ("pipe", "plug")].map(|(name, fits)| {
        joins(&mut post_and_lamp((name, kind(Some(fits), false, false)), ("plug", kind(Some("hole"), false, false))))
    });
    assert_eq!(joined, [true, false, false]);
}

#[test]
fn directed_sockets_join_face_to_face_however_the_piece_is_spun() {
    let mut peer = post_and_lamp(("mount", kind(None, true, false)), ("mount", kind(None, true, false)));
    for _ in 0..4 {
        assert!(joins(peer.act(Action::Spin)));
        assert!(peer.build.placement().unwrap().pivot.abs_diff_eq([0.0, 1.6, 0.5].into(), 1e-4));
    }
}

#[test]
fn a_single_socket_takes_no_second_piece() {
    let joined = [false, true].map(|single| {
        let mut peer = post_and_lamp(("mount", kind(None, false, single)), ("mount", kind(None, false, single)));
        joins(&mut peer);
        peer.act(Action::Confirm).serve();
        // Tipped up, a second lamp has room at the same point.
        let pieces = peer
            .build
            .building()
            .catalogue()
            .clone()
            .with("Flag", piece([1.2, 0.02, 0.02], &[("mount", [-0.6, 0.0, 0.0], 0.0, &SocketKind::default())]));
        peer.build.building_mut().set_catalogue(&mut peer.scene.graph, pieces);
        peer.hold("Flag").aim([0.6, 1.6, 0.2]);
        peer.look([3.0, 1.7, 0.1].into(), [0.2, 1.6, 0.1].into());
        peer.build.placement().unwrap().snap == Snap::Socket
    });
    assert_eq!(joined, [true, false]);
}

#[test]
fn a_half_wall_is_never_joined_inside_a_wall_and_sockets_can_outlast_both_snaps() {
    let plain = SocketKind::default();
    let wall = |length: f32| {
        piece([length, 2.0, 0.2], &[-0.5, 0.5].map(|end| ("end", [end * length, -1.0, 0.0], 0.0, &plain)))
    };
    let pieces = Catalogue::default().with("Wall", wall(4.0)).with("Half", wall(2.0));
    let mut peer = Peer::in_scene(Scene::new(), pieces, "Ann", |rules| rules);
    peer.put("Wall", [0.0, 1.0, 0.0]);
    let settings = &mut peer.build.preferences_mut().settings;
    (settings.grid_snap, settings.soft_snap) = (false, false);
    assert_ne!(peer.hold("Half").aim([3.2, 0.0, 0.3]).build.placement().unwrap().snap, Snap::Socket);
    peer.build.preferences_mut().settings.always_join = true;
    assert!(peer.aim([3.2, 0.0, 0.3]).build.placement().unwrap().pivot.abs_diff_eq([3.0, 1.0, 0.0].into(), 1e-4));
    for x in [-1.2, -1.0, 0.0, 0.9, 1.4] {
        let pivot = peer.aim([x, 0.0, 0.3]).build.placement().unwrap().pivot;
        assert!(pivot.z.abs() > 0.199 || pivot.x.abs() > 2.999, "{x}: {pivot}");
    }
}
