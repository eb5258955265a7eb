//! The select-and-drag tool: from input events to selections and drags.

mod arrange;
mod button;
mod context;
mod controls;
mod hover;
mod select;
mod show;

pub use context::{Context, Response};

use crate::convert::pixel;
use crate::index::SceneIndex;
use crate::keys::{Action, Keyboard};
use crate::preferences::Preferences;
use crate::session::Session;
use dragger_core::{Captures, Clicks, Input, Placement, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;
use hover::Hover;
use select::Picked;

/// Selects and drags the nodes of one scene.
///
/// Give it every mouse and keyboard event through [`handle`](Self::handle), with positions in the
/// viewport's pixels, and call [`update`](Self::update) once a frame. Call [`cancel`](Self::cancel)
/// before anything else edits, saves or closes the scene.
///
/// ```
/// use dragger_fyrox::core::Lens;
/// use dragger_fyrox::glam::{dvec2, dvec3};
/// use dragger_fyrox::{Context, Dragger, History, Preferences, View};
/// use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
/// # use fyrox::scene::mesh::{MeshBuilder, surface::{Surface, SurfaceData, SurfaceResource}};
/// # let mut graph = fyrox::scene::graph::Graph::new();
/// # let cube = SurfaceResource::new_embedded(SurfaceData::make_cube(fyrox::core::algebra::Matrix4::identity()));
/// # let cube = MeshBuilder::new(Default::default()).with_surfaces(vec![Surface::new(cube)]).build(&mut graph);
/// # graph.update_hierarchical_data();
///
/// // A unit cube is half in the ground, in the middle of the picture.
/// let lens = Lens::Perspective { fov: 1.0 };
/// let view = View::looking_at(dvec3(0.0, 5.0, 5.0), dvec3(0.0, 0.0, 0.0), lens, dvec2(800.0, 600.0));
/// let (mut dragger, mut history) = (Dragger::new(&graph, graph.get_root()), History::default());
/// let (mut selection, preferences) = (Vec::new(), Preferences::default());
///
/// let to = |x| OsEvent::CursorMoved { position: [x, 300.0].into() };
/// let button = |state| OsEvent::MouseInput { button: MouseButton::Left, state };
/// for event in [to(400.0), button(ButtonState::Pressed), to(600.0), button(ButtonState::Released)] {
///     let response = dragger.handle(&event, &mut Context::new(&mut graph, &mut selection, view, &preferences, 0.0));
///     response.change.into_iter().for_each(|change| history.push(&mut graph, change));
/// }
/// assert_eq!(graph[cube].global_position().y, 0.5);
///
/// history.undo(&mut graph, &mut selection);
/// dragger.index_mut().refresh(&graph);
/// assert_eq!(graph[cube].global_position().y, 0.0);
/// ```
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
}
