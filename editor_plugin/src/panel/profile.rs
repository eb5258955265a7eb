use super::form::Subject;
use super::profile_form::{ProfileForm, with_the_files};
use super::widgets;
use crate::interaction_mode::DraggerMode;
use crate::viewport::{self, select, selected_nodes};
use crate::{commands, previews};
use dragger_core::Level;
use dragger_fyrox::internal::{own_profile, own_profile_of_file, set_profile_of_file};
use dragger_fyrox::{Change, ModelProfile, Preferences, Profile, profile_of};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBox, TextBoxBuilder};
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, VerticalAlignment};
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use std::path::PathBuf;

/// Of a larger selection, the rest show only what has been set on them.
const MOST_MEASURED: usize = 200;

/// The page that edits the selected nodes' profiles.
pub struct ProfilePage {
    pub root: Handle<UiNode>,
    heading: Handle<UiNode>,
    body: Handle<UiNode>,
    form: ProfileForm,
    socket_name: Handle<TextBox>,
    add_socket: Handle<Button>,
    share: Handle<Button>,
    /// The selection or the preferences have changed since it was shown.
    pub is_stale: bool,
}

impl ProfilePage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let (heading, form) = (widgets::note(ctx, ""), ProfileForm::new(ctx, "DraggerProfile"));
        let name = TextBoxBuilder::new(widgets::cell("DraggerSocketName")).with_text("corner");
        let socket_name = name.with_vertical_text_alignment(VerticalAlignment::Center).build(ctx);
        let add_socket = widgets::button(
            ctx,
            "DraggerAddSocket",
            "Add Socket",
            "Adds a socket at the node's pivot. Drag it to its place.",
        );
        let help = "Saves this profile in the preferences, for the model that the selection came from.";
        let share = widgets::button(ctx, "DraggerShareProfile", "Apply to Every Instance of This Model", help);
        let rows = [
            form.whole(ctx),
            share.to_base(),
            widgets::row(ctx, "Socket Name", "Sockets of the same name snap together.", socket_name.to_base()),
            add_socket.to_base(),
        ];
        let body = widgets::stack(ctx, rows);
        let root = widgets::stack(ctx, [heading, body]);
        Self { root, heading, body, form, socket_name, add_socket, share, is_stale: true }
    }

    /// Shows the selection, once the page is in sight.
    pub fn update(&mut self, preferences: &Preferences, editor: &mut Editor) {
        let is_idle = DraggerMode::of(editor).is_none_or(|mode| !mode.dragger.is_dragging());
        if !(self.is_stale && is_idle && editor.engine.user_interfaces.first()[self.root].is_globally_visible()) {
            return;
        }
        self.is_stale = false;
        let subjects = subjects(preferences, editor);

        let (ui, selection) = (editor.engine.user_interfaces.first(), selected_nodes(editor));
        let first = viewport::scene(editor)
            .and_then(|scene| editor.engine.scenes[scene].graph.try_get_node(*selection.first()?).ok());
        let heading = match (first, selection.len()) {
            (None, _) => "Select a node to give it a profile. Profiles are saved in the scene, and instances inherit their prefab's.".to_owned(),
            (Some(node), 1) => node.name_owned(),
            (Some(node), count) => format!("{} and {} more. A change applies to all of them.", node.name(), count - 1),
        };
        ui.send(self.heading, TextMessage::Text(heading));
        ui.send(self.body, WidgetMessage::Visibility(first.is_some()));
        ui.send(self.share, WidgetMessage::Enabled(first.is_some_and(|node| node.resource().is_some())));
        self.form.show(&subjects, ui);
    }

    /// Gives each selected node's profile to its model, if the message asks for that.
    fn share(&self, message: &UiMessage, models: &mut Vec<ModelProfile>, editor: &Editor) -> bool {
        let (Some(ButtonMessage::Click), Some(scene)) = (message.data_from(self.share), viewport::scene(editor)) else {
            return false;
        };
        for node in
            selected_nodes(editor).iter().filter_map(|&node| editor.engine.scenes[scene].graph.try_get_node(node).ok())
        {
            if let Some(path) = node.resource().and_then(|model| editor.engine.resource_manager.resource_path(&model)) {
                let profile = profile_of(node).or(&own_profile_of_file(models, &path));
                set_profile_of_file(models, &path, profile);
            }
        }
        true
    }

    fn add_sockets(&self, editor: &mut Editor, scene: Handle<Scene>) {
        previews::leave(editor);
        let (name, mut selection) =
            (editor.engine.user_interfaces.first()[self.socket_name].text(), selected_nodes(editor).to_vec());
        let change = Change::add_sockets(&mut editor.engine.scenes[scene].graph, name.trim(), &mut selection);
        if change.edits_scene() {
            let before = select(editor, selection);
            commands::commit(editor, change, Some(before));
        }
    }

    /// Acts on a message, and says whether it was an edit of the models' profiles.
    pub fn handle_message(&self, message: &UiMessage, models: &mut Vec<ModelProfile>, editor: &mut Editor) -> bool {
        let Some(scene) = viewport::scene(editor) else { return false };
        if let Some(ButtonMessage::Click) = message.data_from(self.add_socket) {
            self.add_sockets(editor, scene);
        }
        let Some(edit) = self.form.read(message, editor.engine.user_interfaces.first()) else {
            return self.share(message, models, editor);
        };
        let graph = &editor.engine.scenes[scene].graph;
        let edited = |&handle: &Handle<Node>| {
            let node = graph.try_get_node(handle).ok()?;
            let mut profile = own_profile(node);
            edit.apply_to_either(&mut profile, file_of(node, &editor.engine.resource_manager).as_deref(), models);
            (profile != own_profile(node)).then_some((handle, profile))
        };
        let profiles: Vec<(Handle<Node>, Profile)> = selected_nodes(editor).iter().filter_map(edited).collect();
        if !profiles.is_empty() {
            previews::leave(editor);
            let change = Change::set_profiles(&mut editor.engine.scenes[scene].graph, profiles);
            commands::commit(editor, change, None);
        }
        true
    }
}

fn file_of(node: &Node, resources: &ResourceManager) -> Option<PathBuf> {
    resources.resource_path(&node.resource().filter(|_| node.is_resource_instance_root())?)
}

fn subjects(preferences: &Preferences, editor: &mut Editor) -> Vec<Subject<Profile>> {
    let (mut subjects, resources) = (Vec::new(), editor.engine.resource_manager.clone());
    viewport::lend(editor, preferences, |dragger, context| {
        for (place, &handle) in context.selection.iter().enumerate() {
            let Ok(node) = context.graph.try_get_node(handle) else { continue };
            let own = with_the_files(own_profile(node), file_of(node, &resources).as_deref(), &preferences.models);
            let mut in_force = profile_of(node);
            if place < MOST_MEASURED {
                dragger.index_mut().refresh_node(context.graph, handle);
                let prop = dragger.index().targets(context.graph).prop(handle);
                in_force =
                    in_force.or(&prop.map(|prop| prop.profile_in_force(&preferences.settings)).unwrap_or_default());
            }
            subjects.push(Subject { own, in_force });
        }
        None
    });
    subjects
}
