//! The select-and-drag tool: from input events to selections and drags.

mod button;
mod command;
mod context;
mod hover;
mod select;
mod stroke;

pub use command::Command;
pub use context::{Context, Response};

use crate::apply::{Change, MOST_COPIED_NODES, Transaction};
use crate::input::{Action, Input, Keys, Motion, Order};
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::scene::props::roots_of;
use crate::show::tint::Tint;
use crate::show::{HudState, overlay};
use crate::workbench::Workbench;
use dragger_core::{Button, Captures, Clicks, Label, Placement, Tool, View, ops};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::OsEvent;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;
use hover::Hover;
use select::Picked;

const HINTED: &[Action] = &[
    Action::Cancel,
    Action::InvertSnap,
    Action::KeepOrientation,
    Action::Spin,
    Action::Tip,
    Action::Stamp,
    Action::LeaveLoad,
];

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
    bench: Workbench,
    captures: Captures<Pressed>,
    clicks: Clicks,
    /// The selection before the last click, which a double click goes one level further into.
    before_click: Vec<Handle<Node>>,
    /// The right button's press was a cancel, so its release is the tool's too.
    cancelled_by_button: bool,
    hover: Hover,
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

/// What a stroke has done to the scene so far.
struct Dragging {
    transaction: Transaction,
    selection_before: Vec<Id>,
    /// On the roots in hand, while they are blocked or do not stand.
    tint: Option<(fyrox::core::color::Color, Tint)>,
}

