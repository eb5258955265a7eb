//! The select-and-drag tool: from input events to selections and drags.

mod button;
mod command;
mod context;
mod cutaway;
mod furnish;
mod hover;
mod layouts;
mod same;
mod select;
mod shown;
mod stroke;
mod tools;

pub use context::{Context, Response, Status};

use crate::apply::{Change, Transaction};
use crate::input::{Action, Input, Motion};
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::show::ghosts::Ghosts;
use crate::show::tint::Tint;
use crate::workbench::{Keystroke, Workbench};
use dragger_core::internal::{Button, Captures, Clicks};
use dragger_core::{Phase, Placement, Tool, ToolKind, View, ops};
use fyrox::core::pool::Handle;
use fyrox::gui::message::OsEvent;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;
use hover::Hover;
use layouts::{Grip, Handles};
use select::Picked;

/// Selects and drags the nodes of one scene.
///
/// Give it every mouse and keyboard event through [`handle`](Self::handle), with positions in the
/// viewport's pixels, and call [`tick`](Self::tick) once a frame. Call [`cancel`](Self::cancel)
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
/// assert_eq!(graph[cube].global_position().y, 0.0);
/// ```
pub struct Dragger {
    index: SceneIndex,
    bench: Workbench,
    captures: Captures<Pressed>,
    clicks: Clicks,
    /// The selection before the last click, which a double click goes one level further into.
    before_click: Vec<Handle<Node>>,
    /// The right button's press was a cancel, so its release is the tool's too.
    cancelled_by_button: bool,
    /// Whether the left button is down, and where the right one went down during a stroke that outlasts a press.
    is_pressed: bool,
    right_press: Option<DVec2>,
    hover: Hover,
    handles: Handles,
    ghosts: Ghosts,
    tool: ToolKind,
    chosen: Vec<String>,
    /// A model that the eyedropper has added to the catalogue.
    sampled: Option<ModelResource>,
    /// What the last stroke or command has to say, until the next.
    notice: Option<String>,
    /// A command that is left to the host.
    asked: Option<Action>,
    /// The latest command that has come from anything but a key.
    given: Option<dragger_core::Command>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// `on_prop` is whether a move would drag.
    Pressed {
        on_prop: bool,
    },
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
    /// A move would draw a box, and not drag.
    boxes: bool,
    /// The handle of a selected layout, which comes before anything else.
    grip: Option<Grip>,
}

/// What a stroke has done to the scene so far.
struct Dragging {
    transaction: Transaction,
    selection_before: Vec<Id>,
    /// What its undo step is called after, and by which verb if that is not the stroke's.
    subject: Option<String>,
    verb: Option<&'static str>,
    /// On the roots in hand, while they are blocked or do not stand.
    tint: Option<(fyrox::core::color::Color, Tint)>,
    /// The stroke's plan, if that is shown in the scene itself.
    live: Option<Change>,
}

impl Dragger {
    /// A tool for everything beneath `root`.
    pub fn new(graph: &Graph, root: Handle<Node>) -> Self {
        Self::with_index(SceneIndex::new(graph, root))
    }

    /// A tool for what an index has, which may be [`unread`](SceneIndex::unread).
    #[doc(hidden)]
    pub fn with_index(index: SceneIndex) -> Self {
        Self {
            index,
            bench: Workbench::default(),
            captures: Captures::default(),
            clicks: Clicks::default(),
            before_click: Vec::new(),
            cancelled_by_button: false,
            is_pressed: false,
            right_press: None,
            hover: Hover::default(),
            handles: Handles::default(),
            ghosts: Ghosts::default(),
            tool: ToolKind::Select,
            chosen: Vec::new(),
            sampled: None,
            notice: None,
            asked: None,
            given: None,
            state: State::Idle,
        }
    }

    /// What the tool knows of the scene.
    pub fn index(&self) -> &SceneIndex {
        &self.index
    }

