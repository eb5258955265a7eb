//! What the editor's tool and build mode share: from input, through a stroke, to plans and to what is shown.

mod typing;

pub use typing::Keystroke;

use crate::input::{Action, Devices, Input, Keys, Motion, Order, PointerType};
use crate::scene::Id;
use crate::scene::index::Targets;
use crate::show::section::Section;
use crate::show::{HudState, overlay, tags, tint};
use dragger_core::{Command, Frame, Phase, Pick, Placement, Plan, Preview, Settings, Step, Stroke, Tool, View};
use fyrox::fxhash::FxHashSet;
use fyrox::scene::debug::SceneDrawingContext;

/// More boxes than this would hide what they are about.
const MOST_BOXES: usize = 256;
const WHEEL: [&str; 2] = [if cfg!(target_os = "macos") { "Cmd+Wheel" } else { "Ctrl+Wheel" }, "Spin"];

/// What a front lends the workbench for one call.
pub struct Situation<'a> {
    pub level: Targets<'a>,
    pub view: View,
    pub keys: &'a Keys,
    pub settings: &'a Settings,
    /// The roots that a command acts on.
    pub selection: &'a [Id],
    /// A clock in seconds.
    pub time: f64,
}

#[derive(Default)]
pub struct Workbench {
    pub devices: Devices,
    pub section: Section,
    /// What the left button does, in place of the front's own gestures.
    pub tool: Option<Box<dyn Tool<Id>>>,
    /// The actions that a game has switched off.
    off: FxHashSet<Action>,
    stroke: Option<Box<dyn Stroke<Id>>>,
    /// Those of the stroke's actions that the front does not allow this time.
    withheld: &'static [Action],
    /// What the preview was computed from. `None` when something else has changed since.
    solved: Option<(dragger_core::Input, Settings)>,
    /// Whether the preview has all that is drawn.
    is_drawn: bool,
    /// What has been typed into the stroke.
    pub typed: String,
    /// The second page of hints is shown.
    more_keys: bool,
}

impl Workbench {
    pub fn set_enabled(&mut self, action: Action, enabled: bool) {
        _ = if enabled { self.off.remove(&action) } else { self.off.insert(action) };
    }

    pub fn is_enabled(&self, action: Action) -> bool {
        !self.off.contains(&action) && !self.withheld.contains(&action)
    }

    /// Follows an input. The actions on offer are the front's `own` and the stroke's.
    pub fn read(
        &mut self,
        input: &Input,
        keys: &Keys,
        own: impl Fn(Action) -> bool,
    ) -> (Option<Motion>, Option<Order>) {
        let strokes = |action: Action| {
            let takes =
                |actions: &[Action]| actions.contains(&action) || matches!(action, Action::Cancel | Action::MoreKeys);
            self.stroke.as_ref().is_some_and(|stroke| takes(stroke.preview().actions))
                && !self.withheld.contains(&action)
        };
        self.devices.read(input, keys, |action| !self.off.contains(&action) && (own(action) || strokes(action)))
    }

