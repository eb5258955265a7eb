//! Loads, strength, riding and physics.

use super::yard::{Peer, body, catalogue, cost, owned, prefab};
use dragger_core::Bounds;
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResourceExtension;
use fyrox::scene::Scene;
use fyrox::scene::base::SceneNodeId;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use glam::{DVec3, Vec3};

fn loaded_block(loaded: Loaded) -> (Peer, PieceId) {
    let mut peer = Peer::new("Ann", |rules| rules.with_loaded(loaded));
    let [block, chest] = [("Block", 0.5), ("Chest", 1.25)].map(|(prefab, y)| peer.put(prefab, [0.0, y, 0.0]));
    let (authority, graph) = (peer.build.authority(), &peer.scene.graph);
    assert_eq!(
        (authority.holders(graph, chest), authority.holders(graph, block)),
        (vec![Holder::Piece(block)], vec![Holder::Ground])
    );
    assert_eq!(authority.load(graph, &[block]), [chest]);
    (peer, block)
}

#[test]
fn a_load_is_carried_dropped_or_a_reason_to_refuse_and_undo_puts_it_back() {
    let start = [[0.0, 0.5, 0.0], [0.0, 1.25, 0.0]];
    for (loaded, after) in
        [(Loaded::Carry, [[4.0, 0.5, 0.0], [4.0, 1.25, 0.0]]), (Loaded::Drop, [[4.0, 0.5, 0.0], [0.0, 0.25, 0.0]])]
    {
        let (mut peer, block) = loaded_block(loaded);
        assert!(peer.build.pick_up(&mut peer.scene.graph, &[block]));
        assert_eq!(peer.aim([4.0, 0.0, 0.0]).act(Action::Confirm).serve().len(), 1);
        assert_eq!(peer.places(), after);
        peer.act(Action::Undo).serve();
        assert_eq!(peer.places(), start);
    }
    let (mut peer, block) = loaded_block(Loaded::Refuse);
    assert!(!peer.build.pick_up(&mut peer.scene.graph, &[block]));
    assert_eq!(peer.receive("Ann", vec![Edit::Remove(block)]), Err(Objection::Loaded));
}

#[test]
fn strength_is_used_along_the_best_path_and_what_loses_it_collapses_in_the_same_request() {
    let mut peer = Peer::new("Ann", |rules| rules.with_strength().with_cost(cost(&["Ann"], 100)));
    let arm = [[0.0, 0.5], [0.0, 1.5], [1.0, 1.5], [2.0, 1.5]].map(|[x, y]| peer.put("Block", [x, y, 0.0]));
    let left =
        |peer: &Peer, piece| (peer.build.authority().strength_left(&peer.scene.graph, piece).unwrap() * 1000.0).round();
    // The first step is a quarter of the height, and each next a third of the span.
    assert_eq!(arm.map(|piece| left(&peer, piece)), [1000.0, 750.0, 417.0, 83.0]);
    assert_eq!(peer.receive("Ann", vec![Edit::Place(owned("Block", [3.0, 1.5, 0.0], "Ann"))]), Err(Objection::TooWeak));
    let chest = peer.put("Chest", [1.0, 2.25, 0.0]);
    assert!(peer.aim([0.0, 2.0, 0.0]).readout().contains("Strength 75%"), "{}", peer.readout());

    let prop = peer.put("Block", [2.0, 0.5, 0.0]);
    assert_eq!(left(&peer, arm[3]), 750.0);
    assert_eq!(peer.receive("Ann", vec![Edit::Remove(prop)]).unwrap().collapsed, []);

    let before = (peer.places(), peer.wood("Ann"));
    peer.build.remove(&mut peer.scene.graph, &[arm[0]]);
    let accepted = peer.serve().pop().unwrap().unwrap();
    assert_eq!(accepted.collapsed.iter().map(|piece| piece.id).collect::<Vec<_>>(), arm[1..]);
    assert_eq!((peer.saved().pieces[0].id, peer.places(), peer.wood("Ann")), (chest, vec![[1.0, 0.25, 0.0]], 98));
    peer.act(Action::Undo).serve().pop().unwrap().unwrap();
    assert!(before.0.iter().all(|place| peer.places().contains(place)) && peer.wood("Ann") == before.1);
}

#[test]
fn what_stood_on_ground_that_has_gone_falls() {
    let mut scene = Scene::new();
    let rock = body(&mut scene.graph, [2.0; 3], RigidBodyType::Static, [0.0, 1.0, 0.0]);
    let mut peer = Peer::in_scene(scene, catalogue(), "Ann", |rules| rules);
    peer.put("Chest", [0.0, 2.25, 0.0]);
    peer.scene.graph.remove_node(rock);
    let fall = peer.build.ground_changed(&mut peer.scene, &Bounds::around(DVec3::Y, DVec3::splat(1.1))).unwrap();
    assert_eq!((fall.origin, peer.places()), (Origin::Collapse, vec![[0.0, 0.25, 0.0]]));
}

#[test]
fn what_collapses_with_its_ground_is_refunded() {
    let mut scene = Scene::new();
    let cliff = body(&mut scene.graph, [2.0; 3], RigidBodyType::Static, [0.0, 9.0, 0.0]);
    let mut peer =
        Peer::in_scene(scene, catalogue(), "Ann", |rules| rules.with_strength().with_cost(cost(&["Ann"], 10)));
    peer.put("Block", [0.0, 10.5, 0.0]);
    peer.scene.graph.remove_node(cliff);
    let fall = peer.build.ground_changed(&mut peer.scene, &Bounds::around(DVec3::Y * 9.0, DVec3::splat(1.1))).unwrap();
    assert_eq!((fall.collapsed.len(), peer.wood("Ann")), (1, 10));
}

