//! Who listens for which drag, and the calls to them.

use super::callback::{DragOptions, PointerDrag, PressHit};
use crate::convert::vector2;
use crate::input::{Input, Motion, Pointer, PointerInfoHandle};
use crate::scene::index::{Filter, SceneIndex, Sight};
use crate::scene::props::lineage;
use dragger_core::internal::{Button, Captures, DragEvent, DragKind, Release};
use dragger_core::{Bounds, Ray, SolidKind, View};
use fyrox::core::pool::{ErasedHandle, Handle};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::gui::{UiNode, UserInterface};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// How far a press may move and still be a click, in pixels.
const CLICK_SLACK: f64 = 5.0;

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
pub(super) enum Entity {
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
    pub(super) listeners: FxHashMap<(Entity, DragKind), (DragOptions, Callback)>,
    filter: Option<Box<Filter<'static>>>,
    reach: Option<f64>,
    hovered: Option<(Entity, PressHit)>,
    /// For each button that is held, the pixel that it has come to and its ray.
    trails: FxHashMap<Button, (Option<DVec2>, Ray)>,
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

    /// Lets the pointer pass through the meshes and colliders that `filter` rejects.
    pub fn set_filter(&mut self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) {
        self.filter = Some(Box::new(filter));
    }

    /// Nothing that is further than so many metres from the camera or the wand can be pressed or hovered.
    pub fn set_reach(&mut self, metres: Option<f64>) {
        self.reach = metres;
    }

    /// The node that the pointer is over, if it has any listener and some node or widget listens for hovering.
    pub fn hovered(&self) -> Option<Handle<Node>> {
        if let (Entity::Node(node), _) = self.hovered? { Some(node.into()) } else { None }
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
        self.hover(stage);
    }

