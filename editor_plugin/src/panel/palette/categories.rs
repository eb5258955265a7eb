//! The list that narrows the palette to its favourites, or to the models of one folder.

use crate::panel::widgets;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::dropdown_list::{DropdownList, DropdownListMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub enum Category {
    All,
    Favourites,
    /// With the folders beneath it.
    Folder(PathBuf),
}

pub struct Categories {
    pub root: Handle<UiNode>,
    pub chosen: Category,
    listed: Vec<Category>,
}

impl Categories {
    pub fn new(ctx: &mut BuildContext) -> Self {
        Self { root: widgets::dropdown(ctx, "DraggerCategories", [""; 0]), chosen: Category::All, listed: Vec::new() }
    }

    /// Lists the folders of some files, each by the part of its path that the others do not share.
    pub fn list<'a>(&mut self, files: impl Iterator<Item = &'a Path>, ui: &mut UserInterface) {
        let folders: BTreeSet<&Path> = files.filter_map(Path::parent).collect();
        let is_shared = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
        let shared = folders.first().and_then(|first| first.ancestors().find(is_shared)).unwrap_or(Path::new(""));
        let folders =
            folders.iter().filter(|&&folder| folder != shared).map(|folder| Category::Folder(folder.to_path_buf()));
        self.listed = [Category::All, Category::Favourites].into_iter().chain(folders).collect();
        if !self.listed.contains(&self.chosen) {
            self.chosen = Category::All;
        }
        let label = |category: &Category| match category {
            Category::All => "All Models".to_owned(),
            Category::Favourites => "Favourites".to_owned(),
            Category::Folder(folder) => folder.strip_prefix(shared).unwrap_or(folder).display().to_string(),
        };
        let items = widgets::options(&mut ui.build_ctx(), self.listed.iter().map(label));
        ui.send_sync(self.root, DropdownListMessage::Selection(None));
        ui.send_sync(self.root, DropdownListMessage::Items(items));
    }

    /// A list forgets its choice some time after it is given new items.
    pub fn show_choice(&self, ui: &UserInterface) {
        let place = self.listed.iter().position(|other| *other == self.chosen);
        if ui.try_get_of_type::<DropdownList>(self.root).is_ok_and(|list| *list.selection != place) {
            ui.send_sync(self.root, DropdownListMessage::Selection(place));
        }
    }

    /// Says whether the message chooses another.
    pub fn read(&mut self, message: &UiMessage) -> bool {
        let Some(&DropdownListMessage::Selection(Some(place))) = message.data_from(self.root) else { return false };
        self.chosen = self.listed.get(place).cloned().unwrap_or(Category::All);
        true
    }
}
