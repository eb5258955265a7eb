//! A test for each sentence of ADR-401 that states behaviour, and for what `docs/games/pointer-events.md` adds.

use DragKind::{Drag, DragEnd, DragLocked};
use dragger_core::{Lens, Ray, View};
use dragger_fyrox::SceneIndex;
use dragger_fyrox::pointer::{
    Button, DragKind, DragOptions, Input, PadButton, PointerDrag, PointerEvents, PointerType, Stage,
};
use fyrox::core::algebra::{Matrix4, Vector2};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent, TouchPhase};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{UiNode, UserInterface};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3, dvec2};
use std::cell::RefCell;
use std::rc::Rc;

/// A cube in the middle of a 400×400 view, from pixel 150 to 250, and a widget in the top left corner.
struct World {
    graph: Graph,
    index: SceneIndex,
    ui: UserInterface,
    events: PointerEvents,
    cube: Handle<Node>,
    widget: Handle<UiNode>,
    heard: Rc<RefCell<Vec<PointerDrag>>>,
}

impl World {
    fn listening(kinds: &[DragKind], options: DragOptions) -> Self {
        let (mut graph, mut ui) = (Graph::new(), UserInterface::new(Vector2::repeat(400.0)));
        let surface =
            SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(Matrix4::identity()))).build();
        let cube = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface]).build(&mut graph).to_base();
        let widget = BorderBuilder::new(WidgetBuilder::new().with_width(50.0).with_height(50.0))
            .build(&mut ui.build_ctx())
            .to_base();
        graph.update_hierarchical_data();
        ui.update(Vector2::repeat(400.0), 0.0, &Default::default());
        let mut world = Self {
            index: SceneIndex::new(&graph, graph.get_root()),
            graph,
            ui,
            events: Default::default(),
            cube,
            widget,
            heard: Rc::default(),
        };
        kinds.iter().for_each(|&kind| world.listen(kind, options));
        world
    }

    fn listen(&mut self, kind: DragKind, options: DragOptions) {
        let heard = self.heard.clone();
        let note = move |drag: &PointerDrag, _: &mut Graph| heard.borrow_mut().push(*drag);
        match kind {
            Drag => self.events.on_pointer_drag(self.cube, options, note),
            DragLocked => self.events.on_pointer_drag_locked(self.cube, options, note),
            DragKind::Click => self.events.on_pointer_click(self.cube, options, note),
            DragKind::HoverEnter => self.events.on_pointer_hover_enter(self.cube, options, note),
            DragKind::HoverLeave => self.events.on_pointer_hover_leave(self.cube, options, note),
            _ => self.events.on_pointer_drag_end(self.cube, options, note),
        }
    }

    fn with_stage(&mut self, call: impl FnOnce(&mut PointerEvents, &mut Stage)) -> &mut Self {
        let view =
            View::looking_at(DVec3::Z * 5.0, DVec3::ZERO, Lens::Orthographic { height: 4.0 }, DVec2::splat(400.0));
        call(&mut self.events, &mut Stage::new(&mut self.graph, &mut self.index, view, Some(&self.ui)));
        self
    }

    fn send(&mut self, input: Input) -> &mut Self {
        self.with_stage(|events, stage| _ = events.handle(&input, stage))
    }

    fn move_to(&mut self, x: f32, y: f32) -> &mut Self {
        self.send(Input::Os(OsEvent::CursorMoved { position: Vector2::new(x, y) }))
    }

    fn button(&mut self, button: MouseButton, down: bool) -> &mut Self {
        self.send(Input::Os(OsEvent::MouseInput {
            button,
            state: if down { ButtonState::Pressed } else { ButtonState::Released },
        }))
    }

    fn press_at(&mut self, x: f32, y: f32) -> &mut Self {
        self.move_to(x, y).button(MouseButton::Left, true)
    }

    fn release(&mut self) -> &mut Self {
        self.button(MouseButton::Left, false)
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, x: f32) -> &mut Self {
        self.send(Input::Os(OsEvent::Touch { phase, location: Vector2::new(x, 200.0), force: None, id }))
    }

    /// Each event's kind and X delta, since the last call.
    fn heard(&mut self) -> Vec<(DragKind, f64)> {
        self.heard.take().iter().map(|drag| (drag.kind, drag.delta.x)).collect()
    }
}

