//! dragger-fyrox 0.1.0 as a user wrote against it. `compat_fyrox FILES` reads the stored files in
//! that folder, changes nothing there, and exits 0. `compat_fyrox FILES --write` made them.
use dragger_fyrox::build::*;
use dragger_fyrox::core::{Bounds, Lens, Ray, RestOn, Scene as _, Snap, Target};
use dragger_fyrox::glam::{DVec2, DVec3, dvec2, dvec3};
use dragger_fyrox::pointer::*;
use dragger_fyrox::*;
use fyrox::core::algebra::{Matrix4, Vector2, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::{NodeMapping, SceneGraph};
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::message::{
    ButtonState::{self, Pressed, Released},
    KeyCode, MouseButton, OsEvent,
};
use fyrox::gui::{UiNode, UserInterface, widget::WidgetBuilder};
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::mesh::{
    MeshBuilder,
    surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
};
use fyrox::scene::{Scene, base::BaseBuilder, camera::CameraBuilder, graph::Graph, node::Node};
use serde::{Deserialize, Serialize};
use std::{cell::RefCell, path::Path, rc::Rc};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Data {
    hp: u32,
    items: Vec<String>,
    sign: Option<String>,
}
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    day: u32,
    built: SavedBuild<Data>,
}

struct NotOn(&'static str);
impl Rule for NotOn {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        let Proposal {
            intent,
            player: Player { name, position, .. },
            prefab,
            owner: _,
            point,
            placement,
            overlapping: _,
            graph,
            ..
        } = *proposal;
        assert!(
            matches!(intent, Intent::Place | Intent::Move | Intent::Remove)
                && name.is_some()
                && position.is_finite()
                && point.is_finite()
                && !prefab.is_empty()
        );
        match placement.and_then(|placement| placement.contact).map(|contact| contact.target) {
            Some(Target::Prop(node)) if graph[node].name() == self.0 => Err("Not there".into()),
            _ => Ok(()),
        }
    }
}

fn block(graph: &mut Graph, name: &str, size: [f32; 3], at: [f32; 3]) -> Handle<Node> {
    let shape =
        Matrix4::new_translation(&(Vector3::y() * size[1] / 2.0)) * Matrix4::new_nonuniform_scaling(&size.into());
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(shape))).build();
    let node: Handle<Node> =
        MeshBuilder::new(BaseBuilder::new().with_name(name)).with_surfaces(vec![surface]).build(graph).to_base();
    graph[node].set_position(at.into());
    graph.update_hierarchical_data();
    node
}
fn world() -> (Scene, Building<Data>) {
    let prefab = |size, sockets: &[[f32; 3]]| {
        let mut scene = Scene::new();
        let mesh = block(&mut scene.graph, "mesh", size, [0.0; 3]);
        for &at in sockets {
            let socket = add_socket(&mut scene.graph, mesh, "corner", at.into()).unwrap();
            assert_eq!(socket_name(&scene.graph[socket]), Some("corner"));
        }
        ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, scene))
    };
    let corners = [[-1.0, 0.2, -1.0], [1.0, 0.2, -1.0], [-1.0, 0.2, 1.0], [1.0, 0.2, 1.0]];
    let catalogue =
        Catalogue::default().with("Floor", prefab([2.0, 0.2, 2.0], &corners)).with("Chest", prefab([1.0; 3], &[]));
    assert!(catalogue.names().eq(["Floor", "Chest"]) && catalogue.get("Moat").is_none());
    let mut scene = Scene::new();
    block(&mut scene.graph, "Ground", [60.0, 1.0, 60.0], [0.0, -1.0, 0.0]);
    block(&mut scene.graph, "Altar", [2.0, 0.5, 2.0], [-6.0, 0.0, 0.0]);
    let root = scene.graph.get_root();
    let building = Building::new(&mut scene.graph, root, catalogue);
    (scene, building)
}
fn looking_at(at: DVec3) -> View {
    View::looking_at(at + dvec3(0.0, 5.0, 3.0), at, Lens::Perspective { fov: 1.0 }, dvec2(800.0, 600.0))
}
fn left(state: ButtonState) -> OsEvent {
    OsEvent::MouseInput { button: MouseButton::Left, state }
}
fn cursor(at: DVec2) -> OsEvent {
    OsEvent::CursorMoved { position: at.as_vec2().to_array().into() }
}