    /// The same, to change.
    pub fn index_mut(&mut self) -> &mut SceneIndex {
        self.hover = Hover::default();
        self.bench.outdate();
        &mut self.index
    }

    /// Whether something is under way: a press, a box select, a drag, a path or a fall.
    pub fn is_active(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// Whether a drag or another stroke is under way, which [`cancel`](Self::cancel) would take back.
    pub fn is_dragging(&self) -> bool {
        matches!(self.state, State::Dragging(_))
    }

    /// Where the dragged prop is and why, during a drag.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.bench.placement().filter(|_| self.is_dragging())
    }

    /// What the editor must know to share the mouse and the keys with the tool.
    #[doc(hidden)]
    pub fn status(&self) -> Status {
        let preview = self.bench.preview();
        Status {
            is_pressed: self.is_active() && self.is_pressed,
            holds_new: matches!(&self.state, State::Dragging(dragging) if dragging.transaction.is_new()),
            is_endless: preview.is_some_and(|preview| preview.is_endless),
            is_playing: self.bench.phase() == Some(Phase::Playing),
            is_working: preview.is_some_and(|preview| preview.is_working),
            takes_number: self.takes_number(),
            is_typing: self.bench.is_typing(),
            aim_offset: preview.map(|preview| preview.aim_offset),
            memory: preview.map_or(0, |preview| preview.memory),
        }
    }

    /// Switches an action on or off. All start on.
    pub fn set_enabled(&mut self, action: Action, enabled: bool) {
        self.bench.set_enabled(action, enabled);
    }

    /// Gives the left button to a tool, or with `None` back to selecting and dragging.
    pub fn set_tool(&mut self, tool: Option<Box<dyn Tool<Handle<Node>>>>) {
        self.bench.tool = tool;
        if !self.is_active() {
            self.bench.end();
        }
    }

    /// Acts on one event.
    pub fn handle(&mut self, event: &OsEvent, context: &mut Context) -> Response {
        self.index.look_from(&context.view);
        if let Some(response) = self.type_key(event, context) {
            return response;
        }
        let own = self.offered(context.selection.len());
        let reading = Input::of_desk(event).map(|input| self.bench.read(&input, &context.preferences.keys, own));
        let mut response = match reading.unwrap_or_default() {
            (_, Some(order)) => Response::consumed(self.obey(order, context)),
            (Some(Motion::Pressed(Button::Primary)), _) => self.press(context),
            (Some(Motion::Released(Button::Primary)), _) => self.release(context),
            (Some(Motion::Pressed(Button::Secondary)), _) => self.press_right(context),
            (Some(Motion::Released(Button::Secondary)), _) => self.release_right(context),
            (Some(Motion::Moved { delta, .. }), _) => {
                if let (Some(event), State::Pressed { .. }) =
                    (self.captures.move_by(delta, |_| true).pop(), &self.state)
                {
                    self.cross_threshold(event.target, context);
                }
                Response::default()
            }
            _ => Response::default(),
        };
        if response.change.is_none() {
            response.change = self.advance(context);
        } else {
            self.update(context);
        }
        response
    }

    /// Whether a digit would be typed into a stroke now.
    fn takes_number(&self) -> bool {
        self.is_dragging() && self.bench.preview().is_some_and(|preview| preview.takes_number)
    }

    fn type_key(&mut self, event: &OsEvent, context: &mut Context) -> Option<Response> {
        if !self.takes_number() {
            return None;
        }
        if self.bench.type_key(event)? == Keystroke::Edit {
            self.update(context);
            return Some(Response::consumed(None));
        }
        let confirms = self.bench.phase() != Some(Phase::Waiting)
            && self.bench.release(&context.situation(&self.index, context.selection));
        Some(Response::consumed(if confirms { self.confirm(context) } else { None }))
    }

