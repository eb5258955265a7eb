//! Build mode's edits and saves, through its API. The scenarios in `scenarios/building` have the rest.

use crate::support::repository;
use dragger_core::{Lens, View};
use dragger_fyrox::build::{
    Authority, BuildMode, Building, Catalogue, Edit, EditError, Piece, PieceId, PiecePose, Player, Proposal, Refused,
    Request, SavedBuild, read_save, write_save,
};
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Action, Preferences};
use fyrox::core::algebra::Matrix4;
use fyrox::graph::{NodeMapping, SceneGraph};
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent};
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::ColliderBuilder;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::rigidbody::RigidBodyBuilder;
use fyrox::scene::sound::SoundBuilder;
use glam::{DVec2, DVec3};

/// An empty world, with a noisy, solid crate in its catalogue.
pub fn world() -> (Scene, Building<u32>) {
    let mut prefab = Scene::new();
    let graph = &mut prefab.graph;
    let surface =
        SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(Matrix4::identity()))).build();
    let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface]).build(graph);
    let (collider, sound) =
        (ColliderBuilder::new(BaseBuilder::new()).build(graph), SoundBuilder::new(BaseBuilder::new()).build(graph));
    RigidBodyBuilder::new(BaseBuilder::new().with_child(mesh).with_child(collider).with_child(sound)).build(graph);
    let catalogue =
        Catalogue::default().with("Crate", ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, prefab)));
    let mut scene = Scene::new();
    let root = scene.graph.get_root();
    let building = Building::new(&mut scene.graph, root, catalogue);
    (scene, building)
}

fn looking_at(x: f64) -> View {
    View::looking_at(DVec3::new(x, 6.0, 6.0), DVec3::X * x, Lens::Perspective { fov: 1.0 }, DVec2::splat(600.0))
}

fn holding_a_crate() -> (Scene, BuildMode<u32>) {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building)
        .with_rule(|proposal: &Proposal| if proposal.point.x > 5.0 { Err("Sacred ground".to_owned()) } else { Ok(()) });
    *build.preferences_mut() = Preferences::default();
    build.update(&mut scene.graph, looking_at(0.0), 0.0);
    build.hold(&mut scene.graph, "Crate").unwrap();
    (scene, build)
}

fn click_at(build: &mut BuildMode<u32>, scene: &mut Scene, x: f64) -> Vec<Request<u32>> {
    build.set_crosshair(true);
    build.update(&mut scene.graph, looking_at(x), 0.0);
    for state in [ButtonState::Pressed, ButtonState::Released] {
        build.handle(&mut scene.graph, &Input::Os(OsEvent::MouseInput { button: MouseButton::Left, state }));
    }
    build.take_requests()
}

fn everything(scene: &Scene) -> Vec<String> {
    let built = scene.graph.find_handle_by_name_from_root("Built");
    scene
        .graph
        .traverse_iter(built)
        .skip(1)
        .map(|(_, node)| format!("{} {:?} {}", node.name(), node.instance_id(), node.global_transform()))
        .collect()
}

#[test]
fn the_ghost_is_meshes_only_and_leaves_nothing_behind() {
    let (mut scene, mut build) = holding_a_crate();
    let ghost = scene.graph.find_handle_by_name_from_root("Ghost");
    assert_eq!(scene.graph.traverse_iter(ghost).filter(|(_, node)| node.is_mesh()).count(), 1);
    assert!(
        scene
            .graph
            .traverse_iter(ghost)
            .all(|(_, node)| (node.is_mesh() || node.is_pivot()) && !node.has_scripts_assigned())
    );
    build.put_away(&mut scene.graph);
    let ballast = scene.graph.traverse_iter(scene.graph.find_handle_by_name_from_root("Dragger Ballast")).count();
    assert_eq!((scene.graph.node_count() as usize - ballast, ballast), (2, 6));
}

#[test]
fn a_games_rule_or_veto_shows_its_reason_and_builds_nothing() {
    let (mut scene, mut build) = holding_a_crate();
    assert_eq!(click_at(&mut build, &mut scene, 8.0), []);
    assert_eq!((build.hud().readout.unwrap().as_str(), build.hud().alert), ("Crate  |  Sacred ground", true));
    let request = click_at(&mut build, &mut scene, 2.0).pop().unwrap();
    build.refused(&Refused::new(request.ticket, "Not enough wood"));
    assert_eq!(
        (build.hud().readout.unwrap().as_str(), build.undo_depth(), everything(&scene).len()),
        ("Crate  |  Not enough wood", 0, 0)
    );
}