fn edits() -> Vec<Edit<Data>> {
    let piece = |id, prefab, pose, owner: Option<&str>| {
        let mut piece = Piece::new(prefab, pose, Data { hp: 100, ..Data::default() });
        (piece.id, piece.owner) = (PieceId(id), owner.map(Into::into));
        piece
    };
    vec![
        Edit::Place(piece(1, "Floor", PiecePose::at([2.0, 0.0, 0.0]), Some("Zoë"))),
        Edit::Place(piece(
            u64::MAX,
            "Chest",
            PiecePose { position: [2.0, 0.2, 0.0], rotation: [0.0, 0.6, 0.0, 0.8] },
            None,
        )),
        Edit::Place(piece(3, "Chest", PiecePose::at([9.0, 0.0, 0.0]), Some("b"))),
        Edit::Move(PieceId(1), PiecePose::at([2.5, 0.0, -0.125])),
        Edit::SetData(
            PieceId(u64::MAX),
            Data { hp: 40, items: vec!["gold".into()], sign: Some("\"Keep out\"\n".into()) },
        ),
        Edit::Remove(PieceId(3)),
    ]
}
fn preferences() -> Preferences {
    let mut preferences = Preferences::from(Preset::Classic.settings());
    let s = &mut preferences.settings;
    (s.grid_snap, s.soft_snap, s.surface_align, s.use_ground, s.avoid_overlap, s.scatter) =
        (false, false, false, false, true, true);
    (s.grid_size, s.soft_snap_margin_px, s.ground_height, s.drag_threshold_px, s.spin_step) =
        (0.25, 20.0, -1.5, 8.0, 22.5);
    (s.row_spacing, s.vary_spin, s.vary_scale, s.vary_seed, s.targets) =
        (1.5, 10.0, 0.2, 42.0, dragger_fyrox::core::Targets::Meshes);
    preferences.keys.set(Action::Spin, "Ctrl+G".parse().unwrap());
    preferences.keys.set(Action::Remove, Key::from(KeyCode::Backspace));
    preferences.keys.set(Action::HalveGrid, "Shift+Alt+F5".parse().unwrap());
    let mut kit = Profile::default();
    (kit.rest_on, kit.sink, kit.locked, kit.max_slope) = (Some(RestOn::Grid), Some(0.05), Some(true), Some(30.0));
    preferences.models.push(ModelProfile::new("floor_*", kit));
    preferences
}

