//! The page that lists what floats, is sunk or overlaps.

use super::widgets;
use crate::viewport;
use dragger_fyrox::core::{Audit, Finding, Target};
use dragger_fyrox::{Preferences, Response};
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, UiNode};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyroxed_base::scene::commands::ChangeSelectionCommand;
use fyroxed_base::scene::{GameScene, Selection};
use fyroxed_base::world::selection::GraphSelection;
use fyroxed_base::{Editor, Message};
use std::sync::Arc;
use std::thread::JoinHandle;

const TOLERANCE: f64 = 1e-3;
/// More rows than this would slow the whole editor's UI.
const MOST_ROWS: usize = 200;

type Findings = Vec<Finding<Handle<Node>>>;

type Job = (Arc<Audit<Handle<Node>>>, JoinHandle<Findings>);

pub struct AuditPage {
    pub root: Handle<UiNode>,
    run: Handle<Button>,
    fix_all: Handle<Button>,
    status: Handle<UiNode>,
    list: Handle<UiNode>,
    /// Each row's prop, the button that frames it and the one that fixes it.
    rows: Vec<(Handle<Node>, Handle<Button>, Handle<Button>)>,
    job: Option<Job>,
    /// The scene that the job and the rows are about.
    scene: Option<Uuid>,
}

fn pair(ctx: &mut BuildContext, [left, right]: [Handle<Button>; 2], last: Column) -> Handle<UiNode> {
    ctx[right].set_column(1);
    let grid = GridBuilder::new(WidgetBuilder::new().with_child(left).with_child(right));
    grid.add_row(Row::strict(26.0)).add_column(Column::stretch()).add_column(last).build(ctx).to_base()
}

fn describe(finding: &Finding<Handle<Node>>, graph: &Graph) -> (String, String) {
    let name = |node: Handle<Node>| graph.try_get_node(node).map(|node| node.name_owned()).unwrap_or_default();
    let (start, metres) = (format!("{}: {}", name(finding.prop), finding.fault), finding.fix.length());
    match finding.other {
        Some(Target::Prop(other)) => {
            (format!("{start}, {metres:.3} m"), format!("Measured to {}. Click to frame it.", name(other)))
        }
        Some(_) => (format!("{start}, {metres:.3} m"), "Measured to the ground. Click to frame it.".to_owned()),
        None => (format!("{start} over nothing"), "Click to frame it.".to_owned()),
    }
}

impl AuditPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let run = widgets::button(
            ctx,
            "DraggerAudit",
            "Run Audit",
            "Lists the props that float, are sunk or overlap by more than 1 mm.",
        );
        let fix_all =
            widgets::button(ctx, "DraggerFixAll", "Fix All", "Moves them all into contact, as one undo step.");
        let (buttons, status) = (pair(ctx, [run, fix_all], Column::stretch()), widgets::note(ctx, ""));
        let list = StackPanelBuilder::new(WidgetBuilder::new()).build(ctx).to_base();
        let root =
            StackPanelBuilder::new(WidgetBuilder::new().with_children([buttons, status, list])).build(ctx).to_base();
        Self { root, run, fix_all, status, list, rows: Vec::new(), job: None, scene: None }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn handle_message(&mut self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        if !matches!(message.data(), Some(ButtonMessage::Click)) {
            return;
        }
        if let Some(&(node, ..)) = self.rows.iter().find(|row| message.is_from(row.1)) {
            if graph(editor).is_some_and(|graph| graph.is_valid_handle(node)) {
                editor
                    .message_sender
                    .do_command(ChangeSelectionCommand::new(Selection::new(GraphSelection::from_list(vec![node]))));
                editor.message_sender.send(Message::FocusObject(node));
            }
            return;
        }
        let only = self.rows.iter().find(|row| message.is_from(row.2)).map(|row| row.0);
        let fixes = only.is_some() || message.is_from(self.fix_all);
        if !fixes && !message.is_from(self.run) {
            return;
        }
        // The rows are about to go, and no hotkey works while a widget that has gone has the focus.
        editor.engine.user_interfaces.first().send(editor.scene_viewer.frame(), WidgetMessage::Focus);
        crate::previews::leave(editor);
        let mut audit = None;
        viewport::with_tool(editor, preferences, |dragger, context| {
            let mut response = Response::default();
            response.change = if fixes { dragger.fix(only, TOLERANCE, context) } else { None };
            dragger.index_mut().refresh(context.graph);
            audit = Some(Arc::new(dragger.index().audit(context.graph, &preferences.settings, TOLERANCE)));
            response
        });
        self.scene = Some(editor.scenes.current_scene_entry_ref().id);
        self.job =
            audit.and_then(|audit| Some((audit.clone(), std::thread::Builder::new().spawn(move || audit.run()).ok()?)));
    }

    /// Shows the job's progress, or its findings.
    pub fn update(&mut self, editor: &mut Editor) {
        if self.scene.take_if(|scene| *scene != editor.scenes.current_scene_entry_ref().id).is_some() {
            self.job = None;
            self.show(String::new(), Vec::new(), editor);
        }
        if let Some((_, thread)) = self.job.take_if(|(_, thread)| thread.is_finished()) {
            let (status, findings) = match thread.join() {
                Ok(findings) if findings.is_empty() => ("Nothing floats, is sunk or overlaps.".to_owned(), findings),
                Ok(findings) if findings.len() > MOST_ROWS => {
                    (format!("Findings: {}. These are the first {MOST_ROWS}.", findings.len()), findings)
                }
                Ok(findings) => (format!("Findings: {}", findings.len()), findings),
                Err(_) => ("The audit failed. See the console for the cause.".to_owned(), Vec::new()),
            };
            self.show(status, findings, editor);
        } else if let Some((done, all)) = self.job.as_ref().map(|(audit, _)| audit.progress()) {
            editor
                .engine
                .user_interfaces
                .first()
                .send(self.status, TextMessage::Text(format!("Checked {done} of {all} props...")));
        }
    }

    fn show(&mut self, status: String, findings: Findings, editor: &mut Editor) {
        let texts: Vec<(String, String)> = graph(editor)
            .iter()
            .flat_map(|graph| findings.iter().take(MOST_ROWS).map(|finding| describe(finding, graph)))
            .collect();
        let ui = editor.engine.user_interfaces.first_mut();
        ui[self.list].children().iter().for_each(|&row| ui.send(row, WidgetMessage::Remove));
        ui.send(self.status, TextMessage::Text(status));
        self.rows.clear();
        for (index, (finding, (text, help))) in findings.iter().zip(texts).enumerate() {
            let ctx = &mut ui.build_ctx();
            let frame = widgets::button(ctx, &format!("DraggerFinding{}", index + 1), &text, &help);
            let fix = widgets::button(ctx, &format!("DraggerFix{}", index + 1), "Fix", "Moves it into contact.");
            let row = pair(ctx, [frame, fix], Column::strict(48.0));
            ui.send(row, WidgetMessage::LinkWith(self.list));
            self.rows.push((finding.prop, frame, fix));
        }
    }
}

fn graph(editor: &Editor) -> Option<&Graph> {
    editor
        .scenes
        .current_scene_controller_ref()
        .downcast_ref::<GameScene>()
        .map(|scene| &editor.engine.scenes[scene.scene].graph)
}
