//! The select-and-drag tool: from input events to selections and drags.

mod arrange;
mod controls;
mod hover;
mod select;
mod show;

use crate::change::Change;
use crate::convert::pixel;
use crate::index::{Form, SceneIndex};
use crate::keys::{Action, Keyboard};
use crate::preferences::Preferences;
use crate::session::{Press, Session};
use dragger_core::{Button, Captures, Clicks, Input, Placement, Release, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;
use hover::Hover;
use select::Picked;

/// What the host lends the tool for one call.
#[non_exhaustive]
pub struct Context<'a> {
    /// The scene.
    pub graph: &'a mut Graph,
    /// The selected nodes, which the tool may change.
    pub selection: &'a mut Vec<Handle<Node>>,
    /// The camera.
    pub view: View,
    /// The settings and the keys.
    pub preferences: &'a Preferences,
    /// A clock in seconds, which tells a double click from two clicks.
    pub time: f64,
}

impl<'a> Context<'a> {
    /// Gathers what the tool needs.
    pub fn new(
        graph: &'a mut Graph,
        selection: &'a mut Vec<Handle<Node>>,
        view: View,
        preferences: &'a Preferences,
        time: f64,
    ) -> Self {
        Self { graph, selection, view, preferences, time }
    }

    /// The drag threshold in the view's pixels.
    fn threshold(&self) -> f64 {
        self.preferences.settings.drag_threshold_px * self.view.scale_factor()
    }
}

/// What came of an event.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Response {
    /// The event was the tool's, and nothing else should act on it.
    pub consumed: bool,
    /// An undo step, which is in the scene already.
    pub change: Option<Change>,
}

impl Response {
    fn consumed(change: Option<Change>) -> Self {
        Self { consumed: true, change: change.and_then(Change::if_any) }
    }
}

/// Selects and drags the nodes of one scene.
///
/// Give it every mouse and keyboard event through [`handle`](Self::handle), with positions in the
/// viewport's pixels, and call [`update`](Self::update) once a frame. Call [`cancel`](Self::cancel)
/// before anything else edits, saves or closes the scene.
pub struct Dragger {
    index: SceneIndex,
    keyboard: Keyboard,
    cursor: Option<DVec2>,
    captures: Captures<Pressed>,
    clicks: Clicks,
    /// The selection before the last click, which a double click goes one level further into.
    before_click: Vec<Handle<Node>>,
    /// The right button's press was a cancel, so its release is the tool's too.
    cancelled_by_button: bool,
    hover: Hover,
    /// The second page of hints is shown.
    more_keys: bool,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Pressed,
    Boxing {
        from: DVec2,
    },
    Dragging(Box<Dragging>),
}

/// What the left button was pressed on.
#[derive(Clone)]
struct Pressed {
    at: DVec2,
    picked: Option<Picked>,
    view: View,
    with_ctrl: bool,
}

struct Dragging {
    session: Session,
    selection_before: Vec<Handle<Node>>,
    /// What the present pose was computed from. `None` when a key has changed the drag since.
    solved: Option<(Input, dragger_core::Settings)>,
}

impl Dragger {
    /// A tool for everything beneath `root`.
    pub fn new(graph: &Graph, root: Handle<Node>) -> Self {
        Self {
            index: SceneIndex::new(graph, root),
            keyboard: Keyboard::default(),
            cursor: None,
            captures: Captures::default(),
            clicks: Clicks::default(),
            before_click: Vec::new(),
            cancelled_by_button: false,
            hover: Hover::default(),
            more_keys: false,
            state: State::Idle,
        }
    }

    /// What the tool knows of the scene.
    pub fn index(&self) -> &SceneIndex {
        &self.index
    }

    /// The same, for telling it what the host has changed.
    pub fn index_mut(&mut self) -> &mut SceneIndex {
        self.hover = Hover::default();
        if let State::Dragging(dragging) = &mut self.state {
            dragging.solved = None;
        }
        &mut self.index
    }

