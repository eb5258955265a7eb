//! Blueprints, the catalogue, node events and hot reload.

use super::yard::{Peer, catalogue, cost, mesh, model, owned, prefab};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::{Visit, Visitor};
use fyrox::resource::model::ModelResource;
use fyrox::scene::Scene;

#[test]
fn a_blueprint_is_saved_priced_and_placed_whole_or_not_at_all() {
    let mut peer = Peer::new("Ann", |rules| rules.with_strength().with_cost(cost(&["Ann"], 40)));
    let arch = [("Block", 0.0, 0.5), ("Block", 0.0, 1.5), ("Block", 1.0, 1.5), ("Chest", 1.0, 2.25)];
    let ids = arch.map(|(prefab, x, y)| peer.put(prefab, [x, y, 0.0]));
    peer.build.impose(&mut peer.scene, Request::new(Origin::Game, vec![Edit::SetData(ids[3], 9)])).unwrap();
    let folder = tempfile::tempdir().unwrap();
    write_save(folder.path().join("arch.ron"), &peer.build.building().capture(&peer.scene.graph, &ids)).unwrap();
    peer.build
        .hold_blueprint(&mut peer.scene.graph, "Arch", &read_save(folder.path().join("arch.ron")).unwrap())
        .unwrap();
    assert!(peer.aim([6.5, 0.0, 0.0]).readout().starts_with("Arch  |  14 wood  |  Strength 42%"), "{}", peer.readout());

    let accepted = peer.act(Action::Confirm).serve().pop().unwrap().unwrap();
    assert_eq!((accepted.origin, peer.wood("Ann"), peer.saved().pieces[7].data), (Origin::Blueprint, 12, 9));
    let [x, _, z] = peer.places()[4];
    assert_eq!(peer.places()[4..], arch.map(|(_, along, y)| [x + along, y, z]));
    assert!(
        peer.aim([-6.5, 0.0, 0.0]).act(Action::Confirm).serve().is_empty()
            && peer.readout().contains("2 more wood needed")
    );
    peer.act(Action::Undo).serve();
    assert_eq!((peer.places().len(), peer.wood("Ann")), (4, 26));
}

#[test]
fn the_game_hears_of_nodes_as_pieces_and_the_catalogue_change() {
    let mut peer = Peer::new("Ann", |rules| rules);
    let chest = peer.put("Chest", [0.0, 0.25, 0.0]);
    let (building, graph) = (peer.build.building_mut(), &mut peer.scene.graph);
    let first = building.node(chest).unwrap();
    assert_eq!(building.take_events(), [NodeEvent::Added(chest, first)]);
    building
        .set_catalogue(graph, building.catalogue().clone().with("Bed", prefab(|graph| mesh(graph, [2.0, 0.5, 1.0]))));
    assert_eq!(building.take_events(), []);
    building.set_catalogue(graph, Catalogue::default());
    assert_eq!((building.take_events(), building.pieces().count()), (vec![NodeEvent::Removed(chest, first)], 1));
    building.set_catalogue(graph, catalogue());
    assert_eq!(building.take_events(), [NodeEvent::Added(chest, building.node(chest).unwrap())]);
}

#[test]
fn pieces_whose_prefab_was_loading_appear_when_it_has_loaded() {
    let slow = ModelResource::new_pending(Uuid::from_u128(1), Default::default());
    let mut peer = Peer::in_scene(Scene::new(), Catalogue::default().with("Chest", slow.clone()), "Ann", |rules| rules);
    let piece = owned("Chest", [2.0, 0.25, 0.0], "Ann");
    assert_eq!(peer.build.load(&mut peer.scene, vec![piece.clone()].into()), Ok(vec![]));
    assert_eq!(peer.build.building().node(piece.id), None);
    slow.clone().into_untyped().commit_ok(model(|graph| mesh(graph, [0.5; 3])));
    peer.aim([2.0, 0.5, 0.0]);
    assert_eq!(peer.build.pointed_piece(&peer.scene.graph), Some(piece.id));
}

#[test]
fn a_hot_reload_keeps_the_pieces_nodes_and_leaves_no_ghost() {
    let mut peer = Peer::new("Ann", |rules| rules);
    let ids = [0.0, 2.0].map(|x| peer.put("Block", [x, 0.5, 0.0]));
    let (node, count) = (peer.build.building().node(ids[0]), peer.scene.graph.linear_iter().count());
    peer.hold("Chest").aim([-4.0, 0.0, 0.0]).act(Action::Confirm).build.take_requests();
    assert!(peer.build.pick_up(&mut peer.scene.graph, &ids[1..]));
    peer.aim([6.0, 0.0, 0.0]);

    let (mut visitor, mut kept) = (Visitor::new(), SavedBuild::<u32>::default());
    peer.saved().visit("Built", &mut visitor).unwrap();
    kept.visit("Built", &mut Visitor::load_from_memory(&visitor.save_binary_to_vec().unwrap()).unwrap()).unwrap();
    let Peer { mut scene, build } = peer;
    drop(build);
    let root = scene.graph.get_root();
    let building = Building::resume(&mut scene, root, catalogue(), kept).unwrap();
    assert_eq!((building.node(ids[0]), scene.graph.linear_iter().count()), (node, count));
    assert!(scene.graph[building.node(ids[1]).unwrap()].visibility());
    assert_eq!(Peer { scene, build: BuildMode::new(building) }.places(), [[0.0, 0.5, 0.0], [2.0, 0.5, 0.0]]);
}
