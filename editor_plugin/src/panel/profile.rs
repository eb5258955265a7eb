use super::form::{self, Form};
use super::widgets;
use crate::viewport::{self, select, selected_nodes};
use crate::{commands, previews};
use dragger_fyrox::internal::own_profile;
use dragger_fyrox::{Change, ModelProfile, Profile, profile_of};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBox, TextBoxBuilder};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, UiNode, VerticalAlignment};
use fyrox::scene::Scene;
use fyroxed_base::Editor;

/// The page that edits the selected nodes' profiles.
pub struct ProfilePage {
    pub root: Handle<UiNode>,
    heading: Handle<UiNode>,
    body: Handle<UiNode>,
    form: Form<Profile>,
    socket_name: Handle<TextBox>,
    add_socket: Handle<Button>,
    share: Handle<Button>,
}

impl ProfilePage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let (heading, form) = (widgets::note(ctx, ""), Form::new(ctx, Profile::FIELDS, "DraggerProfile", true));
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
            form.root,
            share.to_base(),
            widgets::row(ctx, "Socket Name", "Sockets of the same name snap together.", socket_name.to_base()),
            add_socket.to_base(),
        ];
        let body = StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base();
        let root = StackPanelBuilder::new(WidgetBuilder::new().with_children([heading, body])).build(ctx).to_base();
        Self { root, heading, body, form, socket_name, add_socket, share }
    }

    pub fn show(&self, editor: &Editor) {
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
        self.form.show(&first.map(profile_of).unwrap_or_default(), ui);
    }

    /// Gives each selected node's profile to its model, if the message asks for that.
    pub fn share(&self, message: &UiMessage, models: &mut Vec<ModelProfile>, editor: &Editor) -> bool {
        let (Some(ButtonMessage::Click), Some(scene)) = (message.data_from(self.share), viewport::scene(editor)) else {
            return false;
        };
        for node in
            selected_nodes(editor).iter().filter_map(|&node| editor.engine.scenes[scene].graph.try_get_node(node).ok())
        {
            if let Some(path) = node.resource().and_then(|model| editor.engine.resource_manager.resource_path(&model)) {
                let new = ModelProfile::of_file(&path, profile_of(node));
                models.retain(|model| model.pattern != new.pattern);
                models.extend(Some(new).filter(|model| model.profile != Profile::default()));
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

    pub fn handle_message(&self, message: &UiMessage, editor: &mut Editor) {
        if let (Some(ButtonMessage::Click), Some(scene)) = (message.data_from(self.add_socket), viewport::scene(editor))
        {
            self.add_sockets(editor, scene);
        }
        let (Some((field, value)), Some(scene)) = (self.form.read(message), viewport::scene(editor)) else { return };
        let selection = selected_nodes(editor).to_vec();
        let graph = &editor.engine.scenes[scene].graph;
        let edit = |handle| {
            // A list echoes what it was told to show, which is no edit.
            let node = graph.try_get_node(handle).ok().filter(|node| field.get(&profile_of(node)) != value)?;
            let mut profile = own_profile(node);
            form::apply(field, &mut profile, value);
            Some((handle, profile))
        };
        let profiles: Vec<_> = selection.into_iter().filter_map(edit).collect();
        if !profiles.is_empty() {
            previews::leave(editor);
        }
        let change = Change::set_profiles(&mut editor.engine.scenes[scene].graph, profiles);
        if change.edits_scene() {
            commands::commit(editor, change, None);
        }
    }
}
