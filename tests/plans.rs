//! Plans, drafts and tools, on a Fyrox scene and in build mode.

use crate::building::world;
use dragger_core::{Draft, Frame, Lens, Level, Plan, Preview, Refusal, Site, Step, Stroke, Target, Tool, View, ops};
use dragger_fyrox::build::{BuildMode, Edit, Piece, PiecePose, Proposal, Reach};
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Action, Change, Context, Dragger, Preferences, SceneIndex, Settings};
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent};
use fyrox::scene::{Scene, graph::Graph, node::Node};
use glam::{DVec2, DVec3, dvec3};

type Id = Handle<Node>;

/// The tool that `docs/internals/extending.md` describes: it puts a crate where the button is released.
struct Dropper;

struct Dropping(Plan<Id>, Preview<Id>);

impl Tool<Id> for Dropper {
    fn begin(&self, _: &Frame<Id>, _: &dyn Level<Id = Id>) -> Option<Box<dyn Stroke<Id>>> {
        Some(Box::new(Dropping(Plan::new("Add", []), Preview::default())))
    }
}

impl Stroke<Id> for Dropping {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.0 = frame.site(level).map_or(Plan::new("Add", []), |site| ops::add(level, "Crate", &site, frame.settings));
        self.1.outlines = self.0.steps.iter().filter_map(Step::placement).map(|placement| placement.corners).collect();
    }

    fn preview(&self) -> &Preview<Id> {
        &self.1
    }

    fn plan(&self) -> Plan<Id> {
        self.0.clone()
    }
}

fn view() -> View {
    View::looking_at(dvec3(2.0, 8.0, 10.0), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, DVec2::splat(800.0))
}

fn to(point: DVec3) -> OsEvent {
    OsEvent::CursorMoved { position: view().project(point).unwrap().as_vec2().to_array().into() }
}

fn left(state: ButtonState) -> OsEvent {
    OsEvent::MouseInput { button: MouseButton::Left, state }
}

fn stroke(end: DVec3) -> [OsEvent; 4] {
    [to(DVec3::ZERO), left(ButtonState::Pressed), to(end), left(ButtonState::Released)]
}

fn crates(graph: &Graph) -> Vec<[f32; 3]> {
    let mut crates: Vec<[f32; 3]> = graph
        .linear_iter()
        .filter(|node| node.name().starts_with("Crate"))
        .map(|node| node.global_position().map(|value| (value * 1e3).round() / 1e3).into())
        .collect();
    crates.sort_by(|a, b| a.partial_cmp(b).unwrap());
    crates
}

fn on_the_ground() -> (Scene, BuildMode<u32>) {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building).with_rule(Reach(15.0));
    *build.preferences_mut() = Preferences::default();
    build.update(&mut scene.graph, view(), 0.0);
    (scene, build)
}

fn play(build: &mut BuildMode<u32>, scene: &mut Scene, events: impl IntoIterator<Item = OsEvent>) {
    events.into_iter().for_each(|event| _ = build.handle(&mut scene.graph, &Input::Os(event)));
    build.update(&mut scene.graph, view(), 0.0);
}

#[test]
fn one_tool_works_in_the_dragger_and_under_build_modes_rules() {
    let (mut scene, building) = world();
    let (mut dragger, preferences, mut selection) =
        (Dragger::new(&scene.graph, scene.graph.get_root()), Preferences::default(), Vec::new());
    dragger.index_mut().set_catalogue(building.catalogue().clone());
    dragger.set_tool(Some(Box::new(Dropper)));
    let mut context = Context::new(&mut scene.graph, &mut selection, view(), &preferences, 0.0);
    let mut changes: Vec<Change> =
        stroke(dvec3(3.0, 0.0, 1.0)).iter().filter_map(|event| dragger.handle(event, &mut context).change).collect();
    assert_eq!((changes.len(), changes[0].name(), crates(&scene.graph)), (1, "Add", vec![[3.0, 0.5, 1.0]]));
    changes[0].undo(&mut scene.graph, &mut selection);
    assert!(crates(&scene.graph).is_empty());

    let (mut scene, mut build) = on_the_ground();
    build.set_tool(Some(Box::new(Dropper)));
    play(&mut build, &mut scene, stroke(dvec3(3.0, 0.0, 1.0)));
    play(&mut build, &mut scene, stroke(dvec3(0.0, 0.0, -9.0)));
    assert_eq!((crates(&scene.graph), build.undo_depth()), (vec![[3.0, 0.5, 1.0]], 1));
    assert_eq!(build.hud().readout.as_deref(), Some("Too far away"));
}

