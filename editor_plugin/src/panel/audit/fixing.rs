//! What Fix All would do, as ghosts and a count, until it is accepted.

use super::Id;
use crate::interaction_mode::DraggerMode;
use crate::panel::widgets;
use crate::viewport;
use dragger_fyrox::core::{Ghost, Plan, Step};
use dragger_fyrox::internal::Ghosts;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, UiNode};
use fyrox::scene::Scene;
use fyroxed_base::Editor;

pub struct Proposal {
    pub root: Handle<UiNode>,
    text: Handle<UiNode>,
    accept: Handle<Button>,
    decline: Handle<Button>,
    /// The plan, and the scene and the revision of it that it was made on.
    open: Option<(Plan<Id>, Handle<Scene>, u64)>,
    ghosts: Ghosts,
}

impl Proposal {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let text = widgets::note(ctx, "");
        let accept =
            widgets::button(ctx, "DraggerFixAccept", "Move Them", "Moves the props to their ghosts, as one undo step.");
        let decline = widgets::button(ctx, "DraggerFixDecline", "Leave Them", "Changes nothing.");
        let buttons = widgets::columns(ctx, &[accept.to_base(), decline.to_base()]);
        let root = StackPanelBuilder::new(WidgetBuilder::new().with_visibility(false).with_children([text, buttons]))
            .build(ctx)
            .to_base();
        Self { root, text, accept, decline, open: None, ghosts: Ghosts::default() }
    }

    pub fn offer(&mut self, plan: Plan<Id>, revision: u64, editor: &mut Editor) {
        let Some(scene) = viewport::scene(editor) else { return };
        let poses = plan.steps.iter().filter_map(Step::placement).flat_map(|placement| &placement.poses);
        let mended: FxHashSet<Id> = plan.steps.iter().filter_map(Step::subject).collect();
        let carried = poses.map(|pose| pose.id).collect::<FxHashSet<Id>>().len() - mended.len();
        let text = match (mended.len(), carried) {
            (0, _) => "No error has a safe move. A finding's own Fix moves it however far it must go.".to_owned(),
            (count, 0) => format!("Props to move: {count}. The green ghosts show where."),
            (count, _) => format!("Props to move: {count}, and {carried} on them. The green ghosts show where."),
        };
        let ui = editor.engine.user_interfaces.first();
        ui.send(self.text, TextMessage::Text(text));
        ui.send(self.accept, WidgetMessage::Enabled(!mended.is_empty()));
        ui.send(self.root, WidgetMessage::Visibility(true));
        let ghosts: Vec<Ghost<Id>> = plan.steps.iter().flat_map(Ghost::of).collect();
        self.ghosts.show(&ghosts, None, &mut editor.engine.scenes[scene].graph);
        self.open = Some((plan, scene, revision));
    }

    /// The plan, if the message accepts it.
    pub fn handle_message(&mut self, message: &UiMessage, editor: &mut Editor) -> Option<Plan<Id>> {
        let clicked = |button: Handle<Button>| matches!(message.data_from(button), Some(ButtonMessage::Click));
        (clicked(self.accept) || clicked(self.decline)).then(|| self.withdraw(editor))?.filter(|_| clicked(self.accept))
    }

    /// Withdraws a plan that is out of sight or out of date.
    pub fn update(&mut self, in_sight: bool, editor: &mut Editor) {
        let now = DraggerMode::of(editor).map(|mode| mode.dragger.index().revision());
        if self.open.as_ref().is_some_and(|(.., revision)| !in_sight || now != Some(*revision)) {
            self.withdraw(editor);
        }
    }

    pub fn withdraw(&mut self, editor: &mut Editor) -> Option<Plan<Id>> {
        let (plan, scene, _) = self.open.take()?;
        editor.engine.scenes.try_get_mut(scene).into_iter().for_each(|scene| self.ghosts.clear(&mut scene.graph));
        editor.engine.user_interfaces.first().send(self.root, WidgetMessage::Visibility(false));
        viewport::focus(editor);
        Some(plan)
    }
}
