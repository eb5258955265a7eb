//! Where the menu's buttons are. It needs no widgets, so a press is judged alike for a mouse, a pad and a finger.

use super::{Choice, Menu, Tool};
use crate::build::BuildMode;
use crate::input::Action;
use glam::{DVec2, dvec2};

/// Sizes are in pixels at a scale of 1.
const TILE: DVec2 = dvec2(92.0, 96.0);
const CHIP_HEIGHT: f64 = 28.0;
const ARROW_WIDTH: f64 = 24.0;
const LETTER_WIDTH: f64 = 7.0;
const GAP: f64 = 4.0;
const PADDING: f64 = 8.0;
const WIDEST: f64 = 840.0;
/// In a smaller window the menu shrinks.
const LEAST_ROOM: DVec2 = dvec2(380.0, 480.0);
const MOST_LETTERS: usize = 18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: DVec2,
    pub size: DVec2,
}

impl Rect {
    pub fn contains(self, pixel: DVec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmple(self.min + self.size).all()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub(super) choice: Choice,
    pub rect: Rect,
    pub label: String,
    pub is_chosen: bool,
    pub is_pointed_at: bool,
    pub tile: Option<Tile>,
}

/// What the button of a piece has beside its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub prefab: String,
    pub key: usize,
    pub price: String,
    pub is_affordable: bool,
}

impl Button {
    /// What its widget is called.
    pub fn name(&self) -> String {
        format!("DraggerMenu.{}", self.tile.as_ref().map_or(&self.label, |tile| &tile.prefab))
    }
}

/// In the window's own pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub window: DVec2,
    pub panel: Rect,
    pub scale: f64,
    pub buttons: Vec<Button>,
    pub purse: String,
    pub purse_rect: Rect,
    pub pages: usize,
    pub page_size: usize,
}

impl Layout {
    pub fn button_at(&self, pixel: DVec2) -> Option<&Button> {
        self.buttons.iter().find(|button| button.rect.contains(pixel))
    }
}

/// Sets things from left to right, and goes on in a new row when one is full.
struct Flow {
    width: f64,
    next: DVec2,
    row_height: f64,
}

impl Flow {
    fn place(&mut self, size: DVec2) -> Rect {
        if self.next.x > 0.0 && self.next.x + size.x > self.width {
            self.end_row();
        }
        let rect = Rect { min: self.next, size: size.with_x(size.x.min(self.width)) };
        (self.next.x, self.row_height) = (self.next.x + size.x + GAP, self.row_height.max(size.y));
        rect
    }

    fn end_row(&mut self) {
        self.next = dvec2(0.0, self.next.y + std::mem::take(&mut self.row_height) + GAP);
    }

    /// Has the next things, which are this wide together, end at the right edge.
    fn skip_to_the_last(&mut self, width: f64) {
        self.next.x = self.next.x.max(self.width - width);
    }

    fn button(&mut self, choice: Choice, label: &str, size: DVec2, is_chosen: bool) -> Button {
        Button { choice, rect: self.place(size), label: label.to_owned(), is_chosen, is_pointed_at: false, tile: None }
    }

    fn chip(&mut self, choice: Choice, label: &str, is_chosen: bool) -> Button {
        let label: String = label.chars().take(MOST_LETTERS).collect();
        self.button(choice, &label, chip_size(&label), is_chosen)
    }
}

fn chip_size(label: &str) -> DVec2 {
    dvec2(label.chars().count() as f64 * LETTER_WIDTH + 2.5 * PADDING, CHIP_HEIGHT)
}

impl Menu {
    /// At the foot of a window. `scale` is what it would like to be enlarged by.
    pub fn lay_out(&self, build: &BuildMode, window: DVec2, scale: f64) -> Layout {
        let scale = scale.min((window / LEAST_ROOM).min_element()).max(0.1);
        let width = (window.x / scale - 4.0 * PADDING).min(WIDEST);
        let mut flow = Flow { width, next: DVec2::ZERO, row_height: 0.0 };
        let tab = |(place, category): (usize, &super::Category)| {
            flow.chip(Choice::Category(place), &category.name, place == self.category)
        };
        let mut buttons: Vec<Button> = self.categories.iter().enumerate().map(tab).collect();
        let purse = purse_of(build);
        flow.skip_to_the_last(chip_size(&purse).x);
        let mut purse_rect = flow.place(chip_size(&purse));
        flow.end_row();

        let page_size = (((width - 2.0 * (ARROW_WIDTH + GAP) + GAP) / (TILE.x + GAP)) as usize).clamp(1, 10);
        let pages = self.add_tiles(&mut buttons, &mut flow, page_size, build);
        flow.end_row();
        self.add_tools(&mut buttons, &mut flow, build);
        flow.end_row();

        let size = (dvec2(width, flow.next.y - GAP) + 2.0 * PADDING) * scale;
        let panel = Rect { min: dvec2(0.5 * (window.x - size.x), window.y - size.y - GAP * scale).round(), size };
        for rect in buttons.iter_mut().map(|button| &mut button.rect).chain([&mut purse_rect]) {
            *rect = Rect { min: (panel.min + (rect.min + PADDING) * scale).round(), size: (rect.size * scale).round() };
        }
        let cursor = build.hovering_cursor();
        buttons.iter_mut().for_each(|button| button.is_pointed_at = cursor.is_some_and(|at| button.rect.contains(at)));
        Layout { window, panel, scale, buttons, purse, purse_rect, pages, page_size }
    }