fn world(kinds: &[DragKind]) -> World {
    World::listening(kinds, DragOptions::default())
}

#[test]
fn the_event_and_pointer_types_have_the_adrs_numbers() {
    assert_eq!([DragLocked, Drag, DragEnd].map(|kind| kind as u8), [4, 5, 6]);
    assert_eq!(
        [PointerType::None, PointerType::Mouse, PointerType::Pad, PointerType::Touch, PointerType::Wand]
            .map(|kind| kind as u8),
        [0, 1, 2, 3, 4]
    );
}

#[test]
fn a_drag_needs_the_entity_the_designated_button_and_movement() {
    let mut world = World::listening(&[Drag], DragOptions::button(Button::Secondary));
    assert_eq!(world.move_to(200.0, 200.0).move_to(201.0, 200.0).heard(), []);
    assert_eq!(world.press_at(200.0, 200.0).move_to(210.0, 200.0).release().heard(), []);
    assert_eq!(
        world
            .move_to(300.0, 200.0)
            .button(MouseButton::Right, true)
            .move_to(200.0, 200.0)
            .button(MouseButton::Right, false)
            .heard(),
        []
    );
    assert_eq!(world.button(MouseButton::Right, true).move_to(200.5, 200.0).heard(), [(Drag, 0.5)]);
}

#[test]
fn drag_leaves_the_pointer_free_and_drag_locked_keeps_it_where_it_was() {
    let mut free = world(&[Drag]);
    free.press_at(200.0, 200.0).move_to(230.0, 200.0);
    assert_eq!(
        (free.events.lock_position(), free.events.info().get().screen_coordinates),
        (None, Some(dvec2(230.0, 200.0)))
    );

    // With both, the entity gets `DragLocked` alone.
    let mut locked = world(&[Drag, DragLocked]);
    assert_eq!(
        locked.press_at(200.0, 200.0).send(Input::MouseMotion(dvec2(30.0, 0.0))).move_to(230.0, 200.0).heard(),
        [(DragLocked, 30.0)]
    );
    assert_eq!(locked.events.lock_position(), Some(dvec2(200.0, 200.0)));
    assert_eq!(locked.release().events.lock_position(), None);
}

#[test]
fn in_first_person_only_drag_locked_stops_the_camera() {
    for (kind, turns) in [(Drag, true), (DragLocked, false)] {
        let mut world = world(&[kind]);
        world.events.set_crosshair(true);
        assert_eq!(world.press_at(390.0, 390.0).send(Input::MouseMotion(dvec2(7.0, 0.0))).heard(), [(kind, 7.0)]);
        assert_eq!(world.events.camera_may_turn(), turns);
        assert!(world.release().events.camera_may_turn());
    }
}

#[test]
fn drag_end_fires_once_and_only_after_a_drag() {
    let mut world = world(&[DragEnd]);
    assert_eq!(world.press_at(200.0, 200.0).release().heard(), []);
    assert_eq!(world.press_at(200.0, 200.0).move_to(205.0, 200.0).release().release().heard(), [(DragEnd, 0.0)]);
}

#[test]
fn events_go_on_outside_the_entity() {
    let heard =
        world(&[Drag, DragEnd]).press_at(200.0, 200.0).move_to(390.0, 200.0).move_to(-50.0, 20.0).release().heard();
    assert_eq!(heard, [(Drag, 190.0), (Drag, -440.0), (DragEnd, 0.0)]);
}

#[test]
fn the_delta_since_the_last_callback_is_in_the_hits_direction_and_includes_a_threshold() {
    let mut world = World::listening(&[Drag], DragOptions::default().with_threshold(10.0));
    world.press_at(225.0, 200.0).move_to(231.0, 200.0).move_to(237.0, 195.0).move_to(238.0, 197.0);
    let heard = world.heard.take();
    assert_eq!(
        heard.iter().map(|drag| drag.hit.direction).collect::<Vec<_>>(),
        [DVec3::new(12.0, -5.0, 0.0), DVec3::new(1.0, 2.0, 0.0)]
    );
    assert!(heard.iter().all(|drag| drag.hit.position == DVec3::new(0.25, 0.0, 0.5)
        && drag.hit.normal == DVec3::Z
        && drag.hit.node == world.cube));
}