    /// Puts right what an audit of `tolerance` finds: one prop's fault, or every error.
    #[doc(hidden)]
    pub fn fix(&mut self, only: Option<Handle<Node>>, tolerance: f64, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        let plan = ops::fix(&self.index.targets(context.graph), only, tolerance, &context.preferences.settings);
        self.notice = plan.steps.is_empty().then(|| "No move would mend it without making another fault".to_owned());
        self.apply(&plan, context)
    }

    /// Follows the scene, the camera and the settings. It returns the undo step of a fall that has come to rest.
    pub fn tick(&mut self, context: &mut Context) -> Option<Change> {
        if !self.is_active() {
            let revision = self.index.revision();
            self.index.keep_fresh(context.graph);
            if self.index.revision() != revision {
                self.hover = Hover::default();
                self.bench.outdate();
            }
        }
        let change = self.advance(context);
        self.bench.before_drawing(&context.situation(&self.index, context.selection));
        change
    }

    fn advance(&mut self, context: &mut Context) -> Option<Change> {
        self.update(context);
        if self.bench.phase() == Some(Phase::Done) { self.confirm(context)?.if_any() } else { None }
    }

    /// It does nothing while the camera, the settings and the pointer are still.
    fn update(&mut self, context: &mut Context) {
        self.index.look_from(&context.view);
        self.follow_section(context);
        match (&self.state, self.cursor(&context.view)) {
            (State::Dragging(dragging), _) if !dragging.transaction.is_intact(context.graph) => {
                _ = self.cancel(context)
            }
            (State::Dragging(_), cursor) if cursor.is_some() || self.bench.phase() == Some(Phase::Playing) => {
                self.follow(context)
            }
            (State::Idle, Some(_)) if self.bench.tool.as_ref().is_some_and(|tool| tool.hovers()) => {
                self.bench.take_up_tool(&context.situation(&self.index, context.selection));
                self.hover = Hover::default();
                self.follow(context);
            }
            (State::Idle, None) => self.hide(context),
            (State::Idle, Some(cursor)) if self.bench.tool.is_none() => self.hover.follow(&self.index, cursor, context),
            (State::Pressed { .. }, _) => {}
            _ => self.hover = Hover::default(),
        }
        self.follow_handles(context);
    }

    fn follow_handles(&mut self, context: &Context) {
        let can_grab = self.bench.tool.is_none() && matches!(self.state, State::Idle | State::Pressed { .. });
        let cursor = self.cursor(&context.view).filter(|_| can_grab);
        self.handles.follow(&self.index, cursor, context);
        if self.handles.pointed().is_some() {
            self.hover = Hover::default();
        }
    }

    /// Ends whatever the left button began, and puts everything back. Says whether there was anything.
    pub fn cancel(&mut self, context: &mut Context) -> bool {
        self.captures.cancel(|_, _| true);
        self.hide(context);
        match std::mem::take(&mut self.state) {
            State::Idle => return false,
            State::Dragging(dragging) => _ = self.end(*dragging, None, context),
            State::Pressed { .. } | State::Boxing { .. } => {}
        }
        self.hover = Hover::default();
        true
    }

    /// Cancels, and forgets the keys and the pointer, whose releases it will not be told of.
    pub fn lose_focus(&mut self, context: &mut Context) {
        self.cancel(context);
        self.bench.read(&Input::FocusLost, &context.preferences.keys, |_| false);
        self.cancelled_by_button = false;
        self.pointer_left();
    }

    /// Says that the pointer has left the viewport, so that nothing is outlined.
    #[doc(hidden)]
    pub fn pointer_left(&mut self) {
        if !self.is_active() {
            self.bench.devices.pointer.leave();
            self.hover = Hover::default();
        }
    }

    /// Takes away what only follows the pointer.
    fn hide(&mut self, context: &mut Context) {
        self.ghosts.clear(context.graph);
        self.bench.outdate();
        self.hover = Hover::default();
    }

    fn cursor(&self, view: &View) -> Option<DVec2> {
        self.bench.devices.pointer.position(view)
    }
}