    fn hover(&mut self, stage: &mut Stage) {
        let is_hover = |kind: &DragKind| matches!(kind, DragKind::HoverEnter | DragKind::HoverLeave);
        let under = self
            .listeners
            .keys()
            .any(|(_, kind)| is_hover(kind))
            .then(|| self.under(self.pointer.position(&stage.view), stage))
            .flatten();
        let listens = |entity: &Entity| self.listeners.keys().any(|(other, _)| other == entity);
        let now = under.and_then(|(entities, hit)| Some((entities.into_iter().find(listens)?, hit)));
        let before = std::mem::replace(&mut self.hovered, now);
        if before.map(|(entity, _)| entity) != now.map(|(entity, _)| entity) {
            for (kind, target) in [(DragKind::HoverLeave, before), (DragKind::HoverEnter, now)] {
                target.into_iter().for_each(|target| self.tell(kind, None, target, DVec2::ZERO, false, stage));
            }
        }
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
                Some(Release::Click(target)) => {
                    self.tell(DragKind::Click, Some(button), target, DVec2::ZERO, false, stage);
                    (Vec::new(), true)
                }
                _ => (Vec::new(), false),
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

    /// The widget or else the node under a pixel, or under a wand, with its ancestors.
    fn under(&self, pixel: Option<DVec2>, stage: &mut Stage) -> Option<(Vec<Entity>, PressHit)> {
        let widget = stage.ui.zip(pixel).map(|(ui, pixel)| (ui, ui.hit_test_unrestricted(vector2(pixel))));
        if let Some((ui, widget)) = widget.filter(|(ui, widget)| widget.is_some() && *widget != ui.root()) {
            let chain = std::iter::successors(Some(widget), |&widget| {
                Some(ui.node(widget).parent()).filter(|parent| parent.is_some())
            });
            return Some((chain.map(|widget| Entity::Widget(widget.into())).collect(), PressHit::default()));
        }
        let (view, pixel) = pixel.map(|pixel| (stage.view, pixel)).or_else(|| self.pointer.aim(&stage.view))?;
        // What listens is what gets moved.
        for &(entity, _) in self.listeners.keys() {
            if let Entity::Node(node) = entity {
                stage.index.refresh_node(stage.graph, node.into());
            }
        }
        stage.index.refresh_bodies(stage.graph);
        let (index, ray) = (&*stage.index, view.ray(pixel));
        // A first-person camera is inside the player's own collider.
        let is_round_the_eye = |node: Handle<Node>| {
            let mut colliders = index
                .entry(node)
                .into_iter()
                .flat_map(|entry| index.solids_of(entry))
                .filter(|solid| solid.kind() != SolidKind::Visible);
            colliders.any(|solid| {
                solid.bounds().intersects(&Bounds::of([ray.origin]))
                    && solid.cast_ray(&ray, f64::INFINITY).is_some_and(|hit| hit.from_behind)
            })
        };
        let filter = |handle: Handle<Node>, node: &Node| {
            self.filter.as_ref().is_none_or(|filter| filter(handle, node)) && !is_round_the_eye(handle)
        };
        let picked = index.pick_surface(stage.graph, Sight::new(&view, pixel, &Default::default()), Some(&filter));
        let (entry, hit) = picked.filter(|(_, hit)| self.reach.is_none_or(|reach| hit.distance <= reach))?;
        let chain = lineage(stage.graph, Handle::NONE, entry.node).map(|(node, _)| Entity::Node(node.into()));
        Some((
            chain.collect(),
            PressHit { node: entry.node, position: hit.point, normal: hit.normal, direction: DVec3::ZERO },
        ))
    }

    fn press(&mut self, button: Button, stage: &mut Stage) -> Option<()> {
        let pixel = self.pointer.position_of(button, &stage.view);
        let (entities, hit) = self.under(pixel, stage)?;
        let listening = |entity: Entity| {
            [DragKind::DragLocked, DragKind::Drag, DragKind::DragEnd, DragKind::Click].into_iter().find_map(|kind| {
                let (options, _) =
                    self.listeners.get(&(entity, kind)).filter(|(options, _)| answers(entity, options, button))?;
                Some((entity, kind, options.threshold))
            })
        };
        let (entity, kind, threshold) = entities.into_iter().find_map(listening)?;
        // A hand is never quite still, and what only takes clicks has no drag to begin.
        let threshold =
            if kind == DragKind::Click { threshold.max(CLICK_SLACK * stage.view.scale_factor()) } else { threshold };
        self.captures.press(button, (entity, hit), threshold, kind == DragKind::DragLocked);
        self.trails.insert(button, (pixel, self.ray(pixel, &stage.view)));
        Some(())
    }

    fn ray(&self, pixel: Option<DVec2>, view: &View) -> Ray {
        let (view, pixel) =
            pixel.map(|pixel| (*view, pixel)).or_else(|| self.pointer.aim(view)).unwrap_or((*view, view.centre()));
        view.ray(pixel)
    }

    fn call(&mut self, events: Vec<DragEvent<(Entity, PressHit)>>, stage: &mut Stage) {
        for DragEvent { kind, button, target, delta, cancelled, .. } in events {
            self.tell(kind, Some(button), target, delta, cancelled, stage);
        }
    }

    /// Calls a listener. Hovering has no button.
    fn tell(
        &mut self,
        kind: DragKind,
        button: Option<Button>,
        (entity, hit): (Entity, PressHit),
        delta: DVec2,
        cancelled: bool,
        stage: &mut Stage,
    ) {
        let trail = button.and_then(|button| self.trails.get(&button).copied());
        // Under a crosshair it is the camera that moves, unless the drag is locked.
        let moved = if self.pointer.crosshair && kind != DragKind::DragLocked { DVec2::ZERO } else { delta };
        let pixel = trail.and_then(|(pixel, _)| pixel).map(|pixel| pixel + moved);
        let ray = self.ray(pixel, &stage.view);
        self.trails.extend(button.map(|button| (button, (pixel, ray))));
        self.trails.retain(|&other, _| Some(other) != button || !matches!(kind, DragKind::DragEnd | DragKind::Click));
        let node = if let Entity::Node(node) = entity { node.into() } else { Handle::NONE };
        let is_gone = node.is_some()
            && !stage.graph.is_valid_handle(node)
            && !matches!(kind, DragKind::DragEnd | DragKind::HoverLeave);
        let listener = self
            .listeners
            .get_mut(&(entity, kind))
            .filter(|(options, _)| !is_gone && button.is_none_or(|button| answers(entity, options, button)));
        let Some((_, callback)) = listener else { return };
        let info = self.info.get();
        self.info.0.set(super::PrimaryPointerInfo { screen_delta: info.screen_coordinates.map(|_| delta), ..info });
        let (button, hit, last_ray) = (
            button.unwrap_or(Button::Primary),
            PressHit { direction: delta.extend(0.0), ..hit },
            trail.map_or(ray, |(_, last)| last),
        );
        callback(&PointerDrag { kind, node, button, hit, delta, cancelled, ray, last_ray }, stage.graph);
    }
}

/// A widget takes any button.
fn answers(entity: Entity, options: &DragOptions, button: Button) -> bool {
    matches!(entity, Entity::Widget(_))
        || options.button == button
        || (options.button == Button::Primary && matches!(button, Button::Touch(_)))
}
