//! Choosing a tool, and what it puts down.

use super::{Context, Dragger, select};
use crate::scene::catalogue::Catalogue;
use dragger_core::{Level, ToolKind};
use dragger_core::{Pick, Role};
use fyrox::resource::model::ModelResource;

impl Dragger {
    /// What the left button does.
    pub fn tool(&self) -> ToolKind {
        self.tool
    }

    /// The catalogue's entries that the tools put down.
    pub fn chosen(&self) -> &[String] {
        &self.chosen
    }

    /// Cancels what is under way, and takes up a tool.
    ///
    /// ```
    /// # use dragger_fyrox::{Catalogue, Context, Dragger, ToolKind};
    /// # fn paint(dragger: &mut Dragger, rock: fyrox::resource::model::ModelResource, context: &mut Context) {
    /// dragger.set_catalogue(Catalogue::default().with("Rock", rock), context);
    /// dragger.choose(vec!["Rock".to_owned()], context);
    /// dragger.use_tool(ToolKind::Brush, context);
    /// # }
    /// ```
    pub fn use_tool(&mut self, tool: ToolKind, context: &mut Context) {
        self.cancel(context);
        (self.tool, self.notice) = (tool, None);
        self.set_tool(tool.with(self.index.catalogue().picks(&self.chosen)));
    }

    /// Chooses entries of the catalogue. Names that it lacks are left out. The tool keeps its spin, height and corners.
    /// For a door, a window or stairs, the Room tool gives way to Place.
    pub fn choose(&mut self, mut names: Vec<String>, context: &mut Context) {
        names.retain(|name| self.index.catalogue().entry(name).is_some());
        self.chosen = names;
        let picks = self.index.catalogue().picks(&self.chosen);
        if self.tool == ToolKind::Select {
            return;
        }
        let level = self.index.targets(context.graph);
        let role = |pick: &Pick| level.prefab(&pick.prefab)?.profile_in_force(&context.preferences.settings).role;
        let is_a_fitting = |pick: &Pick| matches!(role(pick), Some(Role::Door | Role::Window | Role::Stairs));
        if self.tool == ToolKind::Room && !picks.is_empty() && picks.iter().all(is_a_fitting) {
            self.use_tool(ToolKind::Place, context);
        } else if !picks.is_empty() && self.bench.choose(&picks, &self.index.targets(context.graph)) {
            self.bench.tool = self.tool.with(picks);
            self.ghosts.clear(context.graph);
        } else {
            self.use_tool(self.tool, context);
        }
    }

    /// Sets the palette that entries are chosen from.
    pub fn set_catalogue(&mut self, catalogue: Catalogue, context: &mut Context) {
        self.index_mut().set_catalogue(catalogue);
        self.choose(self.chosen.clone(), context);
    }

    /// The model that the eyedropper has added to the catalogue since the last call, for a host that keeps palettes.
    #[doc(hidden)]
    pub fn take_sampled(&mut self) -> Option<ModelResource> {
        self.sampled.take()
    }

    /// Chooses the model under the pointer, and adds it to the catalogue if that lacks it.
    pub(super) fn sample(&mut self, context: &mut Context) {
        let prop = self
            .cursor(&context.view)
            .and_then(|cursor| select::pick(&self.index, cursor, context))
            .map(|picked| picked.prop);
        let Some((prop, model)) = prop.and_then(|prop| Some((prop, self.index.model_of(context.graph, prop)?))) else {
            self.notice = Some("The eyedropper needs an instance of a model or a prefab under the pointer".to_owned());
            return;
        };
        let catalogue = self.index.catalogue().clone();
        let known = catalogue.entries().iter().find(|entry| entry.prefab == model).map(|entry| entry.name.clone());
        let name = known.unwrap_or_else(|| {
            let own = self.index.targets(context.graph).name(prop).unwrap_or_default().to_owned();
            let stem = own.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end();
            let mut names =
                (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem} ({number})") });
            let name = names.find(|name| catalogue.entry(name).is_none()).unwrap_or_default();
            self.index.set_catalogue(catalogue.with(&name, self.sampled.insert(model).clone()));
            name
        });
        self.chosen = vec![name];
        self.use_tool(if self.tool == ToolKind::Select { ToolKind::Place } else { self.tool }, context);
    }
}