    /// Adds those of one page, and returns how many pages there are.
    fn add_tiles(&self, buttons: &mut Vec<Button>, flow: &mut Flow, page_size: usize, build: &BuildMode) -> usize {
        let pieces = self.categories.get(self.category).map_or(&[][..], |category| &category.pieces);
        let pages = pieces.len().div_ceil(page_size).max(1);
        let (page, arrow) = (self.page.min(pages - 1), TILE.with_x(ARROW_WIDTH));
        buttons.extend((pages > 1).then(|| flow.button(Choice::Page((page + pages - 1) % pages), "<", arrow, false)));
        for (place, prefab) in pieces.iter().skip(page * page_size).take(page_size).enumerate() {
            let price = build.authority().cost().map(|cost| cost.price_of([prefab.as_str()])).unwrap_or_default();
            let balance =
                |resource: &str| build.authority().cost().map_or(0, |cost| cost.balance(build.purse(), resource));
            let amounts: Vec<String> = price.iter().map(|(resource, amount)| format!("{amount} {resource}")).collect();
            let tile = Tile {
                prefab: prefab.clone(),
                key: (place + 1) % 10,
                price: amounts.join(", "),
                is_affordable: price.iter().all(|(resource, &amount)| i128::from(balance(resource)) >= amount.into()),
            };
            let is_chosen = self.piece.as_ref() == Some(prefab);
            let button = flow.button(Choice::Piece(prefab.clone()), &title(prefab), TILE, is_chosen);
            buttons.push(Button { tile: Some(tile), ..button });
        }
        flow.skip_to_the_last(ARROW_WIDTH);
        buttons.extend((pages > 1).then(|| flow.button(Choice::Page((page + 1) % pages), ">", arrow, false)));
        flow.row_height = TILE.y;
        pages
    }

    /// A finger has no keys, so the commonest have buttons too.
    fn add_tools(&self, buttons: &mut Vec<Button>, flow: &mut Flow, build: &BuildMode) {
        buttons.extend(
            self.tools.iter().map(|&tool: &Tool| flow.chip(Choice::Tool(tool), tool.label(), tool == self.tool)),
        );
        let first = if build.waits_to_be_finished() { (Action::Confirm, "Done") } else { (Action::Spin, "Turn") };
        let mut actions = vec![first, (Action::Undo, "Undo"), (Action::Redo, "Redo")];
        actions.extend([(Action::StoreyDown, "Inside"), (Action::StoreyUp, "Outside")]);
        actions.retain(|(action, _)| build.is_enabled(*action));
        flow.skip_to_the_last(actions.iter().map(|(_, label)| chip_size(label).x + GAP).sum::<f64>() - GAP);
        let is_on = |action: Action| action == Action::StoreyDown && build.shows_inside();
        buttons.extend(actions.into_iter().map(|(action, label)| flow.chip(Choice::Act(action), label, is_on(action))));
    }
}

/// It is not shown in a game in which everything is free.
fn purse_of(build: &BuildMode) -> String {
    let has_prices = build.building().catalogue().entries().iter().any(|entry| !entry.terms.price.is_empty());
    let amounts =
        build.authority().cost().filter(|_| has_prices).into_iter().flat_map(|cost| cost.purse(build.purse()));
    amounts.map(|(resource, amount)| format!("{amount} {resource}")).collect::<Vec<String>>().join("   ")
}

/// Both `wall_door` and `wallDoor` read better as "Wall door".
pub fn title(prefab: &str) -> String {
    let mut title = String::new();
    for (before, letter) in std::iter::once(' ').chain(prefab.chars()).zip(prefab.chars()) {
        title.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        match letter {
            '_' | '-' => title.push(' '),
            _ if title.is_empty() => title.extend(letter.to_uppercase()),
            _ => title.extend(letter.to_lowercase()),
        }
    }
    title
}
