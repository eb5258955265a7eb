//! The fields of a profile, for palette entries and for props. What a model is, is set for its file.

use super::form::{Edit, Form, Layout, Subject};
use super::widgets;
use dragger_fyrox::internal::{own_profile_of_file, set_profile_of_file};
use dragger_fyrox::{ModelProfile, Profile};
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};
use std::path::Path;

pub struct ProfileForm {
    description: Form<Profile>,
    rest: Form<Profile>,
}

impl ProfileForm {
    pub fn new(ctx: &mut BuildContext, prefix: &str) -> Self {
        let fields =
            |describes: bool| Profile::FIELDS.iter().filter(move |field| field.describes_a_model() == describes);
        Self {
            description: Form::new(ctx, fields(true), prefix, Layout::TwoToARow, true),
            rest: Form::new(ctx, fields(false), prefix, Layout::Rows, true),
        }
    }

    /// The fields that say what the model is.
    pub fn description(&self) -> Handle<UiNode> {
        self.description.root
    }

    pub fn rest(&self) -> Handle<UiNode> {
        self.rest.root
    }

    /// Both, under headings.
    pub fn whole(&self, ctx: &mut BuildContext) -> Handle<UiNode> {
        let [what, how] = ["What the Model Is", "How It Is Placed"].map(|text| widgets::heading(ctx, text));
        widgets::stack(ctx, [what, self.description(), how, self.rest()])
    }

    pub fn show(&self, subjects: &[Subject<Profile>], ui: &UserInterface) {
        self.description.show_all(subjects, ui);
        self.rest.show_all(subjects, ui);
    }

    pub fn read(&self, message: &UiMessage, ui: &UserInterface) -> Option<Edit<Profile>> {
        self.description.read(message, ui).or_else(|| self.rest.read(message, ui))
    }
}

/// What this form can take back: a profile, and what has been said of the file that its owner came from.
pub fn with_the_files(own: Profile, file: Option<&Path>, models: &[ModelProfile]) -> Profile {
    let mut said = file.map(|file| own_profile_of_file(models, file)).unwrap_or_default();
    Profile::FIELDS.iter().filter(|field| !field.describes_a_model()).for_each(|field| field.clear(&mut said));
    own.or(&said)
}

impl Edit<Profile> {
    /// Applies it to a profile, or to the file that its owner came from.
    pub fn apply_to_either(&self, own: &mut Profile, file: Option<&Path>, models: &mut Vec<ModelProfile>) {
        let Some(file) = file.filter(|_| self.field.describes_a_model()) else { return self.apply(own) };
        let mut profile = own_profile_of_file(models, file);
        self.apply(&mut profile);
        set_profile_of_file(models, file, profile);
        self.field.clear(own);
    }
}
