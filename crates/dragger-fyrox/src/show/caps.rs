//! The small widgets of the HUD: key caps, mouse icons and tags.

use fyrox::core::algebra::Vector2;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::vector_image::{Primitive, VectorImageBuilder};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, VerticalAlignment};

/// Small enough for one row in the editor at 1280×720.
const FONT_SIZE: f32 = 10.0;
const TAG: Vector2<f32> = Vector2::new(super::tags::SIZE.x as f32, super::tags::SIZE.y as f32);

fn passive() -> WidgetBuilder {
    WidgetBuilder::new().with_hit_test_visibility(false).with_vertical_alignment(VerticalAlignment::Center)
}

fn text(ctx: &mut BuildContext, text: &str, side: f32, top: f32) -> Handle<UiNode> {
    let widget = passive().with_margin(Thickness { left: side, right: side, top, bottom: top });
    TextBuilder::new(widget)
        .with_text(text)
        .with_font_size(FONT_SIZE.into())
        .with_horizontal_text_alignment(HorizontalAlignment::Center)
        .build(ctx)
        .to_base()
}

/// A mouse with the part that a gesture uses filled in, and an arrow if it moves. `None` for any other word.
fn mouse(ctx: &mut BuildContext, gesture: &str) -> Option<Handle<UiNode>> {
    let at = |(x, y): (f32, f32)| Vector2::new(x, y);
    let line = |points: &[(f32, f32)]| {
        points
            .windows(2)
            .map(|pair| Primitive::Line { begin: at(pair[0]), end: at(pair[1]), thickness: 1.0 })
            .collect::<Vec<Primitive>>()
    };
    let fill = |[a, b, c, d]: [(f32, f32); 4]| {
        vec![Primitive::Triangle { points: [a, b, c].map(at) }, Primitive::Triangle { points: [a, c, d].map(at) }]
    };
    let left = fill([(0.5, 7.0), (0.5, 1.5), (5.0, 0.0), (5.0, 7.0)]);
    let (used, width) = match gesture {
        "Click" => (left, 11.0),
        "Right Click" => (fill([(5.0, 7.0), (5.0, 0.0), (9.5, 1.5), (9.5, 7.0)]), 11.0),
        "Wheel" => (fill([(3.5, 1.5), (6.5, 1.5), (6.5, 8.0), (3.5, 8.0)]), 11.0),
        "Drag" => {
            ([left, line(&[(12.0, 7.0), (18.0, 7.0)]), line(&[(15.0, 4.0), (18.0, 7.0), (15.0, 10.0)])].concat(), 19.0)
        }
        "Release" => {
            ([left, line(&[(14.5, 11.0), (14.5, 3.0)]), line(&[(11.5, 6.0), (14.5, 3.0), (17.5, 6.0)])].concat(), 19.0)
        }
        _ => return None,
    };
    let body = line(&[
        (2.5, 0.5),
        (7.5, 0.5),
        (9.5, 2.5),
        (9.5, 11.0),
        (7.0, 13.5),
        (3.0, 13.5),
        (0.5, 11.0),
        (0.5, 2.5),
        (2.5, 0.5),
    ]);
    let widget = passive().with_name(gesture).with_width(width).with_height(14.0).with_margin(Thickness::left(2.0));
    let image = VectorImageBuilder::new(widget.with_foreground(ctx.style.property(Style::BRUSH_TEXT)));
    Some(image.with_primitives([body, line(&[(0.5, 7.0), (9.5, 7.0)]), used].concat()).build(ctx).to_base())
}

/// A key, which may end in a gesture of the mouse, and what it does.
pub fn key_cap(ctx: &mut BuildContext, key: &str, label: &str) -> Handle<UiNode> {
    let (held, last) = key.rsplit_once('+').unwrap_or(("", key));
    let icon = mouse(ctx, last);
    let cap = Some(if icon.is_some() { held } else { key }).filter(|key| !key.is_empty()).map(|key| {
        let cap = passive()
            .with_background(ctx.style.property(Style::BRUSH_LIGHT))
            .with_foreground(ctx.style.property(Style::BRUSH_LIGHTEST));
        let cap = BorderBuilder::new(cap.with_child(text(ctx, key, 3.0, 1.0)));
        cap.with_corner_radius(3.0.into()).with_pad_by_corner_radius(false).build(ctx).to_base()
    });
    let row = passive().with_margin(Thickness { left: 1.0, right: 1.0, top: 2.0, bottom: 2.0 });
    let row = row.with_children(cap.into_iter().chain(icon).chain([text(ctx, label, 3.0, 0.0)]));
    StackPanelBuilder::new(row).with_orientation(Orientation::Horizontal).build(ctx).to_base()
}

/// A number on a dark ground, for a canvas.
pub fn tag(ctx: &mut BuildContext, centre: Vector2<f32>, number: &str) -> Handle<UiNode> {
    let widget = passive().with_width(TAG.x).with_height(TAG.y).with_desired_position(centre - TAG * 0.5);
    let widget = widget
        .with_background(Brush::Solid(Color::from_rgba(20, 20, 20, 215)).into())
        .with_child(text(ctx, number, 0.0, 0.0));
    let border = BorderBuilder::new(widget).with_stroke_thickness(Thickness::zero().into());
    border.with_corner_radius(3.0.into()).with_pad_by_corner_radius(false).build(ctx).to_base()
}