#[test]
fn each_helper_has_a_remover() {
    let mut world = world(&[Drag, DragLocked, DragEnd]);
    let gesture = |world: &mut World| world.press_at(200.0, 200.0).move_to(201.0, 200.0).release().heard();
    world.events.remove_on_pointer_drag_locked(world.cube);
    assert_eq!(gesture(&mut world), [(Drag, 1.0), (DragEnd, 0.0)]);
    world.events.remove_on_pointer_drag(world.cube);
    assert_eq!(gesture(&mut world), [(DragEnd, 0.0)]);
    world.events.remove_on_pointer_drag_end(world.cube);
    assert_eq!(gesture(&mut world), []);
}

#[test]
fn widgets_get_callbacks_with_no_arguments_and_read_the_pointer_info() {
    let (mut world, log) = (world(&[]), Rc::new(RefCell::new(Vec::new())));
    let note = |world: &World, name: &'static str| {
        let (log, info) = (log.clone(), world.events.info());
        move || log.borrow_mut().push((name, info.get().screen_delta.unwrap().x))
    };
    let (drag, end, locked) = (note(&world, "drag"), note(&world, "end"), note(&world, "locked"));
    world.events.on_mouse_drag(world.widget, drag);
    world.events.on_mouse_drag_end(world.widget, end);
    world.press_at(20.0, 20.0).move_to(90.0, 20.0).release();
    world.events.on_mouse_drag_locked(world.widget, locked);
    world.press_at(20.0, 20.0).send(Input::MouseMotion(dvec2(3.0, 0.0))).release();
    assert_eq!(*log.borrow(), [("drag", 70.0), ("end", 0.0), ("locked", 3.0), ("end", 0.0)]);
}

#[test]
fn the_pointer_info_follows_each_device() {
    let mut world = world(&[Drag, DragEnd]);
    let info = world.events.info();
    assert_eq!(info.get(), Default::default());
    world.move_to(10.0, 300.0).move_to(14.0, 297.0);
    let seen = || {
        (
            info.get().pointer_type.unwrap(),
            info.get().screen_coordinates,
            info.get().screen_delta,
            info.get().world_ray_direction.unwrap(),
        )
    };
    assert_eq!(seen(), (PointerType::Mouse, Some(dvec2(14.0, 297.0)), Some(dvec2(4.0, -3.0)), DVec3::NEG_Z));

    world.touch(3, TouchPhase::Started, 90.0).touch(3, TouchPhase::Moved, 200.0).touch(3, TouchPhase::Ended, 200.0);
    assert_eq!((seen().0, seen().1), (PointerType::Touch, Some(dvec2(200.0, 200.0))));

    world
        .send(Input::Pad(PadButton::South, true))
        .send(Input::PadStick(DVec2::X))
        .with_stage(|events, stage| events.update(0.25, stage));
    assert_eq!(
        (seen().0, seen().1, world.send(Input::Pad(PadButton::South, false)).heard()),
        (PointerType::Pad, Some(dvec2(300.0, 200.0)), vec![(Drag, 100.0), (DragEnd, 0.0)])
    );

    let wand = |height| Input::Wand(Ray::new(DVec3::new(3.0, height, 0.0), DVec3::X * -2.0));
    assert_eq!(
        world.send(wand(0.0)).send(Input::WandTrigger(true)).send(wand(4.0)).send(Input::WandTrigger(false)).heard(),
        [(Drag, 0.0), (DragEnd, 0.0)]
    );
    assert_eq!(seen(), (PointerType::Wand, None, None, DVec3::NEG_X));
}

#[test]
fn each_button_and_each_finger_is_captured_on_its_own() {
    let mut world = world(&[Drag, DragEnd]);
    assert_eq!(
        world
            .press_at(200.0, 200.0)
            .button(MouseButton::Right, true)
            .button(MouseButton::Right, false)
            .move_to(202.0, 200.0)
            .heard(),
        [(Drag, 2.0)]
    );
    world.touch(1, TouchPhase::Started, 180.0).touch(2, TouchPhase::Started, 220.0).touch(
        3,
        TouchPhase::Started,
        380.0,
    );
    world
        .touch(2, TouchPhase::Moved, 225.0)
        .touch(3, TouchPhase::Moved, 200.0)
        .touch(2, TouchPhase::Ended, 225.0)
        .touch(1, TouchPhase::Moved, 170.0);
    let heard: Vec<_> = world.heard.take().iter().map(|drag| (drag.kind, drag.button, drag.delta.x)).collect();
    assert_eq!(
        heard,
        [(Drag, Button::Touch(2), 5.0), (DragEnd, Button::Touch(2), 0.0), (Drag, Button::Touch(1), -10.0)]
    );
}

