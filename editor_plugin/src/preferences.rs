use crate::panel::alert;
use dragger_fyrox::{Preferences, PreferencesFile};
use fyrox::core::log::Log;
use fyroxed_base::Editor;

/// The preferences in use, and the project's file that they come from and go to.
#[derive(Default)]
pub struct Store {
    pub current: Preferences,
    /// They were given by the caller, so no file is read or written.
    fixed: bool,
    /// `None` while the file is broken, so that it is never overwritten.
    file: Option<PreferencesFile>,
    warned: bool,
}

impl Store {
    pub fn fixed(current: Preferences) -> Self {
        Self { current, fixed: true, ..Self::default() }
    }

    /// Reads the file of the project that is open, which is the working directory.
    pub fn load(&mut self, editor: &mut Editor) {
        if self.fixed {
            return;
        }
        let file = PreferencesFile::in_project(std::env::current_dir().unwrap_or_default());
        *self = match file.load() {
            Ok((current, warnings)) => {
                warnings.iter().for_each(|warning| Log::warn(warning.to_string()));
                Self { current, file: Some(file), ..Self::default() }
            }
            Err(error) => {
                let text = format!(
                    "{error}\n\nDragger is using its defaults, and will not touch the file. Correct it and restart the editor."
                );
                alert(editor, "Dragger cannot read its preferences", &text);
                Self::default()
            }
        };
    }

    pub fn set(&mut self, preferences: Preferences) {
        if preferences == self.current {
            return;
        }
        self.current = preferences;
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.save(&self.current))
            && !std::mem::replace(&mut self.warned, true)
        {
            Log::warn(format!("{error} Until then, changes last as long as the editor is open."));
        }
    }
}