fn files(folder: &Path, write: bool) {
    let (mut scene, mut building) = world();
    let undo: Vec<Edit<Data>> = edits().into_iter().map(|edit| building.apply(&mut scene, edit).unwrap()).collect();
    let mut save = Save { day: 12, built: building.save(&scene.graph) };
    let mut statue = Piece::new("Statue", PiecePose::at([0.0, 0.0, 7.0]), Data::default());
    statue.id = PieceId(99);
    save.built.pieces.push(statue);
    let ids: Vec<String> = scene
        .graph
        .traverse_iter(building.node(PieceId(1)).unwrap())
        .map(|(_, node)| node.instance_id().0.to_string())
        .collect();
    if write {
        write_save(folder.join("build-save.ron"), &save).unwrap();
        write_save(folder.join("edits.ron"), &edits()).unwrap();
        std::fs::write(folder.join("edits.json"), serde_json::to_string_pretty(&edits()).unwrap()).unwrap();
        std::fs::write(folder.join("build-save.json"), serde_json::to_string_pretty(&save).unwrap()).unwrap();
        std::fs::write(folder.join("instance-ids.txt"), ids.join("\n")).unwrap();
        PreferencesFile::in_project(folder).save(&preferences()).unwrap();
    }
    let text = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(read_save::<Vec<Edit<Data>>>(folder.join("edits.ron")).unwrap(), edits());
    assert_eq!(serde_json::from_str::<Vec<Edit<Data>>>(&text("edits.json")).unwrap(), edits());
    assert_eq!(serde_json::from_str::<Save>(&text("build-save.json")).unwrap(), save);
    assert_eq!(text("instance-ids.txt"), ids.join("\n"));
    let stored: Save = read_save(folder.join("build-save.ron")).unwrap();
    assert_eq!(stored, save);
    undo.into_iter().rev().for_each(|edit| _ = building.apply(&mut scene, edit).unwrap());
    assert_eq!(building.save(&scene.graph), SavedBuild::from(vec![]));
    assert_eq!(building.load(&mut scene, stored.built), Ok(vec!["Statue".to_owned()]));
    assert_eq!(building.save(&scene.graph), save.built);
    let Piece { id: PieceId(id), prefab, pose: PiecePose { position, rotation: _ }, owner, data, .. } =
        building.piece(PieceId(1)).unwrap().clone();
    assert_eq!(
        (id, prefab.as_str(), position, owner.as_deref(), data.hp),
        (1, "Floor", [2.5, 0.0, -0.125], Some("Zoë"), 100)
    );
    assert_eq!(building.piece_at(&scene.graph, building.node(PieceId(1)).unwrap()), Some(PieceId(1)));
    assert_eq!(building.apply(&mut scene, edits().remove(0)), Err(EditError::DuplicatePiece(PieceId(1))));
    assert_eq!(building.apply(&mut scene, Edit::Remove(PieceId(3))), Err(EditError::UnknownPiece(PieceId(3))));
    assert_eq!(
        building.apply(&mut scene, Edit::Move(PieceId(1), PiecePose::at([f32::NAN; 3]))),
        Err(EditError::BadPose(PieceId(1)))
    );
    assert_ne!(PieceId::random(), PieceId::random());

    let file = PreferencesFile::in_project(folder);
    assert_eq!((file.load().unwrap(), file.path()), ((preferences(), vec![]), &*folder.join(PreferencesFile::NAME)));
    let ModelProfile { pattern, profile, .. } = preferences().models.remove(0);
    assert_eq!((pattern.as_str(), profile.locked), ("floor_*", Some(true)));
    let FileError { path, line, message, .. } = read_save::<Save>(folder.join("edits.ron")).unwrap_err();
    assert!(path.ends_with("edits.ron") && line.is_some() && !message.is_empty());
    assert!(FileError::new(&path, "no").to_string().ends_with("no"));
    let key: Key = Keys::default().get(Action::Stamp);
    assert!(
        key.code == KeyCode::KeyD && key.modifiers.control && key.codes().count() == 2 && key.to_string() == "Ctrl+D"
    );
    let _: KeyError = "Shfit".parse::<Key>().unwrap_err();
    assert!(
        Action::ALL.iter().all(|action| !action.label().is_empty() && !action.help().is_empty())
            && Action::FillRow.name() == "fill_row"
            && Action::Raise.repeats()
    );
}