#[test]
fn a_cancelled_drag_ends_with_a_cancelled_drag_end() {
    let cancels: [fn(&mut World); 2] =
        [|world| _ = world.send(Input::FocusLost), |world| world.graph.remove_node(world.cube)];
    for cancel in cancels {
        let mut world = world(&[DragEnd]);
        cancel(world.press_at(200.0, 200.0).move_to(205.0, 200.0));
        world.with_stage(|events, stage| events.update(0.0, stage)).release();
        assert_eq!(
            world.heard.take().iter().map(|drag| (drag.kind, drag.cancelled)).collect::<Vec<_>>(),
            [(DragEnd, true)]
        );
    }
}

#[test]
fn a_node_hears_of_hovering_and_of_a_click_that_is_not_quite_still() {
    use DragKind::{Click, HoverEnter, HoverLeave};
    let (mut world, frame) =
        (world(&[Click, HoverEnter, HoverLeave]), |events: &mut PointerEvents, stage: &mut Stage| {
            events.update(0.0, stage)
        });
    world
        .move_to(200.0, 200.0)
        .with_stage(frame)
        .with_stage(frame)
        .press_at(200.0, 200.0)
        .move_to(202.0, 200.0)
        .release();
    world.press_at(200.0, 200.0).move_to(300.0, 200.0).release().with_stage(frame);
    assert_eq!(world.heard(), [(HoverEnter, 0.0), (Click, 0.0), (HoverLeave, 0.0)]);
}

#[test]
fn a_drag_gives_its_ray_and_the_metres_along_an_axis() {
    let mut world = world(&[Drag]);
    world.press_at(200.0, 200.0).move_to(230.0, 190.0).move_to(280.0, 150.0);
    let heard = world.heard.take();
    let along = |axis: DVec3| heard.iter().map(|drag| drag.along(axis)).sum::<f64>();
    assert!(DVec3::from(DVec3::AXES.map(along)).abs_diff_eq(DVec3::new(0.8, 0.5, 0.0), 1e-6));
    assert!(heard[1].ray.origin.truncate().abs_diff_eq(dvec2(0.8, 0.5), 1e-6));
}

#[test]
fn a_press_passes_the_players_own_capsule_and_the_filter_and_ends_at_the_reach() {
    use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
    let mut world = world(&[Drag]);
    let mut add = |z: f32| {
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(ColliderShape::capsule_y(0.5, 0.4))
            .build(&mut world.graph);
        let body = fyrox::scene::rigidbody::RigidBodyBuilder::new(BaseBuilder::new().with_child(collider))
            .build(&mut world.graph);
        world.graph[body].set_position_xyz(0.0, 0.0, z);
        world.graph.update_hierarchical_data();
        collider.to_base()
    };
    let [_, bystander]: [Handle<Node>; 2] = [5.0, 2.0].map(&mut add);
    world.index.refresh(&world.graph);
    let is_pulled =
        |world: &mut World| !world.press_at(200.0, 200.0).move_to(210.0, 200.0).release().heard().is_empty();
    assert!(!is_pulled(&mut world));
    world.events.set_filter(move |node, _| node != bystander);
    let pulled = [None, Some(4.6), Some(4.4)].map(|reach| {
        world.events.set_reach(reach);
        is_pulled(&mut world)
    });
    assert_eq!(pulled, [true, true, false]);
}

#[test]
fn a_widget_takes_any_button() {
    let (mut world, calls) = (world(&[]), Rc::new(std::cell::Cell::new(0)));
    let count = calls.clone();
    world.events.on_mouse_drag(world.widget, move || count.update(|calls| calls + 1));
    for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
        world.move_to(20.0, 21.0).button(button, true).move_to(30.0, 21.0).button(button, false);
    }
    assert_eq!(calls.get(), 3);
}
