//! The storeys, the roof and the styles of the selected building.

use super::is_click;
use crate::panel::widgets;
use dragger_fyrox::core::layouts::Floorplan;
use dragger_fyrox::core::{Kit, Role};
use dragger_fyrox::{Action, Command};
use fyrox::core::pool::Handle;
use fyrox::gui::button::Button;
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

const STYLES: &str =
    "With a piece selected, a style is for its room. With the building selected, it is for every room.";

pub struct BuildingForm {
    pub root: Handle<UiNode>,
    size: Handle<UiNode>,
    buttons: [(Handle<Button>, Action); 4],
    lists: [StyleList; 2],
}

struct StyleList {
    list: Handle<UiNode>,
    role: Role,
    names: Option<Vec<String>>,
}

impl BuildingForm {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let buttons = [Action::AddStorey, Action::RemoveStorey, Action::AddRoof, Action::RemoveRoof].map(|action| {
            (widgets::button(ctx, &format!("DraggerLayout.{action:?}"), action.label(), action.help()), action)
        });
        let lists = [Role::Wall, Role::Floor].map(|role| StyleList {
            list: widgets::dropdown(ctx, &format!("DraggerLayout.{role}s"), [""; 0]),
            role,
            names: None,
        });
        let (size, [add, remove, roof, unroof]) =
            (widgets::small_label(ctx, ""), buttons.map(|(button, _)| button.to_base()));
        let rows = [
            size,
            widgets::columns(ctx, &[add, remove]),
            widgets::columns(ctx, &[roof, unroof]),
            widgets::heading(ctx, "Style"),
            widgets::columns(ctx, &[lists[0].list, lists[1].list]),
            widgets::note(ctx, STYLES),
        ];
        Self { root: widgets::stack(ctx, rows), size, buttons, lists }
    }

    /// `kit` has the building's own pieces, and those of the palette that fit it.
    pub fn show(&mut self, plan: &Floorplan, kit: Option<&Kit>, ui: &mut UserInterface) {
        let size = format!(
            "Storeys: {}. Cells: {}, each {} m wide.",
            plan.storey_count(),
            plan.cell_count(),
            plan.module().cell
        );
        ui.send(self.size, TextMessage::Text(size));
        for StyleList { list, role, names } in &mut self.lists {
            let now: Vec<String> = kit.into_iter().flat_map(|kit| kit.styles(*role)).map(str::to_owned).collect();
            if names.as_ref() != Some(&now) {
                let label = |name: &String| match kit.and_then(|kit| kit.folder_of(name)) {
                    Some(folder) => format!("{name} ({folder})"),
                    None => name.clone(),
                };
                let labels = [format!("{role}s...")].into_iter().chain(now.iter().map(label));
                let items = widgets::options(&mut ui.build_ctx(), labels);
                ui.send_sync(*list, DropdownListMessage::Items(items));
                ui.send_sync(*list, DropdownListMessage::Selection(None));
            }
            ui.send_sync(*list, DropdownListMessage::Selection(Some(0)));
            *names = Some(now);
        }
    }

    pub fn read(&self, message: &UiMessage) -> Option<Command> {
        let style = |StyleList { list, names, .. }: &StyleList| match message.data_from(*list)? {
            &DropdownListMessage::Selection(place) => names.as_ref()?.get(place?.checked_sub(1)?).cloned(),
            _ => None,
        };
        let clicked =
            self.buttons.iter().find(|(button, _)| is_click(*button, message)).map(|(_, action)| action.command());
        clicked.or_else(|| self.lists.iter().find_map(style).map(Command::Restyle))
    }
}