#[test]
fn requests_sent_as_text_give_the_server_the_same_world() {
    let ((mut scene, mut build), (mut copy, building)) = (holding_a_crate(), world());
    let mut server = Authority::new(building).with_settings(Default::default());
    build.preferences_mut().keys.set(Action::Undo, "U".parse().unwrap());
    let mut send = |requests: Vec<Request<u32>>, build: &mut BuildMode<u32>, scene: &mut Scene| {
        assert_eq!(requests.len(), 1);
        let text = serde_json::to_string(&requests[0]).unwrap();
        assert!(text.len() < 300, "{text}");
        let accepted = server.submit(&mut copy, &Player::default(), serde_json::from_str(&text).unwrap()).unwrap();
        build.accept(scene, &accepted).unwrap();
    };
    for (x, empty_handed) in [(0.0, false), (2.0, false), (4.0, false), (-3.0, true)] {
        if empty_handed {
            build.put_away(&mut scene.graph);
            assert_eq!(click_at(&mut build, &mut scene, 2.0), []);
        }
        send(click_at(&mut build, &mut scene, x), &mut build, &mut scene);
    }
    build.handle(
        &mut scene.graph,
        &Input::Os(OsEvent::KeyboardInput { button: KeyCode::KeyU, state: ButtonState::Pressed, text: String::new() }),
    );
    send(build.take_requests(), &mut build, &mut scene);

    let saved = server.building().save(&copy.graph);
    assert_eq!(saved.pieces.iter().map(|piece| piece.pose.position[0]).collect::<Vec<_>>(), [0.0, 2.0, 4.0]);
    assert_eq!(
        (build.building().save(&scene.graph), everything(&scene), build.undo_depth()),
        (saved, everything(&copy), 3)
    );
}

#[test]
fn an_edit_of_an_unknown_piece_or_with_a_bad_pose_is_refused() {
    let (mut scene, mut building) = world();
    let piece = Piece::new("Crate", PiecePose::at([1.0, 0.0, 0.0]), 1);
    building.apply(&mut scene, Edit::Place(piece.clone())).unwrap();
    let (before, unknown, nowhere) = (everything(&scene), PieceId(3), PiecePose::at([f32::NAN, 0.0, 0.0]));
    let lost = Piece::new("Crate", nowhere, 1);
    for (edit, error) in [
        (Edit::Move(unknown, piece.pose), EditError::UnknownPiece(unknown)),
        (Edit::Remove(unknown), EditError::UnknownPiece(unknown)),
        (Edit::SetData(unknown, 2), EditError::UnknownPiece(unknown)),
        (Edit::Move(piece.id, nowhere), EditError::BadPose(piece.id)),
        (Edit::Move(piece.id, PiecePose { rotation: [0.0; 4], ..piece.pose }), EditError::BadPose(piece.id)),
        (Edit::Place(lost.clone()), EditError::BadPose(lost.id)),
        (Edit::Place(piece.clone()), EditError::DuplicatePiece(piece.id)),
        (Edit::Place(Piece::new("Moat", piece.pose, 1)), EditError::UnknownPrefab("Moat".to_owned())),
    ] {
        assert_eq!(building.apply(&mut scene, edit), Err(error));
    }
    assert_eq!(everything(&scene), before);
}

#[test]
fn the_version_1_sample_loads_and_its_missing_prefab_survives_the_next_save() {
    let ((mut scene, mut building), folder) = (world(), tempfile::tempdir().unwrap());
    let saved: SavedBuild<u32> = read_save(repository().join("tests/samples/build-v1.ron")).unwrap();
    assert_eq!(building.load(&mut scene, saved.clone()), Ok(vec!["Statue".to_owned()]));
    assert_eq!(
        scene.graph[building.node(PieceId(7)).unwrap()].global_position(),
        fyrox::core::algebra::Vector3::new(1.5, 0.5, -2.0)
    );
    assert_eq!(building.piece(PieceId(7)).map(|piece| (piece.owner.as_deref(), piece.data)), Some((Some("Zoë"), 80)));
    write_save(folder.path().join("save.ron"), &building.save(&scene.graph)).unwrap();
    assert_eq!(read_save(folder.path().join("save.ron")), Ok(saved));
}

#[test]
fn a_truncated_newer_or_broken_save_changes_neither_the_world_nor_the_file() {
    let ((mut scene, mut building), folder) = (world(), tempfile::tempdir().unwrap());
    building.apply(&mut scene, Edit::Place(Piece::new("Crate", PiecePose::at([0.0; 3]), 1))).unwrap();
    let (sample, path, before) = (
        std::fs::read_to_string(repository().join("tests/samples/build-v1.ron")).unwrap(),
        folder.path().join("save.ron"),
        everything(&scene),
    );
    for (text, line, cause) in [
        (sample[..150].to_owned(), 5, "not valid RON"),
        (sample.replace("version: 1,", "version: 4, weather: Rain,"), 3, "Update the game"),
        (sample.replace("owner: \"", "onwer: \""), 5, "Did you mean `owner`?"),
        (sample.replace("1.5, 0.5", "1,5, 0.5"), 5, "decimal comma"),
        (sample.replace("4.0", "inf"), 6, "out of range"),
    ] {
        std::fs::write(&path, &text).unwrap();
        let error = read_save::<SavedBuild<u32>>(&path).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(cause), "{error}");
        assert!(write_save(&path, &building.save(&scene.graph)).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
    std::fs::write(&path, sample).unwrap();
    let [mut lost, mut twins] = [(); 2].map(|()| read_save::<SavedBuild<u32>>(&path).unwrap());
    (lost.pieces[1].pose.position[0], twins.pieces[1].id) = (f32::INFINITY, twins.pieces[0].id);
    for saved in [lost, twins] {
        assert!(building.load(&mut scene, saved).is_err());
    }
    assert_eq!(everything(&scene), before);
}
