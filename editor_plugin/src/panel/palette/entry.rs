//! The weight, the scale and the profile of the entries that are chosen.

use crate::panel::form::{self, Form};
use crate::panel::widgets;
use dragger_fyrox::{CatalogueEntry, PaletteEntry, Profile};
use fyrox::core::pool::Handle;
use fyrox::gui::check_box::CheckBoxMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::numeric::{NumericUpDown, NumericUpDownMessage};
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonMessage};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct EntryForm {
    pub root: Handle<UiNode>,
    /// The whole profile, which takes the thumbnails' place while it is open.
    pub sheet: Handle<UiNode>,
    weight: Handle<NumericUpDown<f64>>,
    scale: Handle<NumericUpDown<f64>>,
    bedded: Handle<UiNode>,
    opener: Handle<ToggleButton>,
    profile: Form<Profile>,
}

pub type Edit = Box<dyn Fn(&mut PaletteEntry)>;

impl EntryForm {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [weight, scale] = ["weight", "scale"]
            .map(|name| widgets::number(ctx, widgets::cell(&format!("DraggerEntry.{name}")), 0.0, f64::INFINITY));
        let bedded = form::check_box(ctx, "DraggerEntry.bedded");
        let opener = widgets::toggle(
            ctx,
            "DraggerEntry.profile",
            "Profile...",
            "What is written on each instance of the chosen entries.",
        );
        let cells = [
            widgets::half_row(ctx, "Weight", "How often the chosen entries come up beside others.", weight.to_base()),
            widgets::half_row(ctx, "Scale", "What their size is multiplied by.", scale.to_base()),
            widgets::half_row(
                ctx,
                "Bedded",
                "Upright on slopes, and sunk until no daylight shows beneath: for trees, graves and fences.",
                bedded,
            ),
            opener.to_base(),
        ];
        let profile = Form::new(ctx, Profile::FIELDS, "DraggerEntryProfile", true);
        let sheet = ScrollViewerBuilder::new(WidgetBuilder::new().with_visibility(false))
            .with_content(profile.root)
            .build(ctx)
            .to_base();
        Self { root: widgets::pairs(ctx, &cells), sheet, weight, scale, bedded, opener, profile }
    }

    pub fn show(&self, entry: Option<&CatalogueEntry>, ui: &UserInterface) {
        ui.send(self.root, WidgetMessage::Visibility(entry.is_some()));
        let Some(entry) = entry else { return ui.send(self.opener, ToggleButtonMessage::Toggled(false)) };
        ui.send_sync(self.weight, NumericUpDownMessage::Value(entry.weight));
        ui.send_sync(self.scale, NumericUpDownMessage::Value(entry.scale));
        ui.send_sync(self.bedded, CheckBoxMessage::Check(Some(entry.profile.bedded == Some(true))));
        self.profile.show(&entry.profile, ui);
    }

    /// Whether the sheet is to be open, if the message says.
    pub fn opens(&self, message: &UiMessage) -> Option<bool> {
        message
            .data_from(self.opener)
            .and_then(|message| if let &ToggleButtonMessage::Toggled(open) = message { Some(open) } else { None })
    }

    pub fn read(&self, message: &UiMessage) -> Option<Edit> {
        let number =
            |field: Handle<NumericUpDown<f64>>, range: std::ops::RangeInclusive<f64>| match message.data_from(field) {
                Some(&NumericUpDownMessage::<f64>::Value(value)) if !value.is_nan() => {
                    Some(value.clamp(*range.start(), *range.end()))
                }
                _ => None,
            };
        if let Some(weight) = number(self.weight, PaletteEntry::WEIGHTS) {
            return Some(Box::new(move |entry| entry.weight = weight));
        }
        if let Some(scale) = number(self.scale, PaletteEntry::SCALES) {
            return Some(Box::new(move |entry| entry.scale = scale));
        }
        if let Some(&CheckBoxMessage::Check(checked)) = message.data_from(self.bedded) {
            return Some(Box::new(move |entry| entry.profile.bedded = checked.filter(|&bedded| bedded)));
        }
        let (field, value) = self.profile.read(message)?;
        Some(Box::new(move |entry| form::apply(field, &mut entry.profile, value)))
    }
}