fn build_mode() {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building)
        .with_rule(Reach(12.0))
        .with_rule(Slope(30.0))
        .with_rule(NoOverlap)
        .with_rule(Ownership)
        .with_rule(BuildArea(Bounds::around(DVec3::ZERO, DVec3::splat(12.0))))
        .with_rule(NotOn("Altar"))
        .with_rule(|proposal: &Proposal| if proposal.point.z > 8.0 { Err("Sacred".to_owned()) } else { Ok(()) })
        .with_filter(|_, node| node.tag() != "grass");
    let (Reach(_), Slope(_), NoOverlap, Ownership, BuildArea(_)) =
        (Reach(1.0), Slope(1.0), NoOverlap, Ownership, BuildArea(Bounds::EMPTY));
    build.set_player(Some("a"), Handle::NONE);
    build.set_crosshair(true);
    build.bind_pad(Action::Undo, PadButton::Down);
    build.preferences_mut().settings.grid_size = 0.5;
    assert!(build.preferences().settings.avoid_overlap);
    fn press(build: &mut BuildMode<Data>, scene: &mut Scene, at: [f64; 3], button: PadButton) -> Vec<Edit<Data>> {
        build.update(&mut scene.graph, looking_at(at.into()), 3.0);
        for down in [true, false] {
            let _: bool = build.handle(&mut scene.graph, &Input::Pad(button, down));
        }
        build.take_edits()
    }
    assert_eq!(build.hold(&mut scene.graph, "Moat"), Err(EditError::UnknownPrefab("Moat".into())));
    build.hold(&mut scene.graph, "Floor").unwrap();
    for (at, reason) in [([-6.0, 0.5, 0.0], "Not there"), ([0.0, 0.0, 9.0], "Sacred")] {
        assert_eq!(press(&mut build, &mut scene, at, PadButton::South), []);
        let HudState { readout, alert, hints, cursor, marquee, snap_point: _, snapped_to: _, .. } = build.hud();
        assert!(
            readout.unwrap().contains(reason)
                && alert
                && cursor.is_some()
                && marquee.is_none()
                && hints[0].0 == PadButton::South.label()
        );
    }
    for (at, want, snap) in [([0.0; 3], [0.0; 3], Snap::Grid), ([0.9, 0.2, 0.1], [2.0, 0.0, 0.0], Snap::Socket)] {
        let edit = press(&mut build, &mut scene, at, PadButton::South).remove(0);
        assert_eq!((build.placement().unwrap().snap, build.in_hand()), (snap, Some("Floor")));
        let Edit::Place(piece) = &edit else { panic!("{edit:?}") };
        assert!(
            DVec3::from(piece.pose.position.map(f64::from)).distance(want.into()) < 1e-4
                && piece.owner.as_deref() == Some("a")
                && edit.piece() == piece.id,
            "{piece:?}"
        );
        build.apply(&mut scene, edit).unwrap();
    }
    build.draw(&mut scene.drawing_context);
    build.put_away(&mut scene.graph);
    assert_eq!(build.undo_depth(), 2);
    let undo = press(&mut build, &mut scene, [0.0; 3], PadButton::Down).remove(0);
    build.refuse(undo, "Later");
    assert_eq!((build.undo_depth(), build.hud().readout.as_deref()), (2, Some("Later")));
    let undo = press(&mut build, &mut scene, [0.0; 3], PadButton::Down).remove(0);
    build.apply(&mut scene, undo).unwrap();
    build.set_player(Some("b"), Handle::NONE);
    assert_eq!(press(&mut build, &mut scene, [0.0, 0.2, 0.0], PadButton::West), []);
    build.notify("Hello");
    let saved = build.building().save(&scene.graph);
    assert_eq!((saved.pieces.len(), build.building().catalogue().names().count()), (1, 2));
    assert_eq!((build.load(&mut scene, saved), build.undo_depth()), (Ok(vec![]), 0));
    build.building_mut().index_mut().refresh(&scene.graph);

    let mut ui = UserInterface::new(Vector2::new(800.0, 600.0));
    let (root, mut state) = (ui.root(), HudState::default());
    state.readout = Some("Hi".into());
    for mut hud in [Hud::over_screen(&mut ui), Hud::new(&mut ui, root)] {
        hud.show(&mut ui, state.clone());
        assert!(*hud.state() == state && hud.root().is_some());
    }
}

