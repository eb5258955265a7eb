//! The hints, the readout and the markers, in Fyrox UI.

use super::caps::{key_cap, tag};
use crate::convert::vector2;
use dragger_core::{Placement, View};
use fyrox::core::algebra::Matrix3;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::canvas::CanvasBuilder;
use fyrox::gui::formatted_text::WrapMode;
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::screen::ScreenBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::{TextBuilder, TextMessage};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::wrap_panel::WrapPanelBuilder;
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface};
use glam::DVec2;

const FONT_SIZE: f32 = 12.0;

const DOT: f32 = 7.0;
const RING: f32 = 15.0;
const SNAP: Color = Color::opaque(255, 205, 60);
const ALERT: Color = Color::opaque(255, 110, 100);

/// What a [`Hud`] shows. Positions are logical pixels from the viewport's top left.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HudState {
    /// The line at the top.
    pub readout: Option<String>,
    /// Whether that line tells of a refusal.
    pub alert: bool,
    /// Whether it tells of a pose that does not stand.
    pub warning: bool,
    /// The key caps at the bottom, each with what it does.
    pub hints: Vec<(String, String)>,
    /// The point of the prop that snaps.
    pub snap_point: Option<DVec2>,
    /// What it snapped to.
    pub snapped_to: Option<DVec2>,
    /// Short texts over the scene, each centred on a point: the lengths of gaps.
    pub tags: Vec<(DVec2, String)>,
    /// A crosshair, or a pad's cursor.
    pub cursor: Option<DVec2>,
    /// The top left and bottom right of a box select.
    pub marquee: Option<[DVec2; 2]>,
    /// Physical pixels to a logical one, where that is not 1. An interface that is not scaled so already has the hints enlarged.
    pub scale_factor: Option<f64>,
}

impl HudState {
    pub(crate) fn on(view: &View) -> Self {
        Self { scale_factor: Some(view.scale_factor()).filter(|&factor| factor != 1.0), ..Self::default() }
    }

    pub(crate) fn show_placement<Id>(&mut self, placement: &Placement<Id>, view: &View) {
        let on_screen = |point| view.project(point).map(|pixel| pixel / view.scale_factor());
        self.alert = placement.blocked.is_some();
        self.warning = placement.flaw.is_some();
        self.snap_point = on_screen(placement.snap_point).filter(|_| placement.snap != dragger_core::Snap::Free);
        self.snapped_to = placement.snapped_to.and_then(on_screen);
    }
}

/// Widgets that lie over a viewport and let the mouse through. They follow the UI's style.
#[derive(Debug)]
pub struct Hud {
    root: Handle<UiNode>,
    readout_bar: Handle<UiNode>,
    readout: Handle<UiNode>,
    hint_bar: Handle<UiNode>,
    hints: Handle<UiNode>,
    dot: Handle<UiNode>,
    ring: Handle<UiNode>,
    marquee: Handle<UiNode>,
    cursor: Handle<UiNode>,
    tags: Handle<UiNode>,
    shown: HudState,
    scale: f32,
    lift: f32,
}

impl Hud {
    /// Builds it, empty, to fill the widget `viewport`.
    pub fn new(ui: &mut UserInterface, viewport: Handle<UiNode>) -> Self {
        let ctx = &mut ui.build_ctx();
        let readout = TextBuilder::new(passive().with_name("DraggerReadout").with_margin(Thickness::uniform(4.0)))
            .with_font_size(FONT_SIZE.into())
            .with_wrap(WrapMode::Word)
            .with_horizontal_text_alignment(HorizontalAlignment::Center)
            .build(ctx)
            .to_base();
        let hints = WrapPanelBuilder::new(
            passive()
                .with_name("DraggerHints")
                .with_margin(Thickness::uniform(2.0))
                .with_horizontal_alignment(HorizontalAlignment::Center),
        )
        .with_orientation(Orientation::Horizontal)
        .build(ctx)
        .to_base();
        let (readout_bar, hint_bar) = (bar(ctx, readout, 0), bar(ctx, hints, 2));

        let dot = marker(ctx, DOT, SNAP, Color::BLACK, 1.0);
        let ring = marker(ctx, RING, Color::TRANSPARENT, SNAP, 2.0);
        let marquee = marker(ctx, 0.0, Color::from_rgba(130, 215, 255, 40), super::overlay::HOVER, 1.0);
        let cursor = marker(ctx, DOT, Color::WHITE, Color::BLACK, 1.0);
        let canvas = CanvasBuilder::new(passive().with_children([marquee, ring, dot, cursor])).build(ctx);
        let tags = CanvasBuilder::new(passive()).build(ctx).to_base();
        let bars = GridBuilder::new(passive().with_children([readout_bar, hint_bar]))
            .add_rows(vec![Row::auto(), Row::stretch(), Row::auto()])
            .add_column(Column::stretch())
            .build(ctx);
        let root = GridBuilder::new(passive().with_child(canvas).with_child(tags).with_child(bars))
            .add_row(Row::stretch())
            .add_column(Column::stretch())
            .build(ctx);
        ui.send(root, WidgetMessage::LinkWith(viewport));
        Self {
            root: root.to_base(),
            readout_bar,
            readout,
            hint_bar,
            hints,
            dot,
            ring,
            marquee,
            cursor,
            tags,
            shown: HudState::default(),
            scale: 1.0,
            lift: 0.0,
        }
    }

