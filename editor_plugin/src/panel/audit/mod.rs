//! The page that lists what floats, is sunk or overlaps.

mod fixing;
mod ignore;
mod job;
mod list;

use super::widgets;
use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::Preferences;
use fixing::Proposal;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, UiNode};
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use job::{Job, Progress};
use list::List;

const TOLERANCE: f64 = 1e-3;

type Id = Handle<Node>;

pub struct AuditPage {
    pub root: Handle<UiNode>,
    run: Handle<Button>,
    fix_all: Handle<Button>,
    ignore_prop: Handle<Button>,
    ignore_model: Handle<Button>,
    status: Handle<UiNode>,
    proposal: Proposal,
    list: List,
    job: Option<Job>,
    /// The scene that the job and the list are about.
    scene: Option<Uuid>,
    /// And the revision of it. The list is made again when that changes.
    revision: u64,
}

impl AuditPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let run = widgets::button(
            ctx,
            "DraggerAudit",
            "Run Audit",
            "Lists the props that float, are sunk or overlap by more than 1 mm.",
        );
        let fix_all = widgets::button(
            ctx,
            "DraggerFixAll",
            "Fix All",
            "Shows where the errors would go, and asks. It leaves the notes alone.",
        );
        let ignore_prop = widgets::button(
            ctx,
            "DraggerIgnoreProp",
            "Ignore Prop",
            "Turns Audit off in the selected props' profiles.",
        );
        let ignore_model =
            widgets::button(ctx, "DraggerIgnoreModel", "Ignore Model", "The same for every instance of their models.");
        let (status, proposal, list) = (widgets::note(ctx, ""), Proposal::new(ctx), List::new(ctx));
        let rows = [
            widgets::columns(ctx, &[run.to_base(), fix_all.to_base()]),
            widgets::columns(ctx, &[ignore_prop.to_base(), ignore_model.to_base()]),
            status,
            proposal.root,
            list.root,
        ];
        let root = StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base();
        Self {
            root,
            run,
            fix_all,
            ignore_prop,
            ignore_model,
            status,
            proposal,
            list,
            job: None,
            scene: None,
            revision: 0,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Acts on a message, and says whether it was an edit of the preferences.
    pub fn handle_message(&mut self, message: &UiMessage, preferences: &mut Preferences, editor: &mut Editor) -> bool {
        let only = self.list.handle_message(message, preferences, editor);
        let clicked = |button: Handle<Button>| matches!(message.data_from(button), Some(ButtonMessage::Click));
        let accepted = self.proposal.handle_message(message, editor);
        let ignores = clicked(self.ignore_prop) || clicked(self.ignore_model);
        if only.is_none() && accepted.is_none() && !ignores && !clicked(self.run) && !clicked(self.fix_all) {
            return false;
        }
        self.proposal.withdraw(editor);
        if ignores {
            ignore::selection(clicked(self.ignore_model), preferences, editor);
        }
        viewport::edit(editor, preferences, |dragger, context| match accepted {
            Some(plan) => dragger.apply(&plan, context),
            None => dragger.fix(Some(only?), TOLERANCE, context),
        });
        // The rows are about to go, and no hotkey works while a widget that has gone has the focus.
        viewport::focus(editor);
        self.start(clicked(self.fix_all), preferences, editor);
        ignores
    }

    /// With `with_plan` it goes on to propose the fixes.
    pub fn start(&mut self, with_plan: bool, preferences: &Preferences, editor: &mut Editor) {
        viewport::edit(editor, preferences, |dragger, context| {
            dragger.index_mut().refresh(context.graph);
            self.revision = dragger.index().revision();
            None
        });
        self.job = Some(Job::new(with_plan, self.list.scope(editor)));
        self.scene = Some(editor.scenes.current_scene_entry_ref().id);
    }

    pub fn follow_selection(&mut self) {
        self.list.follow_selection();
    }

    /// Shows the job's progress, or its findings. Markers and ghosts go while the page is hidden.
    pub fn update(&mut self, preferences: &Preferences, editor: &mut Editor) {
        let in_sight = editor.engine.user_interfaces.first()[self.root].is_globally_visible();
        let mut status = None;
        if self.scene.take_if(|scene| *scene != editor.scenes.current_scene_entry_ref().id).is_some() {
            (self.job, status) = (None, Some(String::new()));
            self.list.set(&[], editor);
        }
        let has_changed = DraggerMode::of(editor)
            .is_some_and(|mode| !mode.dragger.is_active() && mode.dragger.index().revision() != self.revision);
        if in_sight && has_changed && self.scene.is_some() && self.job.is_none() {
            self.start(false, preferences, editor);
        }
        match self.job.as_mut().map(|job| job.advance(&mut self.revision, &preferences.settings, editor)) {
            Some(Progress::Working(text)) => status = Some(text),
            Some(Progress::Done(outcome)) => {
                let (findings, plan) =
                    outcome.as_ref().map_or((&[][..], None), |(findings, plan)| (findings, plan.as_ref()));
                let counts = self.list.set(findings, editor);
                let failure = "The audit failed. See the console for the cause.";
                (self.job, status) = (None, Some(if outcome.is_some() { counts } else { failure.to_owned() }));
                plan.into_iter().for_each(|plan| self.proposal.offer(plan.clone(), self.revision, editor));
            }
            None => {}
        }
        status
            .into_iter()
            .for_each(|text| editor.engine.user_interfaces.first().send(self.status, TextMessage::Text(text)));
        self.proposal.update(in_sight && self.scene.is_some(), editor);
        self.list.update(in_sight, editor);
    }
}
