use crate::dialog::alert;
use dragger_fyrox::{FileError, Preferences, PreferencesFile};
use fyrox::core::log::Log;
use fyroxed_base::Editor;
use std::time::SystemTime;

/// The preferences in use, and the project's file that they come from and go to.
#[derive(Default)]
pub struct Store {
    pub current: Preferences,
    /// They were given by the caller, so no file is read or written.
    fixed: bool,
    file: Option<PreferencesFile>,
    /// When the file was changed and how long it was, as it was last read or written.
    seen: Option<(SystemTime, u64)>,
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
        *self = Self { file: Some(file), ..Self::default() };
        if let Err(error) = self.read() {
            let text =
                format!("{error}\n\nDragger uses its defaults, and will not touch the file, until it is corrected.");
            alert(editor, "Dragger cannot read its preferences", &text);
        }
    }

    /// Takes up what another program has written. While that cannot be read, the last values stand.
    pub fn follow(&mut self) {
        if self.version() != self.seen
            && let Err(error) = self.read()
        {
            Log::err(format!("{error} Until then, Dragger keeps the preferences that it had."));
        }
    }

    pub fn set(&mut self, preferences: Preferences) {
        if preferences == self.current {
            return;
        }
        self.current = preferences;
        match self.file.as_ref().map(|file| file.save(&self.current)) {
            Some(Err(error)) if !std::mem::replace(&mut self.warned, true) => {
                Log::warn(format!("{error} Until then, changes last as long as the editor is open."));
            }
            Some(Ok(())) => self.seen = self.version(),
            _ => {}
        }
    }

    fn read(&mut self) -> Result<(), FileError> {
        self.seen = self.version();
        if let Some((current, warnings)) = self.file.as_ref().map(PreferencesFile::load).transpose()? {
            warnings.iter().for_each(|warning| Log::warn(warning.to_string()));
            self.current = current;
        }
        Ok(())
    }

    fn version(&self) -> Option<(SystemTime, u64)> {
        let metadata = self.file.as_ref()?.path().metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}