    /// Whether the left button is down on its account: a press, a box select or a drag.
    pub fn is_active(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// Where the dragged prop is and why, during a drag.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.session().map(|session| session.drag.placement())
    }

    /// From the cursor to the pixel that the aim passes through, during a drag.
    pub fn aim_offset(&self) -> Option<DVec2> {
        self.session().map(|session| session.drag.aim_offset())
    }

    /// Acts on one event.
    pub fn handle(&mut self, event: &OsEvent, context: &mut Context) -> Response {
        let response = match *event {
            OsEvent::CursorMoved { position } if pixel(position).is_finite() => {
                let delta = self.cursor.replace(pixel(position)).map(|from| pixel(position) - from).unwrap_or_default();
                if let (Some(event), State::Pressed) = (self.captures.move_by(Some(delta), |_| true).pop(), &self.state)
                {
                    self.cross_threshold(event.target, context);
                }
                Response::default()
            }
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed } => self.press(context),
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released } => self.release(context),
            OsEvent::MouseInput { button: MouseButton::Right, state } => {
                let cancels = state == ButtonState::Pressed && self.cancel(context);
                Response {
                    consumed: std::mem::replace(&mut self.cancelled_by_button, cancels) || cancels,
                    change: None,
                }
            }
            OsEvent::KeyboardInput { button, state, .. } => self.key(button, state, context),
            OsEvent::MouseWheel(_, notches) => self.wheel(notches, context),
            OsEvent::KeyboardModifiers(modifiers) => {
                self.keyboard.modifiers = modifiers;
                Response::default()
            }
            _ => Response::default(),
        };
        self.update(context);
        response
    }

    /// Starts to drag a node that the host has just added, by its foot. Releasing the left button
    /// makes adding and placing it one undo step, and a cancel removes it.
    pub fn drag_new(&mut self, node: Handle<Node>, context: &mut Context) {
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        if let Some(session) = Session::begin_new(context.graph, &mut self.index, node, &context.view) {
            let selection_before = std::mem::replace(context.selection, vec![node]);
            self.state = State::Dragging(Box::new(Dragging { session, selection_before, solved: None }));
            self.update(context);
        }
    }

    /// Follows the camera and the settings. It does nothing while they and the pointer are still.
    pub fn update(&mut self, context: &mut Context) {
        self.index.look_from(context.view.eye());
        if self.session().is_some_and(|session| !session.is_intact(context.graph)) {
            self.cancel(context);
        }
        match (&mut self.state, self.cursor) {
            (State::Dragging(dragging), Some(cursor)) => {
                let Preferences { settings, keys, .. } = context.preferences;
                let mut input = Input::new(context.view, cursor);
                input.invert_snap = self.keyboard.is_held(keys.get(Action::InvertSnap));
                input.keep_orientation = self.keyboard.is_held(keys.get(Action::KeepOrientation));
                if dragging.solved.replace((input, *settings)) != Some((input, *settings)) {
                    dragging.session.update(context.graph, &self.index, &input, settings);
                }
            }
            (State::Idle, Some(cursor)) => self.hover.follow(&self.index, cursor, context),
            (State::Pressed, _) => {}
            _ => self.hover = Hover::default(),
        }
    }

    /// Ends whatever the left button began, and puts everything back. Says whether there was anything.
    pub fn cancel(&mut self, context: &mut Context) -> bool {
        self.captures.cancel(|_, _| true);
        match std::mem::take(&mut self.state) {
            State::Idle => return false,
            State::Dragging(dragging) => {
                dragging.session.cancel(context.graph, &mut self.index);
                *context.selection = dragging.selection_before;
                context.selection.retain(|&node| context.graph.is_valid_handle(node));
            }
            State::Pressed | State::Boxing { .. } => {}
        }
        self.hover = Hover::default();
        true
    }

    /// Cancels, and forgets the keys and the pointer, whose releases it will not be told of.
    pub fn lose_focus(&mut self, context: &mut Context) {
        self.cancel(context);
        (self.keyboard, self.cancelled_by_button) = (Keyboard::default(), false);
        self.pointer_left();
    }

    /// Says that the pointer has left the viewport, so that nothing is outlined.
    pub fn pointer_left(&mut self) {
        if !self.is_active() {
            (self.cursor, self.hover) = (None, Hover::default());
        }
    }

    fn session(&self) -> Option<&Session> {
        match &self.state {
            State::Dragging(dragging) => Some(&dragging.session),
            _ => None,
        }
    }

    fn press(&mut self, context: &mut Context) -> Response {
        self.cancel(context);
        let Some(cursor) = self.cursor else {
            return Response::default();
        };
        let picked = select::pick(&self.index, cursor, context);
        let pressed = Pressed { at: cursor, picked, view: context.view, with_ctrl: self.keyboard.modifiers.control };
        self.captures.press(Button::Primary, pressed, context.threshold(), false);
        self.state = State::Pressed;
        Response::consumed(None)
    }

    fn cross_threshold(&mut self, Pressed { at, picked, view, with_ctrl }: Pressed, context: &mut Context) {
        let picked = picked.filter(|picked| !with_ctrl && !picked.locked && picked.form != Form::Terrain);
        (self.clicks, self.hover) = Default::default();
        self.state =
            picked.and_then(|picked| self.begin_drag(&picked, &view, context)).unwrap_or(State::Boxing { from: at });
    }

    fn begin_drag(&mut self, picked: &Picked, view: &View, context: &mut Context) -> Option<State> {
        let (root, graph) = (self.index.root(), &*context.graph);
        let selected = select::selected_roots(graph, root, picked, context.selection);
        let roots = selected.clone().unwrap_or_else(|| vec![picked.prop]);
        // A group has its own profile, not that of whichever member was pressed.
        let part = if roots[0] == picked.prop { picked.node } else { roots[0] };
        let profile = self.index.profile(graph, part, roots[0]);
        let press = Press { roots, profile, point: picked.point, view };
        let session = Session::begin(context.graph, &mut self.index, press, &context.preferences.settings)?;
        let selection_before = context.selection.clone();
        if selected.is_none() {
            *context.selection = vec![picked.prop];
        }
        Some(State::Dragging(Box::new(Dragging { session, selection_before, solved: None })))
    }

    fn release(&mut self, context: &mut Context) -> Response {
        let before = context.selection.clone();
        let modifiers = self.keyboard.modifiers;
        match (std::mem::take(&mut self.state), self.captures.release(Button::Primary)) {
            (State::Pressed, Some(Release::Click(Pressed { at, picked, .. }))) => {
                let double =
                    self.clicks.click(at, context.time, context.threshold()) && !modifiers.shift && !modifiers.control;
                match picked.filter(|_| double) {
                    Some(picked) => {
                        *context.selection = vec![select::further_in(context.graph, &picked, &self.before_click)]
                    }
                    None => select::click(picked.map(|picked| picked.prop), modifiers, context.selection),
                }
                self.before_click.clone_from(&before);
            }
            (State::Boxing { from }, _) => {
                let inside = select::inside_box(&self.index, from, self.cursor.unwrap_or(from), context);
                select::replace_or_add(inside, modifiers.shift, context.selection);
            }
            (State::Idle | State::Pressed, _) => return Response::default(),
            (State::Dragging(dragging), _) => {
                let Dragging { session, selection_before, .. } = *dragging;
                let change = session.confirm(context.graph, &mut self.index);
                if change.is_none() {
                    context.selection.clone_from(&selection_before);
                }
                return Response::consumed(change.map(|change| change.selected(selection_before, context.selection)));
            }
        }
        Response::consumed(Some(Change::new("Change Selection").selected(before, context.selection)))
    }
}