fn harbour(x: f32) -> (Peer, Handle<Node>) {
    let mut scene = Scene::new();
    let hull = prefab(|graph| body(graph, [6.0, 0.5, 4.0], RigidBodyType::KinematicPositionBased, [x, 0.25, 0.0]));
    // As in a scene that is loaded from one file, its nodes have the same ids each time.
    let ids = hull
        .data_ref()
        .get_scene()
        .graph
        .pair_iter()
        .map(|(node, _)| (node, SceneNodeId(Uuid::from_u128(u128::from(node.index()) + 2))))
        .collect();
    let root = hull.begin_instantiation(&mut scene).with_ids(&ids).finish();
    let ship = scene.graph[root].children()[0];
    (Peer::in_scene(scene, catalogue(), "Ann", |rules| rules), ship)
}

#[test]
fn pieces_ride_on_a_ship_and_are_saved_that_way() {
    let (mut peer, ship) = harbour(0.0);
    peer.put("Block", [1.0, 1.0, 0.0]);
    peer.put("Chest", [1.0, 1.75, 0.0]);
    peer.scene.graph[ship].set_position_xyz(10.0, 0.25, 0.0);
    peer.scene.graph[ship].set_rotation_y(std::f32::consts::FRAC_PI_2);
    peer.simulate(0.1);
    assert_eq!(peer.places(), [[10.0, 1.0, -1.0], [10.0, 1.75, -1.0]]);

    let (folder, (mut later, _)) = (tempfile::tempdir().unwrap(), harbour(-20.0));
    write_save(folder.path().join("save.ron"), &peer.saved()).unwrap();
    later.build.load(&mut later.scene, read_save(folder.path().join("save.ron")).unwrap()).unwrap();
    assert_eq!(later.places(), [[-19.0, 1.0, 0.0], [-19.0, 1.75, 0.0]]);
    let sample = read_save(crate::support::repository().join("tests/samples/build-v2.ron")).unwrap();
    later.build.load(&mut later.scene, sample).unwrap();
    assert_eq!(later.places(), [[-19.0, 0.75, 0.0]]);
}

/// A floor, a solid table and a case that falls, whose body is beneath its prefab's root.
fn room() -> Peer {
    let mut scene = Scene::new();
    body(&mut scene.graph, [40.0, 1.0, 40.0], RigidBodyType::Static, [0.0, -0.5, 0.0]);
    let pieces = catalogue()
        .with("Table", prefab(|graph| body(graph, [2.0, 1.0, 2.0], RigidBodyType::Static, [0.0; 3])))
        .with("Case", prefab(|graph| body(graph, [0.5; 3], RigidBodyType::Dynamic, [0.0; 3])));
    Peer::in_scene(scene, pieces, "Ann", |rules| rules)
}

fn body_of(peer: &Peer, piece: PieceId) -> Handle<Node> {
    peer.scene
        .graph
        .find(peer.build.building().node(piece).unwrap(), &mut |node| node.cast::<RigidBody>().is_some())
        .unwrap()
        .0
}

#[test]
fn a_body_that_has_rolled_away_and_slept_is_picked_saved_and_moved_where_it_is() {
    let mut peer = room();
    let case = peer.put("Case", [0.0, 0.25, 0.0]);
    peer.aim([0.0, 0.5, 0.0]).simulate(0.1);
    let body = body_of(&peer, case);
    peer.scene.graph[body].set_position(Vector3::new(3.0, 0.2, 0.0));
    peer.simulate(8.0);
    assert!(peer.scene.graph[body].cast::<RigidBody>().unwrap().is_sleeping());
    assert_eq!(peer.places(), [[3.0, 0.25, 0.0]]);
    let pointed = [0.0, 3.0].map(|x| {
        peer.aim([x, 0.5, 0.0]);
        peer.build.pointed_piece(&peer.scene.graph)
    });
    assert_eq!(pointed, [None, Some(case)]);
    assert!(matches!(
        peer.receive("Bob", vec![Edit::Place(owned("Block", [3.0, 0.5, 0.0], "Bob"))]),
        Err(Objection::Rule(_))
    ));

    peer.receive("Ann", vec![Edit::Move(case, PiecePose::at([-5.0, 0.25, 0.0]))]).unwrap();
    peer.simulate(1.0);
    assert!(
        Vec3::from(<[f32; 3]>::from(peer.scene.graph[body].global_position())).distance(Vec3::new(-5.0, 0.25, 0.0))
            < 0.01
    );
}

#[test]
fn what_lies_on_a_piece_in_hand_stays_up_until_that_is_put_down() {
    let mut peer = room();
    let [table, _] = [("Table", 0.5), ("Case", 1.25)].map(|(prefab, y)| peer.put(prefab, [0.0, y, 0.0]));
    peer.simulate(0.2);
    assert!(peer.build.pick_up(&mut peer.scene.graph, &[table]));
    peer.aim([6.0, 0.0, 0.0]).simulate(2.0);
    peer.act(Action::Cancel).simulate(1.0);
    assert_eq!(peer.places(), [[0.0, 0.5, 0.0], [0.0, 1.25, 0.0]]);
}