fn pointer_events() {
    let mut graph = Graph::new();
    let drawer = block(&mut graph, "Drawer", [1.0; 3], [0.0; 3]);
    let (mut index, mut events, view) =
        (SceneIndex::new(&graph, graph.get_root()), PointerEvents::default(), looking_at(DVec3::Y));
    let mut ui = UserInterface::new(Vector2::new(800.0, 600.0));
    let knob: Handle<UiNode> = BorderBuilder::new(WidgetBuilder::new().with_width(50.0).with_height(50.0))
        .build(&mut ui.build_ctx())
        .to_base();
    for _ in 0..2 {
        while ui.poll_message().is_some() {}
        ui.update(Vector2::new(800.0, 600.0), 0.016, &Default::default());
    }
    let heard = Rc::new(RefCell::new(Vec::new()));
    let (log, info): (_, PointerInfoHandle) = (heard.clone(), events.info());
    let note = move |drag: &PointerDrag, graph: &mut Graph| {
        let PointerDrag {
            kind,
            node,
            button,
            hit: PressHit { node: part, position, normal, direction, .. },
            delta,
            cancelled,
            ..
        } = *drag;
        assert!(
            graph[node].name() == "Drawer"
                && part == node
                && button == Button::Primary
                && direction.truncate() == delta
        );
        assert!(position.distance(DVec3::Y) < 1e-4 && normal.distance(DVec3::Y) < 1e-4);
        log.borrow_mut().push((kind, delta.x, cancelled));
    };
    let options = DragOptions::button(Button::Primary).with_threshold(3.0);
    assert_eq!((options.button, options.threshold, DragOptions::default().threshold), (Button::Primary, 3.0, 0.0));
    events.on_pointer_drag(drawer, options, note.clone());
    events.on_pointer_drag_end(drawer, options, note.clone());
    let mut play = |events: &mut PointerEvents, inputs: Vec<Input>| {
        let mut stage = Stage::new(&mut graph, &mut index, view, Some(&ui));
        assert!(stage.view == view && stage.ui.is_some() && stage.index.root() == stage.graph.get_root());
        inputs.iter().for_each(|input| _ = events.handle(input, &mut stage));
        events.update(0.016, &mut stage);
        heard.take()
    };
    let to = |x, y| Input::Os(cursor(dvec2(x, y)));
    let got = play(
        &mut events,
        vec![to(400.0, 300.0), Input::Os(left(Pressed)), to(402.0, 300.0), to(410.0, 300.0), Input::Os(left(Released))],
    );
    assert_eq!(got, [(DragKind::Drag, 10.0, false), (DragKind::DragEnd, 0.0, false)]);
    let PrimaryPointerInfo { pointer_type, screen_coordinates, screen_delta, world_ray_direction, .. } = info.get();
    assert!(
        pointer_type == Some(PointerType::Mouse)
            && screen_coordinates == Some(dvec2(410.0, 300.0))
            && screen_delta.is_some()
            && world_ray_direction.is_some()
    );
    events.on_pointer_drag_locked(drawer, options, note);
    assert_eq!(
        play(&mut events, vec![to(400.0, 300.0), Input::Os(left(Pressed)), Input::MouseMotion(dvec2(7.0, 0.0))]),
        [(DragKind::DragLocked, 7.0, false)]
    );
    assert_eq!((events.camera_may_turn(), events.lock_position()), (false, Some(dvec2(400.0, 300.0))));
    assert_eq!(play(&mut events, vec![Input::FocusLost]), [(DragKind::DragEnd, 0.0, true)]);
    events.remove_on_pointer_drag_locked(drawer);
    events.remove_on_pointer_drag(drawer);
    events.remove_on_pointer_drag_end(drawer);

    let log = heard.clone();
    let widget = move |kind| {
        let (log, info) = (log.clone(), info.clone());
        move || log.borrow_mut().push((kind, info.get().screen_delta.unwrap().x, false))
    };
    events.on_mouse_drag(knob, widget(DragKind::Drag));
    events.on_mouse_drag_end(knob, widget(DragKind::DragEnd));
    let got =
        play(&mut events, vec![to(20.0, 10.0), Input::Os(left(Pressed)), to(220.0, 10.0), Input::Os(left(Released))]);
    assert_eq!(got, [(DragKind::Drag, 200.0, false), (DragKind::DragEnd, 0.0, false)]);
    events.on_mouse_drag_locked(knob, widget(DragKind::DragLocked));
    events.remove_on_mouse_drag_locked(knob);
    events.remove_on_mouse_drag(knob);
    events.remove_on_mouse_drag_end(knob);
    events.set_crosshair(false);
    play(
        &mut events,
        vec![
            Input::PadStick(DVec2::ZERO),
            Input::Wand(Ray::new(DVec3::Y * 5.0, DVec3::NEG_Y)),
            Input::WandTrigger(true),
            Input::WandTrigger(false),
        ],
    );
    assert_eq!(events.info().get().pointer_type, Some(PointerType::Wand));
    assert_eq!(
        [PointerType::None, PointerType::Mouse, PointerType::Pad, PointerType::Touch, PointerType::Wand]
            .map(|kind| kind as i32),
        [0, 1, 2, 3, 4]
    );
    assert!(Input::from_event(&fyrox::event::Event::AboutToWait).is_none());
    let _: (CursorLock, fn(&mut CursorLock, &fyrox::window::Window, Option<DVec2>)) =
        (CursorLock::default(), CursorLock::set);
}

