//! Keeps a scenario's palette and tool as the editor's are.

use crate::format::Step;
use crate::recorder::script::Script;
use crate::transcript::palette_node;
use dragger_editor::DraggerPlugin;
use dragger_fyrox::ToolKind;
use fyroxed_base::Editor;

/// What the steps so far have given the scenario.
#[derive(Default)]
pub struct Mirror {
    /// Each entry's name and text, in the palette's order.
    entries: Vec<(String, String)>,
    chosen: Vec<String>,
    tool: ToolKind,
}

impl Mirror {
    /// A tool that is put down forgets its spin, even if nothing is done before it is taken up again.
    pub fn follow_tool(&mut self, script: &mut Script, editor: &Editor) {
        if DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.tool() != self.tool) {
            self.follow(script, editor);
        }
    }

    /// Adds steps for a tool or a choice that has changed. The Room tool may use any entry.
    pub fn follow(&mut self, script: &mut Script, editor: &Editor) {
        let Some(dragger) = DraggerPlugin::dragger(editor) else { return };
        let tool = dragger.tool();
        if tool != ToolKind::Select {
            let has_changed = self
                .offer(script, editor, |name| tool == ToolKind::Room || dragger.chosen().iter().any(|own| own == name));
            if has_changed || self.chosen != dragger.chosen() {
                self.chosen = dragger.chosen().to_vec();
                script.push(Step::Choose(self.chosen.clone()));
            }
        }
        if std::mem::replace(&mut self.tool, tool) != tool {
            script.push(Step::Tool(tool));
        }
    }

    /// Adds a step for some entries, unless the scenario has them already as they are and in their order. Says whether it did.
    pub fn offer(&mut self, script: &mut Script, editor: &Editor, is_wanted: impl Fn(&str) -> bool) -> bool {
        let all = DraggerPlugin::dragger(editor).into_iter().flat_map(|dragger| dragger.index().catalogue().entries());
        let wanted: Vec<(String, String)> = (all.filter(|entry| is_wanted(&entry.name) && entry.prefab.is_ok()))
            .map(|entry| (entry.name.clone(), palette_node(entry, &editor.engine.resource_manager)))
            .collect();
        if self.entries.iter().filter(|(name, _)| wanted.iter().any(|(other, _)| other == name)).eq(&wanted) {
            return false;
        }
        script.push_text(format!(
            "Palette([{}])",
            wanted.iter().map(|(_, text)| text.as_str()).collect::<Vec<&str>>().join(", ")
        ));
        self.entries.retain(|(name, _)| !is_wanted(name));
        self.entries.extend(wanted);
        true
    }
}
