//! Who listens for which drag, and the calls to them.

use super::callback::{DragOptions, PointerDrag, PressHit};
use crate::convert::vector2;
use crate::input::{Input, Motion, Pointer, PointerInfoHandle};
use crate::scene::index::{SceneIndex, Sight};
use crate::scene::props::lineage;
use dragger_core::{Button, Captures, DragEvent, DragKind, Release, View};
use fyrox::core::pool::{ErasedHandle, Handle};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::gui::{UiNode, UserInterface};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// What [`PointerEvents`] looks at.
#[non_exhaustive]
pub struct Stage<'a> {
    /// The scene.
    pub graph: &'a mut Graph,
    /// What can be pressed in it.
    pub index: &'a mut SceneIndex,
    /// The camera.
    pub view: View,
    /// The interface over the scene, whose widgets take presses first.
    pub ui: Option<&'a UserInterface>,
}

impl<'a> Stage<'a> {
    /// Gathers what the events need.
    pub fn new(graph: &'a mut Graph, index: &'a mut SceneIndex, view: View, ui: Option<&'a UserInterface>) -> Self {
        Self { graph, index, view, ui }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Entity {
    Node(ErasedHandle),
    Widget(ErasedHandle),
}

type Callback = Box<dyn FnMut(&PointerDrag, &mut Graph)>;

/// One scene's drag listeners and its pointer.
#[derive(Default)]
pub struct PointerEvents {
    pointer: Pointer,
    info: PointerInfoHandle,
    captures: Captures<(Entity, PressHit)>,
    listeners: FxHashMap<(Entity, DragKind), (DragOptions, Callback)>,
}

macro_rules! helpers {
    ($($kind:ident: $on_node:ident, $remove_node:ident, $on_widget:ident, $remove_widget:ident;)+) => {
        impl PointerEvents {$(
            #[doc = concat!("Calls back on each [`", stringify!($kind), "`](DragKind::", stringify!($kind), ") of a node or of what is beneath it, instead of any earlier callback.")]
            pub fn $on_node(&mut self, node: Handle<Node>, options: DragOptions, callback: impl FnMut(&PointerDrag, &mut Graph) + 'static) {
                self.listeners.insert((Entity::Node(node.into()), DragKind::$kind), (options, Box::new(callback)));
            }

            #[doc = concat!("Undoes [`", stringify!($on_node), "`](Self::", stringify!($on_node), ").")]
            pub fn $remove_node(&mut self, node: Handle<Node>) {
                self.listeners.remove(&(Entity::Node(node.into()), DragKind::$kind));
            }

            #[doc = concat!("Calls back on each [`", stringify!($kind), "`](DragKind::", stringify!($kind), ") of a widget. The movement is in [`info`](Self::info).")]
            pub fn $on_widget(&mut self, widget: Handle<UiNode>, mut callback: impl FnMut() + 'static) {
                self.listeners.insert((Entity::Widget(widget.into()), DragKind::$kind), (DragOptions::default(), Box::new(move |_, _| callback())));
            }

            #[doc = concat!("Undoes [`", stringify!($on_widget), "`](Self::", stringify!($on_widget), ").")]
            pub fn $remove_widget(&mut self, widget: Handle<UiNode>) {
                self.listeners.remove(&(Entity::Widget(widget.into()), DragKind::$kind));
            }
        )+}
    };
}

helpers! {
    Drag: on_pointer_drag, remove_on_pointer_drag, on_mouse_drag, remove_on_mouse_drag;
    DragLocked: on_pointer_drag_locked, remove_on_pointer_drag_locked, on_mouse_drag_locked, remove_on_mouse_drag_locked;
    DragEnd: on_pointer_drag_end, remove_on_pointer_drag_end, on_mouse_drag_end, remove_on_mouse_drag_end;
}

impl PointerEvents {
    /// The scene's pointer, which stays up to date.
    pub fn info(&self) -> PointerInfoHandle {
        self.info.clone()
    }

    /// Says whether the game has locked the pointer to the middle of the viewport, for first person.
    pub fn set_crosshair(&mut self, crosshair: bool) {
        self.pointer.crosshair = crosshair;
    }

    /// Where the pointer must be kept, for a [`CursorLock`](super::CursorLock).
    pub fn lock_position(&self) -> Option<DVec2> {
        self.info.get().screen_coordinates.filter(|_| self.pointer.crosshair || self.pointer.pinned)
    }

    /// Whether mouse movement may turn a first-person camera. A locked drag takes it instead.
    pub fn camera_may_turn(&self) -> bool {
        !self.pointer.pinned
    }

    /// Acts on one input, and says whether it was a press or a release on something that listens.
    pub fn handle(&mut self, input: &Input, stage: &mut Stage) -> bool {
        let motion = self.pointer.handle(input);
        self.act(motion, stage)
    }

    /// Moves a pad's cursor, follows the camera, and cancels the drags of what has gone. Call it once a frame.
    pub fn update(&mut self, seconds: f64, stage: &mut Stage) {
        let gone = self.captures.cancel(|_, (entity, _)| match *entity {
            Entity::Node(node) => !stage.graph.is_valid_handle(Handle::<Node>::from(node)),
            Entity::Widget(widget) => stage.ui.is_some_and(|ui| !ui.is_valid_handle(Handle::<UiNode>::from(widget))),
        });
        self.call(gone, stage);
        let motion = self.pointer.advance(seconds, &stage.view);
        self.act(motion, stage);
    }

    fn act(&mut self, motion: Option<Motion>, stage: &mut Stage) -> bool {
        self.info.0.set(self.pointer.info(&stage.view));
        let (events, consumed) = match motion {
            Some(Motion::Pressed(button)) => {
                (self.captures.cancel(|other, _| other == button), self.press(button, stage).is_some())
            }
            Some(Motion::Moved { delta, finger }) => (self.captures.move_by(delta, Motion::carries(finger)), false),
            Some(Motion::Released(button)) => match self.captures.release(button) {
                Some(Release::Drag(end)) => (vec![end], true),
                click => (Vec::new(), click.is_some()),
            },
            Some(Motion::Cancelled(button)) => {
                (self.captures.cancel(|other, _| button.is_none_or(|button| button == other)), false)
            }
            None => (Vec::new(), false),
        };
        self.pointer.pinned = self.captures.locks_pointer();
        self.call(events, stage);
        consumed
    }

    fn press(&mut self, button: Button, stage: &mut Stage) -> Option<()> {
        let pixel = self.pointer.position_of(button, &stage.view);
        let widget = stage.ui.zip(pixel).map(|(ui, pixel)| (ui, ui.hit_test_unrestricted(vector2(pixel))));
        let (entities, hit): (Vec<Entity>, PressHit) = match widget
            .filter(|(ui, widget)| widget.is_some() && *widget != ui.root())
        {
            Some((ui, widget)) => {
                let chain = std::iter::successors(Some(widget), |&widget| {
                    Some(ui.node(widget).parent()).filter(|parent| parent.is_some())
                });
                (chain.map(|widget| Entity::Widget(widget.into())).collect(), PressHit::default())
            }
            None => {
                let (view, pixel) = pixel.map(|pixel| (stage.view, pixel)).or_else(|| self.pointer.aim(&stage.view))?;
                // What listens is what gets moved.
                for &(entity, _) in self.listeners.keys() {
                    if let Entity::Node(node) = entity {
                        stage.index.refresh_node(stage.graph, node.into());
                    }
                }
                stage.index.refresh_bodies(stage.graph);
                let (entry, hit) =
                    stage.index.pick_surface(stage.graph, Sight::new(&view, pixel, &Default::default()), None)?;
                let chain = lineage(stage.graph, Handle::NONE, entry.node).map(|(node, _)| Entity::Node(node.into()));
                (
                    chain.collect(),
                    PressHit { node: entry.node, position: hit.point, normal: hit.normal, direction: DVec3::ZERO },
                )
            }
        };
        let kinds = [DragKind::DragLocked, DragKind::Drag, DragKind::DragEnd];
        let listening = |entity: Entity| {
            kinds.into_iter().find_map(|kind| {
                Some((
                    entity,
                    kind,
                    self.listeners.get(&(entity, kind)).filter(|(options, _)| answers(options, button))?.0,
                ))
            })
        };
        let (entity, kind, options) = entities.into_iter().find_map(listening)?;
        self.captures.press(button, (entity, hit), options.threshold, kind == DragKind::DragLocked);
        Some(())
    }

    fn call(&mut self, events: Vec<DragEvent<(Entity, PressHit)>>, stage: &mut Stage) {
        for DragEvent { kind, button, target: (entity, hit), delta, cancelled, .. } in events {
            let Some((_, callback)) =
                self.listeners.get_mut(&(entity, kind)).filter(|(options, _)| answers(options, button))
            else {
                continue;
            };
            let node = if let Entity::Node(node) = entity { node.into() } else { Handle::NONE };
            if kind != DragKind::DragEnd && node.is_some() && !stage.graph.is_valid_handle(node) {
                continue;
            }
            let info = self.info.get();
            self.info.0.set(super::PrimaryPointerInfo { screen_delta: info.screen_coordinates.map(|_| delta), ..info });
            callback(
                &PointerDrag {
                    kind,
                    node,
                    button,
                    hit: PressHit { direction: delta.extend(0.0), ..hit },
                    delta,
                    cancelled,
                },
                stage.graph,
            );
        }
    }
}

fn answers(options: &DragOptions, button: Button) -> bool {
    options.button == button || (options.button == Button::Primary && matches!(button, Button::Touch(_)))
}
