//! The chosen entries' category, price, strength and upgrade, which a game's Build Site reads.

use crate::panel::widgets;
use dragger_fyrox::build::{Strength, Terms};
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

const MIXED: &str = "Mixed";

/// One of the terms, as text.
pub struct Field {
    name: &'static str,
    label: &'static str,
    example: &'static str,
    help: &'static str,
    get: fn(&Terms) -> String,
    set: fn(&mut Terms, &str) -> Result<(), String>,
}

const FIELDS: [Field; 5] = [
    Field {
        name: "price",
        label: "Price",
        example: "Free. Like: 4 wood, 1 stone",
        help: "What each costs a player. A number alone is in coins.",
        get: |terms| terms.price.to_string(),
        set: |terms, text| text.parse().map(|price| terms.price = price),
    },
    Field {
        name: "category",
        label: "Category",
        example: "By its role",
        help: "The tab of the piece menu that it is on.",
        get: |terms| terms.category.clone().unwrap_or_default(),
        set: |terms, text| {
            terms.category = name(text);
            Ok(())
        },
    },
    Field {
        name: "upgrade",
        label: "Upgrade",
        example: "None. An entry's name",
        help: "The entry that a player can make it into, for the difference in price.",
        get: |terms| terms.upgrade.clone().unwrap_or_default(),
        set: |terms, text| {
            terms.upgrade = name(text);
            Ok(())
        },
    },
    Field {
        name: "strength",
        label: "Strength",
        example: "By its size. Like: 12 up, 6 across",
        help: "How many metres such pieces can be built up from the ground, and out from what holds them.",
        get: |terms| terms.strength.map_or(String::new(), |own| format!("{} up, {} across", own.height, own.span)),
        set: |terms, text| strength(text).map(|strength| terms.strength = strength),
    },
    Field {
        name: "health",
        label: "Health",
        example: "100",
        help: "The points of damage that destroy it.",
        get: |terms| terms.health.to_string(),
        set: |terms, text| {
            let health = if text.is_empty() { Ok(Terms::default().health) } else { text.parse() };
            health.map(|health| terms.health = health).map_err(|_| "Health is a whole number.".to_owned())
        },
    },
];

fn name(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn strength(text: &str) -> Result<Option<Strength>, String> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter == ',');
    match words.filter_map(|word| word.trim_end_matches('m').parse().ok()).collect::<Vec<f64>>()[..] {
        _ if text.is_empty() => Ok(None),
        [height, span] => Ok(Some(Strength::new(height, span))),
        _ => Err("A strength is two numbers of metres, as in \"12 up, 6.5 across\".".to_owned()),
    }
}

/// A text that has been typed for a field, and can be read.
pub struct TermsEdit {
    field: &'static Field,
    text: String,
}

impl TermsEdit {
    pub fn apply(&self, terms: &mut Terms) {
        _ = (self.field.set)(terms, &self.text);
    }
}

pub struct TermsForm {
    pub root: Handle<UiNode>,
    boxes: Vec<Handle<UiNode>>,
    problem: Handle<UiNode>,
    shown: Vec<String>,
}

impl TermsForm {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let text_box = |field: &Field| {
            widgets::text_box(ctx, widgets::cell(&format!("DraggerEntry.{}", field.name)), field.example)
        };
        let boxes: Vec<Handle<UiNode>> = FIELDS.iter().map(text_box).collect();
        let mut rows = vec![widgets::heading(ctx, "In a Game")];
        rows.extend(
            FIELDS
                .iter()
                .zip(&boxes)
                .map(|(field, &text_box)| widgets::half_row(ctx, field.label, field.help, text_box)),
        );
        let problem = widgets::note(ctx, "");
        let root = widgets::stack(ctx, rows.into_iter().chain([problem]));
        ctx[root].set_visibility(false);
        Self { root, boxes, problem, shown: Vec::new() }
    }

    pub fn show(&mut self, terms: &[&Terms], ui: &UserInterface) {
        let shared = |field: &Field| {
            let first = terms.first().map(|terms| (field.get)(terms)).unwrap_or_default();
            if terms.iter().all(|terms| (field.get)(terms) == first) { first } else { MIXED.to_owned() }
        };
        self.shown = FIELDS.iter().map(shared).collect();
        self.boxes
            .iter()
            .zip(&self.shown)
            .for_each(|(&text_box, text)| ui.send_sync(text_box, TextMessage::Text(text.clone())));
        ui.send(self.problem, WidgetMessage::Visibility(false));
    }

    /// What cannot be read stays in its box, with the reason beneath.
    pub fn read(&self, message: &UiMessage, ui: &UserInterface) -> Option<TermsEdit> {
        let place = self.boxes.iter().position(|&text_box| text_box == message.destination())?;
        let TextMessage::Text(text) = message.data_from(self.boxes[place])? else { return None };
        let (field, text, mut trial) = (&FIELDS[place], text.trim(), Terms::default());
        if self.shown.get(place).is_some_and(|shown| shown == text) {
            return None;
        }
        let problem = (field.set)(&mut trial, text).and_then(|()| trial.check()).err();
        ui.send(self.problem, WidgetMessage::Visibility(problem.is_some()));
        ui.send(self.problem, TextMessage::Text(problem.clone().unwrap_or_default()));
        problem.is_none().then(|| TermsEdit { field, text: text.to_owned() })
    }
}