impl Dragger {
    /// A tool for everything beneath `root`.
    pub fn new(graph: &Graph, root: Handle<Node>) -> Self {
        Self {
            index: SceneIndex::new(graph, root),
            bench: Workbench::default(),
            captures: Captures::default(),
            clicks: Clicks::default(),
            before_click: Vec::new(),
            cancelled_by_button: false,
            hover: Hover::default(),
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
        self.bench.outdate();
        &mut self.index
    }

    /// Whether the left button is down on its account: a press, a box select or a drag.
    pub fn is_active(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// Where the dragged prop is and why, during a drag.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.bench.placement()
    }

    /// From the cursor to the pixel that the aim passes through, during a drag.
    pub fn aim_offset(&self) -> Option<DVec2> {
        self.bench.preview().map(|preview| preview.aim_offset)
    }

    /// Switches an action on or off. All start on.
    pub fn set_enabled(&mut self, action: Action, enabled: bool) {
        self.bench.set_enabled(action, enabled);
    }

    /// Gives the left button to a tool, or with `None` back to selecting and dragging.
    pub fn set_tool(&mut self, tool: Option<Box<dyn Tool<Handle<Node>>>>) {
        self.bench.tool = tool;
    }

    /// Acts on one event.
    pub fn handle(&mut self, event: &OsEvent, context: &mut Context) -> Response {
        self.index.look_from(&context.view);
        let (active, selected) = (self.is_active(), !context.selection.is_empty());
        let own = |action: Action| match action {
            Action::Cancel => active,
            Action::Lock => !active,
            Action::SelectCarried => !active && selected,
            _ => !active && selected && Action::COMMANDS.contains(&action),
        };
        let reading = Input::of_desk(event).map(|input| self.bench.read(&input, &context.preferences.keys, own));
        let response = match reading.unwrap_or_default() {
            (_, Some(order)) => Response::consumed(self.obey(order, context)),
            (Some(Motion::Pressed(Button::Primary)), _) => self.press(context),
            (Some(Motion::Released(Button::Primary)), _) => self.release(context),
            (Some(motion @ (Motion::Pressed(Button::Secondary) | Motion::Released(Button::Secondary))), _) => {
                let asks = matches!(motion, Motion::Pressed(_)) && self.bench.is_enabled(Action::Cancel);
                let cancels = asks && self.cancel(context);
                Response {
                    consumed: std::mem::replace(&mut self.cancelled_by_button, cancels) || cancels,
                    change: None,
                }
            }
            (Some(Motion::Moved { delta, .. }), _) => {
                if let (Some(event), State::Pressed) = (self.captures.move_by(delta, |_| true).pop(), &self.state) {
                    self.cross_threshold(event.target, context);
                }
                Response::default()
            }
            _ => Response::default(),
        };
        self.update(context);
        response
    }

    /// Puts right what an audit of `tolerance` finds: one prop's fault, or every error.
    pub fn fix(&mut self, only: Option<Handle<Node>>, tolerance: f64, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        let plan = ops::fix(&self.index.targets(context.graph), only, tolerance, &context.preferences.settings);
        self.apply(&plan, context)
    }

    /// Follows the camera and the settings. It does nothing while they and the pointer are still.
    pub fn update(&mut self, context: &mut Context) {
        self.index.look_from(&context.view);
        match (&self.state, self.cursor(&context.view)) {
            (State::Dragging(dragging), _) if !dragging.transaction.is_intact(context.graph) => {
                _ = self.cancel(context)
            }
            (State::Dragging(_), Some(_)) => self.follow(context),
            (State::Idle, Some(cursor)) if self.bench.tool.is_none() => self.hover.follow(&self.index, cursor, context),
            (State::Pressed, _) => {}
            _ => self.hover = Hover::default(),
        }
    }

    /// Ends whatever the left button began, and puts everything back. Says whether there was anything.
    pub fn cancel(&mut self, context: &mut Context) -> bool {
        self.captures.cancel(|_, _| true);
        match std::mem::take(&mut self.state) {
            State::Idle => return false,
            State::Dragging(dragging) => _ = self.end(*dragging, None, context),
            State::Pressed | State::Boxing { .. } => {}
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
    pub fn pointer_left(&mut self) {
        if !self.is_active() {
            self.bench.devices.pointer.leave();
            self.hover = Hover::default();
        }
    }

    /// The line above the viewport, during a drag.
    pub fn readout(&self, graph: &Graph) -> Option<String> {
        let (State::Dragging(dragging), Some(preview)) = (&self.state, self.bench.preview()) else { return None };
        let limit = || format!("A drag can copy at most {MOST_COPIED_NODES} nodes. Release, and drag again");
        let full = dragging.transaction.is_full().then(|| Label::Text(limit().into()));
        let name = |node: Id| graph.try_get_node(node).map(|node| node.name_owned()).unwrap_or_default();
        Some(Label::line(preview.labels.iter().chain(&full), name)).filter(|line| !line.is_empty())
    }

    /// What a [`Hud`](crate::Hud) should show now.
    pub fn hud(&self, graph: &Graph, view: &View, keys: &Keys) -> HudState {
        let mut state = HudState::default();
        if let Some(preview) = self.bench.preview() {
            let offered = |action: &Action| *action == Action::Cancel || preview.actions.contains(action);
            let page: Vec<Action> = HINTED.iter().copied().filter(offered).collect();
            state =
                HudState { readout: self.readout(graph), ..self.bench.hud(view, keys, ["Release", "Confirm"], &page) };
        }
        if let (&State::Boxing { from }, Some(to)) = (&self.state, self.cursor(view)) {
            state = HudState::on(view);
            state.marquee = Some([from.min(to), from.max(to)].map(|corner| corner / view.scale_factor()));
        }
        state
    }

    /// Adds the hover outline, or the grid and the box of a drag, to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        self.hover.boxes.iter().for_each(|corners| overlay::draw_box(lines, corners, overlay::HOVER, view));
        self.hover.load.iter().for_each(|corners| overlay::draw_box(lines, corners, overlay::LOAD, view));
        self.hover.sockets.iter().for_each(|&socket| overlay::draw_socket(lines, socket, view));
        self.bench.draw(lines, view);
    }

    fn cursor(&self, view: &View) -> Option<DVec2> {
        self.bench.devices.pointer.position(view)
    }

    fn obey(&mut self, order: Order, context: &mut Context) -> Option<Change> {
        match order {
            Order::Act(Action::Cancel) => _ = self.cancel(context),
            Order::Act(Action::Lock) => {
                let change = select::toggle_lock(self.index.root(), context);
                change.nodes().for_each(|node| self.index_mut().refresh_node(context.graph, node));
                return Some(change);
            }
            Order::Act(Action::SelectCarried) => return self.run(&Command::SelectCarried, context),
            _ if self.is_active() => self.steer(order, context),
            Order::Act(_) => {
                self.index_mut().refresh(context.graph);
                let roots = roots_of(context.graph, self.index.root(), context.selection);
                let plan = self.bench.obey(order, &context.situation(&self.index, &roots))?;
                return Some(Change::apply(&plan, context.graph, &mut self.index));
            }
            _ => {}
        }
        None
    }
}
