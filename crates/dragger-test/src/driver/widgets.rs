//! Finding and clicking widgets.

use super::Driver;
use crate::error::Error;
use dragger_fyrox::internal::{pixel, suggestion};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::MouseButton;
use fyrox::gui::text::Text;
use fyrox::gui::{UiContainer, UiNode, UserInterface};
use glam::DVec2;

impl Driver<'_> {
    /// Clicks the widget that has this name, or else shows this text. It must be on screen and
    /// uncovered. Where several are, `Name#2` is the second.
    pub fn click(&mut self, name_or_text: &str) -> Result<(), Error> {
        let wanted = name_or_text.to_owned();
        let centre = self.link.call(move |running| find(running.interfaces(), &wanted))?;
        self.move_in_window(centre)?;
        self.button_down(MouseButton::Left)?;
        self.button_up(MouseButton::Left)
    }

    /// The viewport's pixel at the middle of a widget, found as [`click`](Self::click) finds it.
    /// It may be outside the viewport, which [`drag`](Self::drag) allows.
    pub fn widget_pixel(&self, name_or_text: &str) -> Result<DVec2, Error> {
        let (wanted, (view, origin)) = (name_or_text.to_owned(), self.viewport()?);
        Ok((self.link.call(move |running| find(running.interfaces(), &wanted))? - origin) / view.scale_factor())
    }
}

struct Candidate {
    name: String,
    text: Option<String>,
    centre: DVec2,
    reachable: bool,
}

fn find(interfaces: &UiContainer, wanted: &str) -> Result<DVec2, Error> {
    let numbered = wanted.rsplit_once('#').and_then(|(label, number)| Some((label, number.parse::<usize>().ok()?)));
    let (label, number) = numbered.map_or((wanted, None), |(label, number)| (label, Some(number)));
    let mut all = Vec::new();
    interfaces.iter().for_each(|ui| gather(ui, ui.root(), label, &mut all));

    let by_name: Vec<&Candidate> = all.iter().filter(|widget| widget.name == label).collect();
    let found = if by_name.is_empty() {
        all.iter().filter(|widget| widget.text.as_deref() == Some(label)).collect()
    } else {
        by_name
    };
    let reachable: Vec<DVec2> = found.iter().filter(|widget| widget.reachable).map(|widget| widget.centre).collect();
    let problem = match (&reachable[..], number) {
        (&[only], None) => return Ok(only),
        (several, Some(number)) if (1..=several.len()).contains(&number) => return Ok(several[number - 1]),
        (&[], _) if found.is_empty() => {
            let known = all.iter().flat_map(|widget| [Some(widget.name.as_str()), widget.text.as_deref()]).flatten();
            let remedy =
                suggestion(label, known).unwrap_or_else(|| "Open the window or the menu that has it first.".to_owned());
            format!("No visible widget has the name or the text \"{label}\". {remedy}")
        }
        (&[], _) => {
            format!("The widget \"{label}\" is covered, disabled or scrolled out of view. Bring it into view first.")
        }
        (several, _) => {
            format!("{} widgets match \"{label}\". Say which, from \"{label}#1\" to \"{label}#{0}\".", several.len())
        }
    };
    Err(Error::unusable(problem))
}

fn gather(ui: &UserInterface, handle: Handle<UiNode>, label: &str, all: &mut Vec<Candidate>) {
    let widget = ui.node(handle);
    if !widget.is_globally_visible() {
        return;
    }
    // The very middle is on the seam between a widget's two triangles, where a hit test can miss.
    let centre = widget.screen_bounds().center() + fyrox::core::algebra::Vector2::new(0.13, 0.37);
    let text = widget.cast::<Text>().map(Text::text);
    let reachable = (widget.name() == label || text.as_deref() == Some(label)) && {
        // A label may let the click through to the button round it, but not to the whole window.
        let hit = ui.hit_test(centre);
        let related =
            || ui.has_descendant_or_equal(hit, handle) || (ui.has_descendant_or_equal(handle, hit) && hit != ui.root());
        hit.is_some() && related() && ui.is_node_enabled(handle) && widget.clip_bounds().contains(centre)
    };
    all.push(Candidate { name: widget.name().to_owned(), text, centre: pixel(centre), reachable });
    widget.children().iter().for_each(|&child| gather(ui, child, label, all));
}