    /// Builds it to fill the whole of a game's interface, whatever size that takes.
    pub fn over_screen(ui: &mut UserInterface) -> Self {
        let screen = ScreenBuilder::new(passive()).build(&mut ui.build_ctx());
        Self::new(ui, screen.to_base())
    }

    /// The widget that holds the rest.
    pub fn root(&self) -> Handle<UiNode> {
        self.root
    }

    /// Keeps the readout out of so many pixels at the top right, where the editor has its view gizmo.
    pub fn leave_corner(&self, ui: &UserInterface, width: f32) {
        ui.send(self.readout_bar, WidgetMessage::Margin(Thickness::right(width)));
    }

    /// Keeps the hints over so many logical pixels at the bottom, where a menu is.
    pub fn keep_above(&mut self, ui: &UserInterface, height: f32) {
        if std::mem::replace(&mut self.lift, height) != height {
            let alignment = if height > 0.0 { HorizontalAlignment::Center } else { HorizontalAlignment::Stretch };
            let margin = Thickness::bottom(if height > 0.0 { height + 4.0 } else { 0.0 });
            ui.send_many(self.hint_bar, [WidgetMessage::Margin(margin), WidgetMessage::HorizontalAlignment(alignment)]);
        }
    }

    /// What it shows.
    pub fn state(&self) -> &HudState {
        &self.shown
    }

    /// Shows a state. Only what differs from the last one is sent to the UI.
    pub fn show(&mut self, ui: &mut UserInterface, state: HudState) {
        let old = std::mem::replace(&mut self.shown, state);
        let new = &self.shown;
        let parent = ui.try_get_node(self.root).and_then(|root| ui.try_get_node(root.parent()));
        let given = parent.map_or(1.0, |parent| parent.visual_transform()[0]);
        let scale = new.scale_factor.map_or(1.0, |factor| factor as f32 / given);
        if scale.is_normal() && std::mem::replace(&mut self.scale, scale) != scale {
            ui.send(self.root, WidgetMessage::LayoutTransform(Matrix3::new_scaling(scale)));
        }
        if new.readout != old.readout {
            ui.send(self.readout_bar, WidgetMessage::Visibility(new.readout.is_some()));
            ui.send(self.readout, TextMessage::Text(new.readout.clone().unwrap_or_default()));
        }
        if (new.alert, new.warning) != (old.alert, old.warning) {
            let color = new.alert.then_some(ALERT).or(new.warning.then(|| super::tint::UNSTEADY.to_opaque()));
            let brush = color.map_or_else(|| ui.style.property(Style::BRUSH_TEXT), |color| Brush::Solid(color).into());
            ui.send(self.readout, WidgetMessage::Foreground(brush));
        }
        if new.hints != old.hints {
            let caps = new.hints.iter().map(|(key, label)| key_cap(&mut ui.build_ctx(), key, label)).collect();
            if ui.is_valid_handle(self.hints) {
                ui.send(self.hints, WidgetMessage::ReplaceChildren(caps));
            }
            ui.send(self.hint_bar, WidgetMessage::Visibility(!new.hints.is_empty()));
        }
        if new.tags != old.tags && ui.is_valid_handle(self.tags) {
            let tags = new.tags.iter().map(|(centre, text)| tag(&mut ui.build_ctx(), vector2(*centre), text)).collect();
            ui.send(self.tags, WidgetMessage::ReplaceChildren(tags));
        }
        let centred = |centre: Option<DVec2>, size: f32| {
            centre.map(|centre| [centre - f64::from(size) * 0.5, centre + f64::from(size) * 0.5])
        };
        for (widget, new, old) in [
            (self.dot, centred(new.snap_point, DOT), centred(old.snap_point, DOT)),
            (self.ring, centred(new.snapped_to, RING), centred(old.snapped_to, RING)),
            (self.cursor, centred(new.cursor, DOT), centred(old.cursor, DOT)),
            (self.marquee, new.marquee, old.marquee),
        ] {
            if new.is_some() != old.is_some() {
                ui.send(widget, WidgetMessage::Visibility(new.is_some()));
            }
            if let Some([min, max]) = new.filter(|_| new != old) {
                let size = vector2(max - min);
                ui.send_many(
                    widget,
                    [
                        WidgetMessage::DesiredPosition(vector2(min)),
                        WidgetMessage::Width(size.x),
                        WidgetMessage::Height(size.y),
                    ],
                );
            }
        }
    }
}

fn passive() -> WidgetBuilder {
    WidgetBuilder::new().with_hit_test_visibility(false)
}

fn bar(ctx: &mut BuildContext, content: Handle<UiNode>, row: usize) -> Handle<UiNode> {
    let widget = passive()
        .on_row(row)
        .with_visibility(false)
        .with_background(ctx.style.property(Style::BRUSH_DARKER))
        .with_child(content);
    BorderBuilder::new(widget).with_stroke_thickness(Thickness::zero().into()).build(ctx).to_base()
}

fn marker(ctx: &mut BuildContext, size: f32, fill: Color, stroke: Color, thickness: f32) -> Handle<UiNode> {
    let widget = passive()
        .with_visibility(false)
        .with_background(Brush::Solid(fill).into())
        .with_foreground(Brush::Solid(stroke).into());
    let border = BorderBuilder::new(widget).with_corner_radius((size * 0.5).into()).with_pad_by_corner_radius(false);
    border.with_stroke_thickness(Thickness::uniform(thickness).into()).build(ctx).to_base()
}