fn tool() {
    let mut graph = Graph::new();
    let (cube, root) = (block(&mut graph, "Cube", [1.0; 3], [0.0; 3]), graph.get_root());
    let floater = block(&mut graph, "Floater", [1.0; 3], [-9.0, 2.0, 0.0]);
    let camera = CameraBuilder::new(BaseBuilder::new()).build(&mut graph);
    add_ballast(&mut graph, root);
    graph.update_hierarchical_data();
    assert_eq!(view_of(&graph[camera], Vector2::new(800.0, 600.0)).forward(), DVec3::Z);
    let (mut dragger, mut history, mut selection, preferences, view) =
        (Dragger::new(&graph, root), History::default(), Vec::new(), Preferences::default(), looking_at(DVec3::ZERO));
    let mut context = Context::new(&mut graph, &mut selection, view, &preferences, 0.0);
    let pixel = |x, y| view.project(dvec3(x, y, 0.0)).unwrap();
    for event in [cursor(pixel(0.0, 1.0)), left(Pressed), cursor(pixel(1.0, 1.0))] {
        dragger.handle(&event, &mut context);
    }
    dragger.handle(&cursor(pixel(3.0, 0.0) - dragger.aim_offset().unwrap()), &mut context);
    dragger.update(&mut context);
    let _: &Placement<Handle<Node>> = dragger.placement().unwrap();
    assert!(
        dragger.is_active()
            && dragger.readout(context.graph).is_some()
            && !dragger.hud(context.graph, &view, &preferences.keys).hints.is_empty()
    );
    dragger.draw(&mut Default::default(), &view);
    let Response { consumed, change, .. } = dragger.handle(&left(Released), &mut context);
    let change: Change = change.unwrap();
    assert!(
        consumed
            && change.edits_scene()
            && change.nodes().eq([cube])
            && !change.name().is_empty()
            && *context.selection == [cube]
            && context.time == 0.0
    );
    history.push(context.graph, change);
    assert_eq!((context.graph[cube].global_position(), history.depth()), (Vector3::new(3.0, 0.0, 0.0), 1));
    assert!(history.undo(context.graph, context.selection).is_some() && context.graph[cube].global_position().x == 0.0);
    assert!(history.redo(context.graph, context.selection).is_some());
    assert_eq!(
        dragger
            .index()
            .audit(context.graph, &preferences.settings, 0.001)
            .run()
            .iter()
            .map(|finding| finding.prop)
            .collect::<Vec<_>>(),
        [floater]
    );
    assert!(
        dragger.fix(Some(floater), 0.001, &mut context).is_some()
            && context.graph[floater].global_position().y.abs() < 1e-4
    );
    let new = block(context.graph, "New", [1.0; 3], [0.0, 0.0, -4.0]);
    dragger.drag_new(new, &mut context);
    assert!(dragger.cancel(&mut context) && !context.graph.is_valid_handle(new));
    dragger.lose_focus(&mut context);
    dragger.pointer_left();

    let mut profile = Profile::default();
    profile.sink = Some(0.25);
    let mut change = Change::set_profiles(&mut graph, [(cube, profile)]);
    assert_eq!((own_profile(&graph[cube]), profile_of(&graph[cube])), (profile, profile));
    change.undo(&mut graph, &mut selection);
    assert_eq!(own_profile(&graph[cube]), Profile::default());
    change.redo(&mut graph, &mut selection);
    set_profile(&mut graph[cube], &Profile::default());
    assert!(
        !Change::select(&mut selection, vec![cube]).edits_scene()
            && Change::add_sockets(&mut graph, "peg", &mut selection).edits_scene()
    );
    Change::remove(&mut graph, &[floater], &mut selection).discard(&mut graph);

    let index: &mut SceneIndex = dragger.index_mut();
    index.refresh(&graph);
    index.refresh_node(&graph, cube);
    index.refresh_bodies(&graph);
    index.finish_trees();
    assert!(index.bytes() > 0 && index.measure(&graph, &[cube]).is_some());
    let (down, nothing) = (Ray::new(dvec3(3.0, 9.0, 0.0), DVec3::NEG_Y), |_: Handle<Node>, _: &Node| false);
    let targets: Targets = index.targets(&graph);
    assert_eq!(targets.cast_ray(&down, 99.0, &|_| true).map(|hit| hit.solid.prop()), Some(cube));
    assert!(targets.filtered(&nothing).cast_ray(&down, 99.0, &|_| true).is_none());
    index.remove_node(&graph, cube);
    let _: fn(&mut SceneIndex, &Graph, &[ModelProfile], &fyrox::asset::manager::ResourceManager) =
        SceneIndex::set_model_profiles;
}

fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let folder = std::env::args().nth(1).expect("the folder of stored files");
    files(Path::new(&folder), std::env::args().any(|argument| argument == "--write"));
    build_mode();
    pointer_events();
    tool();
    fn copyable<T: Copy>() {}
    fn error<T: std::error::Error + Clone + Eq + Send + Sync>() {}
    let _ = (
        copyable::<Proposal>,
        copyable::<PiecePose>,
        copyable::<PointerDrag>,
        copyable::<DragOptions>,
        copyable::<Key>,
        error::<EditError>,
        error::<FileError>,
        error::<KeyError>,
    );
    let _: (BuildMode, Settings) =
        (BuildMode::new(Building::new(&mut Graph::new(), Handle::NONE, Catalogue::default())), Settings::default());
    println!("compat_fyrox: ok");
}