#[test]
fn each_step_of_a_draft_sees_the_earlier_ones_and_all_undo_as_one() {
    let (mut scene, mut building) = world();
    let [moved, removed] = [-3.0, -6.0].map(|x| {
        let id = building
            .apply(&mut scene, Edit::Place(Piece::new("Crate", PiecePose::at([x, 0.5, 0.0]), 0)))
            .unwrap()
            .piece();
        building.node(id).unwrap()
    });
    let mut index = SceneIndex::new(&scene.graph, scene.graph.get_root());
    index.set_catalogue(building.catalogue().clone());
    let (level, settings, high) = (index.targets(&scene.graph), Settings::default(), |x| Site::at(dvec3(x, 9.0, 0.0)));
    let mut draft = Draft::new(&level);
    let mut push = |op: &dyn Fn(&Draft<_>) -> Plan<Id>| {
        let step = op(&draft).steps.remove(0);
        draft.push(step.clone());
        step
    };
    let Step::Add { ids, .. } = push(&|draft| ops::add(draft, "Crate", &high(2.0), &settings)) else { panic!() };
    let stacked = push(&|draft| ops::put(draft, &[moved], &high(2.0), &settings));
    assert_eq!(stacked.placement().unwrap().contact.unwrap().target, Target::Prop(ids[0]));
    push(&|draft| ops::add(draft, "Crate", &high(2.0), &settings));
    push(&|draft| ops::put(draft, &[removed], &high(8.0), &settings));
    push(&|_| Plan::new("", [Step::Remove(removed)]));
    push(&|draft| ops::put(draft, &ids, &high(8.0), &settings));
    assert_eq!(ops::put(&draft, &[removed], &high(0.0), &settings).skipped[0].refusal, Refusal::Missing);

    let (plan, before) = (draft.into_plan("Stack"), crates(&scene.graph));
    assert_eq!(before, [[-6.0, 0.5, 0.0], [-3.0, 0.5, 0.0]]);
    let mut change = Change::apply(&plan, &mut scene.graph, &mut index);
    for _ in 0..2 {
        assert_eq!(crates(&scene.graph), [[8.0, 0.5, 0.0], [8.0, 1.5, 0.0], [8.0, 2.5, 0.0]]);
        change.undo(&mut scene.graph, &mut Vec::new());
        assert_eq!(crates(&scene.graph), before);
        change.redo(&mut scene.graph, &mut Vec::new());
    }
}

#[test]
fn rules_judge_a_plan_with_no_drag() {
    let (mut scene, build) = on_the_ground();
    let east = |proposal: &Proposal| if proposal.point.x < 0.0 { Err("Keep east".to_owned()) } else { Ok(()) };
    let mut build = build.with_rule(east);
    let add =
        |x| ops::add(&build.level(&scene.graph), "Crate", &Site::at(dvec3(x, 0.0, 0.0)), &Settings::default()).steps;
    let plan = Plan::new("Five", [1.0, 1.5, -2.0, 40.0, 4.0].into_iter().flat_map(add));
    let allowed = build.request(&scene.graph, plan);
    let mut reasons: Vec<String> =
        allowed.skipped.iter().map(|skipped| skipped.refusal.describe(|_| String::new())).collect();
    reasons.sort();
    assert_eq!(reasons, ["Crate is in the way", "Keep east", "Too far away"]);
    play(&mut build, &mut scene, []);
    assert_eq!(crates(&scene.graph), [[1.0, 0.5, 0.0], [4.0, 0.5, 0.0]]);
}

#[test]
fn in_build_mode_g_scatters_several_pieces_and_placing_varies_their_spin() {
    let (mut scene, mut build) = on_the_ground();
    // So that the upper one may stay in the air.
    build.set_enabled(Action::HoldHeight, true);
    let ids = [[0.0, 0.5, 0.0], [2.0, 1.5, 0.0]].map(|at| {
        build.building_mut().apply(&mut scene, Edit::Place(Piece::new("Crate", PiecePose::at(at), 0))).unwrap().piece()
    });
    let key = |state| OsEvent::KeyboardInput { button: KeyCode::KeyG, state, text: String::new() };
    let scatter_at = |x, z| {
        [
            to(dvec3(x, 0.0, z)),
            key(ButtonState::Pressed),
            key(ButtonState::Released),
            left(ButtonState::Pressed),
            left(ButtonState::Released),
        ]
    };
    for (enabled, z, height) in [(false, 2.0, 1.5), (true, 4.0, 0.5)] {
        build.set_enabled(Action::Scatter, enabled);
        assert!(build.pick_up(&mut scene.graph, &ids));
        play(&mut build, &mut scene, scatter_at(1.0, f64::from(z)));
        assert_eq!(crates(&scene.graph), [[0.0, 0.5, z], [2.0, height, z]]);
    }
    assert_eq!(build.undo_depth(), 2);

    build.preferences_mut().settings.stamp_spin = 30.0;
    build.hold(&mut scene.graph, "Crate").unwrap();
    [-4.0, -2.0].into_iter().for_each(|x| play(&mut build, &mut scene, scatter_at(x, 0.0)));
    let pieces = build.building().save(&scene.graph).pieces;
    let [first, second] =
        [2, 3].map(|index| glam::Quat::from_array(pieces[index].pose.rotation).to_scaled_axis().y.to_degrees());
    assert!(
        first != second && [first, second].iter().all(|spin| (0.01..=30.0).contains(&spin.abs())),
        "{first}, {second}"
    );
}