    pub fn frame<'a>(&self, now: &Situation<'a>) -> Frame<'a, Id> {
        let (view, cursor) = self.devices.pointer.aim(&now.view).unwrap_or((now.view, now.view.centre()));
        let holds = |action: Action| self.devices.holds(action, now.keys) && self.is_enabled(action);
        let mut frame = Frame::new(dragger_core::Input::new(view, cursor), now.settings);
        frame.input.invert_snap = holds(Action::InvertSnap);
        frame.input.keep_orientation = holds(Action::KeepOrientation);
        (frame.input.subtracts, frame.storey) = (holds(Action::Subtract), self.section.storey);
        (frame.selection, frame.revision, frame.time) = (now.selection, now.level.revision(), now.time);
        frame.typed = (!self.typed.is_empty()).then(|| self.typed.parse().ok()).flatten();
        frame
    }

    /// Has the tool begin a stroke, unless there is one.
    pub fn take_up_tool(&mut self, now: &Situation) {
        let stroke = self
            .tool
            .as_ref()
            .filter(|_| self.stroke.is_none())
            .and_then(|tool| tool.begin(&self.frame(now), &now.level));
        stroke.into_iter().for_each(|stroke| self.begin(stroke, &[]));
    }

    /// Offers a press to the stroke or else to the tool, and says whether a stroke is under way.
    pub fn press(&mut self, now: &Situation) -> bool {
        self.take_up_tool(now);
        self.tell(now, |stroke, frame| stroke.press(frame, &now.level));
        self.phase().is_some_and(|phase| phase != Phase::Waiting)
    }

    /// Tells the stroke of a release, and says whether that confirms it.
    pub fn release(&mut self, now: &Situation) -> bool {
        self.tell(now, |stroke, frame| stroke.release(frame, &now.level));
        matches!(self.phase(), Some(Phase::Held | Phase::Done))
    }

    fn tell(&mut self, now: &Situation, call: impl FnOnce(&mut dyn Stroke<Id>, &Frame<Id>)) {
        let frame = self.frame(now);
        if let Some(stroke) = self.stroke.as_deref_mut() {
            call(stroke, &frame);
        }
        self.outdate();
    }

    pub fn phase(&self) -> Option<Phase> {
        self.preview().map(|preview| preview.phase)
    }

    /// Ends the stroke, unless it waits for another go.
    pub fn start_over(&mut self, confirmed: bool) {
        self.typed.clear();
        self.outdate();
        if !self.stroke.as_mut().is_some_and(|stroke| stroke.start_over(confirmed)) {
            self.end();
        }
    }

    pub fn begin(&mut self, stroke: Box<dyn Stroke<Id>>, withheld: &'static [Action]) {
        (self.stroke, self.withheld, self.solved) = (Some(stroke), withheld, None);
        self.typed.clear();
        self.more_keys = false;
    }

    /// Drops the stroke.
    pub fn end(&mut self) {
        self.typed.clear();
        (self.stroke, self.withheld) = (None, &[]);
    }

    /// What confirming the stroke would do.
    pub fn plan(&self) -> Option<Plan<Id>> {
        self.stroke.as_ref().map(|stroke| stroke.plan())
    }

    pub fn preview(&self) -> Option<&Preview<Id>> {
        self.stroke.as_ref().map(|stroke| stroke.preview())
    }

    pub fn placement(&self) -> Option<&Placement<Id>> {
        self.preview()?.placement.as_ref()
    }

    /// Says that the level may have changed.
    pub fn outdate(&mut self) {
        self.solved = None;
    }

    /// Whether the preview is out of date.
    pub fn is_stale(&self, now: &Situation) -> bool {
        self.solved != Some((self.frame(now).input, *now.settings)) || self.phase() == Some(Phase::Playing)
    }

    /// Brings the preview up to date, and says whether it had to.
    pub fn update(&mut self, now: &Situation) -> bool {
        let (frame, stale) = (self.frame(now), self.is_stale(now));
        self.solved = Some((frame.input, *now.settings));
        self.is_drawn &= !stale;
        self.stroke.as_mut().filter(|_| stale).map(|stroke| stroke.update(&frame, &now.level)).is_some()
    }

    /// Completes the preview for a frame that is about to be drawn.
    pub fn before_drawing(&mut self, now: &Situation) {
        let frame = self.frame(now);
        if let Some(stroke) = self.stroke.as_mut().filter(|_| !std::mem::replace(&mut self.is_drawn, true)) {
            stroke.before_drawing(&frame, &now.level);
        }
    }

    /// Whether the stroke lists an action as its own.
    pub fn takes(&self, action: Action) -> bool {
        self.preview().is_some_and(|preview| action == Action::MoreKeys || preview.actions.contains(&action))
    }

    /// What a command comes to for the stroke under way, if that takes it.
    pub fn order_for(&self, command: &Command, settings: &Settings) -> Option<Order> {
        let action = command.action();
        match *command {
            Command::Turn(degrees) if self.takes(Action::Spin) => Some(Order::Spin(degrees / settings.spin_step)),
            _ if *command == action.command() && self.takes(action) => Some(Order::Act(action)),
            _ => None,
        }
    }

    /// Passes an order to the stroke. The front carries out the plan that may come of it.
    pub fn steer(&mut self, order: Order, now: &Situation) -> Option<Plan<Id>> {
        let frame = self.frame(now);
        self.outdate();
        match (order, self.stroke.as_mut()?) {
            (Order::Act(Action::MoreKeys), _) => self.more_keys ^= true,
            (Order::Act(action), stroke) => return stroke.act(action, &frame, &now.level),
            (Order::Spin(notches), stroke) => stroke.spin(notches * now.settings.spin_step),
            (Order::Nothing, _) => {}
        }
        None
    }

    /// Has the stroke go on with other prefabs, and says whether it does.
    pub fn choose(&mut self, picks: &[Pick], level: &Targets) -> bool {
        self.outdate();
        self.stroke.as_mut().is_some_and(|stroke| stroke.choose(picks, level))
    }

    /// Tells the stroke of a step that the front has taken.
    pub fn took(&mut self, step: &Step<Id>, added: Vec<Id>) {
        if let Some(stroke) = &mut self.stroke {
            stroke.took(step, added);
        }
    }

    /// The markers and the hints. The first page is `first` and the front's `page`, and the second has the stroke's other actions.
    pub fn hud(&self, view: &View, keys: &Keys, first: &[[&str; 2]], page: &[Action]) -> HudState {
        let mut state = HudState::on(view);
        self.placement().into_iter().for_each(|placement| state.show_placement(placement, view));
        let corners = self.placement().map_or(&[][..], |placement| &placement.corners);
        state.tags = self.preview().map(|preview| tags::lay_out(&preview.measures, corners, view)).unwrap_or_default();
        let pointer = &self.devices.pointer;
        let drawn = pointer.crosshair || pointer.kind == Some(PointerType::Pad);
        state.cursor = pointer.position(view).filter(|_| drawn).map(|pixel| pixel / view.scale_factor());

        let (first, mut actions) = match self.preview() {
            Some(preview)
                if self.more_keys
                    && self.is_enabled(Action::MoreKeys)
                    && preview.actions.iter().any(|action| !page.contains(action)) =>
            {
                let others = preview.actions.iter().filter(|action| !page.contains(action));
                (if preview.takes_number { &[WHEEL, ["0-9", "Gap"]][..] } else { &[WHEEL] }, others.copied().collect())
            }
            // A row's outlines need its key beside them.
            Some(preview) if !preview.outlines.is_empty() && preview.actions.contains(&Action::FillRow) => {
                (first, [page, &[Action::FillRow]].concat())
            }
            _ => (first, page.to_vec()),
        };
        let has_more = |preview: &&Preview<Id>| preview.actions.iter().any(|action| !page.contains(action));
        actions.extend(self.preview().filter(has_more).map(|_| Action::MoreKeys));
        let hint = |action: Action| {
            let label = action.listing().idle_hint.filter(|_| self.stroke.is_none()).unwrap_or(action.label());
            Some((self.devices.cap(action, keys).filter(|_| self.is_enabled(action))?, label.to_owned()))
        };
        state.hints = first
            .iter()
            .map(|hint| hint.map(str::to_owned).into())
            .chain(actions.into_iter().filter_map(hint))
            .collect();
        if self.asks_for_a_number() {
            state.hints.push(("0-9".to_owned(), "Type a Number".to_owned()));
        }
        state
    }

    /// Adds the preview's lines to a scene's.
    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        let Some(preview) = self.preview() else { return };
        if self.is_enabled(Action::FillRow) || !preview.actions.contains(&Action::FillRow) {
            preview.outlines.iter().for_each(|corners| overlay::draw_box(lines, corners, overlay::HOVER, view));
        }
        preview
            .refused
            .iter()
            .take(MOST_BOXES)
            .for_each(|corners| overlay::draw_box(lines, corners, tint::BLOCKED.to_opaque(), view));
        preview.measures.iter().for_each(|&line| overlay::draw_measure(lines, line, view));
        preview.lines.iter().for_each(|&line| overlay::draw_bold_line(lines, line, overlay::LOAD, view));
        preview.placement.iter().for_each(|placement| overlay::draw_placement(lines, placement, view));
    }
}
