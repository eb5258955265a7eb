//! A layout's entries and their rules, as a palette.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_core::layouts::Entry;
use dragger_core::{Layout, Settings, Variation};
use dragger_fyrox::{Palette, PaletteEntry, Preferences};
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;

/// Its entries have in full what they took from the layout, so they are laid alike whatever the tools' settings are.
pub fn of(id: Handle<Node>, layout: &Layout, preferences: &Preferences, editor: &Editor) -> Option<Palette> {
    let (index, graph) =
        (DraggerMode::of(editor)?.dragger.index(), &editor.engine.scenes[viewport::scene(editor)?].graph);
    let entry = |entry: &Entry| {
        let (pick, model) = (&entry.pick, index.entry_of(&entry.pick)?);
        let mut own =
            PaletteEntry::new(&editor.engine.resource_manager.resource_path(&model.prefab)?.to_string_lossy());
        (own.weight, own.scale, own.profile) = (pick.weight, model.scale, model.profile);
        (own.near, own.clear_of, own.variation) = (pick.near.clone(), pick.clear_of.clone(), layout.variation(entry));
        own.variation.density = own.variation.density.map(|share| share * layout.density);
        let usual = Variation::default().or_the_tools(&Settings::default());
        for field in Variation::FIELDS.iter().filter(|field| field.group != "Brush") {
            if field.get(&own.variation) == field.get(&usual) {
                field.clear(&mut own.variation);
            }
        }
        Some(own)
    };
    let stem = graph[id].name();
    let mut names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem} ({number})") });
    let mut palette = Palette::new(&names.find(|name| preferences.palettes.iter().all(|other| other.name != *name))?);
    (palette.entries, palette.brush) = (layout.entries.iter().filter_map(entry).collect(), true);
    Some(palette)
}
