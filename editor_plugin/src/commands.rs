use dragger_fyrox::Change;
use fyrox::graph::SceneGraph;
use fyroxed_base::command::{Command, CommandContext, CommandGroup, CommandTrait};
use fyroxed_base::scene::commands::GameSceneContext;
use fyroxed_base::scene::{GameScene, Selection};
use fyroxed_base::{Editor, Message};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A change as one step of the editor's history.
#[derive(Debug)]
struct ChangeCommand {
    change: Change,
    /// The editor's selection on the other side of the step, which need not be one of nodes.
    selection: Option<Selection>,
    /// The change is in the scene before the command first runs.
    fresh: bool,
    /// The editor's own command that it follows from, and shares its step with.
    cause: Option<Command>,
}

/// Adds a change that is in the current scene already to that scene's history.
///
/// It runs now instead of going through the message queue, where it could reach another scene, or
/// arrive after the next click has read the selection.
pub fn commit(editor: &mut Editor, change: Change, selection_before: Option<Selection>) {
    fold_new_nodes(&change, editor);
    let entry = editor.scenes.current_scene_entry_mut();
    entry.has_unsaved_changes |= change.edits_scene();
    let command = Command::new(ChangeCommand { change, selection: selection_before, fresh: true, cause: None });
    entry.controller.do_command(&mut entry.command_stack, command, &mut entry.selection, &mut editor.engine);
    editor.message_sender.send(Message::ForceSync);
}

/// The same for what layouts have done about the latest command, which it joins.
pub fn append(editor: &mut Editor, change: Change, selection_before: Option<Selection>) {
    let entry = editor.scenes.current_scene_entry_mut();
    let stack = &mut entry.command_stack;
    let Some(top) = stack.top.filter(|&top| top + 1 == stack.commands.len()) else {
        return commit(editor, change, selection_before);
    };
    let cause = Some(stack.commands.remove(top));
    stack.commands.push(Command::new(ChangeCommand { change, selection: selection_before, fresh: false, cause }));
    entry.has_unsaved_changes = true;
    editor.message_sender.send(Message::ForceSync);
}

/// Some steps that are undone and redone as one.
#[derive(Debug)]
struct MergedSteps {
    steps: CommandGroup,
    is_done: Arc<AtomicBool>,
}

/// How many steps of the current scene can be undone.
pub fn undo_depth(editor: &Editor) -> usize {
    editor.scenes.current_scene_entry_ref().command_stack.top.map_or(0, |top| top + 1)
}

/// Makes one step of all those past a depth. The flag goes on saying whether that step is done or undone.
pub fn merge_steps(editor: &mut Editor, depth: usize, name: &str) -> Arc<AtomicBool> {
    let (end, is_done) = (undo_depth(editor), Arc::new(AtomicBool::new(true)));
    if depth < end {
        let stack = &mut editor.scenes.current_scene_entry_mut().command_stack;
        let steps = CommandGroup::from(stack.commands.drain(depth..end).collect::<Vec<Command>>());
        let merged = MergedSteps { steps: steps.with_custom_name(name), is_done: is_done.clone() };
        stack.commands.insert(depth, Command::new(merged));
        stack.top = Some(depth);
        editor.message_sender.send(Message::ForceSync);
    }
    is_done
}

impl CommandTrait for MergedSteps {
    fn name(&mut self, context: &dyn CommandContext) -> String {
        self.steps.name(context)
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        self.steps.execute(context);
        self.is_done.store(true, Ordering::Relaxed);
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        self.steps.revert(context);
        self.is_done.store(false, Ordering::Relaxed);
    }

    fn finalize(&mut self, context: &mut dyn CommandContext) {
        self.steps.finalize(context);
    }
}

/// A stroke's group would otherwise open with all that is in it.
fn fold_new_nodes(change: &Change, editor: &mut Editor) {
    let Some(path) = editor.scenes.current_scene_entry_ref().path.clone().filter(|_| change.added().next().is_some())
    else {
        return;
    };
    let Some(scene) = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>() else { return };
    let graph = &editor.engine.scenes[scene.scene].graph;
    let with_its_children = |node| {
        [node].into_iter().chain(graph.try_get_node(node).map_or(&[][..], |node| node.children()).iter().copied())
    };
    let infos = &mut editor.settings.scene_settings.entry(path).or_default().node_infos;
    change
        .added()
        .flat_map(with_its_children)
        .for_each(|node| infos.entry(node.into()).or_default().is_expanded = false);
}

impl ChangeCommand {
    fn swap_selection(&mut self, context: &mut GameSceneContext) {
        if let Some(other) = &mut self.selection {
            std::mem::swap(context.selection, other);
            context.message_sender.send(Message::SelectionChanged { old_selection: other.clone() });
        }
    }
}

impl CommandTrait for ChangeCommand {
    fn is_significant(&self) -> bool {
        self.change.edits_scene()
    }

    fn name(&mut self, context: &dyn CommandContext) -> String {
        self.cause.as_mut().map_or_else(|| self.change.name().to_owned(), |cause| cause.name(context))
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        if !std::mem::take(&mut self.fresh) {
            self.cause.iter_mut().for_each(|cause| cause.execute(context));
            let context = context.get_mut::<GameSceneContext>();
            self.change.redo(&mut context.scene.graph, &mut Vec::new());
            self.swap_selection(context);
        }
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        let scene = context.get_mut::<GameSceneContext>();
        self.change.undo(&mut scene.scene.graph, &mut Vec::new());
        self.swap_selection(scene);
        self.cause.iter_mut().for_each(|cause| cause.revert(context));
    }

    fn finalize(&mut self, context: &mut dyn CommandContext) {
        self.change.discard(&mut context.get_mut::<GameSceneContext>().scene.graph);
        self.cause.iter_mut().for_each(|cause| cause.finalize(context));
    }
}
