//! Icons, as lines and dots on a grid of 16.

use dragger_fyrox::Action;
use dragger_fyrox::ToolKind;
use fyrox::core::algebra::Vector2;
use fyrox::core::pool::Handle;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::vector_image::{Primitive, VectorImageBuilder};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, HorizontalAlignment, UiNode, VerticalAlignment};

type Point = (f32, f32);

fn at((x, y): Point) -> Vector2<f32> {
    Vector2::new(x, y)
}

fn line(points: &[Point]) -> Vec<Primitive> {
    points.windows(2).map(|pair| Primitive::Line { begin: at(pair[0]), end: at(pair[1]), thickness: 1.5 }).collect()
}

fn dots(points: &[Point], radius: f32) -> Vec<Primitive> {
    points.iter().map(|&point| Primitive::Circle { center: at(point), radius, segments: 12 }).collect()
}

fn block((left, top): Point, (right, bottom): Point) -> Vec<Primitive> {
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom)].map(at);
    [[0, 1, 2], [0, 2, 3]].map(|three| Primitive::Triangle { points: three.map(|corner| corners[corner]) }).into()
}

pub fn of_tool(ctx: &mut BuildContext, tool: ToolKind) -> Handle<UiNode> {
    const BENDS: [Point; 4] = [(2.0, 13.0), (6.0, 4.0), (10.0, 12.0), (14.0, 3.0)];
    let primitives = match tool {
        ToolKind::Place => [block((4.0, 2.0), (12.0, 10.0)), line(&[(0.0, 14.0), (16.0, 14.0)])].concat(),
        ToolKind::Brush => {
            [dots(&[(4.0, 4.0), (11.0, 11.0)], 2.8), dots(&[(12.0, 3.0), (3.0, 12.0), (15.0, 7.0), (7.0, 15.0)], 1.5)]
                .concat()
        }
        ToolKind::Area => {
            let outline = [(1.0, 4.0), (9.0, 0.5), (15.5, 6.0), (12.0, 15.0), (2.0, 13.5), (1.0, 4.0)];
            [line(&outline), dots(&[(5.5, 6.0), (10.5, 7.0), (7.5, 11.0)], 1.5)].concat()
        }
        ToolKind::Path => [line(&BENDS), dots(&BENDS, 2.0)].concat(),
        ToolKind::Ring => dots(&[(8.0, 2.0), (13.2, 5.0), (13.2, 11.0), (8.0, 14.0), (2.8, 11.0), (2.8, 5.0)], 2.0),
        ToolKind::Fill => {
            [(1.0, 1.0), (9.0, 1.0), (1.0, 9.0), (9.0, 9.0)].map(|(x, y)| block((x, y), (x + 6.0, y + 6.0))).concat()
        }
        ToolKind::Room => [
            line(&[(0.0, 8.0), (8.0, 1.0), (16.0, 8.0)]),
            line(&[(2.5, 6.5), (2.5, 15.0), (13.5, 15.0), (13.5, 6.5)]),
            block((6.5, 9.0), (9.5, 15.0)),
        ]
        .concat(),
        _ => [
            vec![Primitive::Triangle { points: [(3.0, 0.0), (13.0, 9.0), (3.0, 14.0)].map(at) }],
            line(&[(7.0, 9.0), (11.0, 16.0)]),
        ]
        .concat(),
    };
    image(ctx, primitives, 16.0)
}

/// That of a command that changes the storey in view.
pub fn of_view(ctx: &mut BuildContext, action: Action) -> Handle<UiNode> {
    let floor = line(&[(0.0, 14.5), (16.0, 14.5)]);
    let primitives = match action {
        Action::StoreyDown => line(&[(3.0, 4.0), (8.0, 10.0), (13.0, 4.0)]),
        Action::StoreyUp => line(&[(3.0, 10.0), (8.0, 4.0), (13.0, 10.0)]),
        _ => [block((1.0, 10.0), (4.0, 14.0)), block((12.0, 1.0), (15.0, 14.0))].concat(),
    };
    image(ctx, [floor, primitives].concat(), 16.0)
}

pub fn cross(ctx: &mut BuildContext) -> Handle<UiNode> {
    image(ctx, [line(&[(0.0, 0.0), (7.0, 7.0)]), line(&[(7.0, 0.0), (0.0, 7.0)])].concat(), 7.0)
}

pub fn star(ctx: &mut BuildContext) -> Handle<UiNode> {
    let corner = |step: i32| {
        let (angle, radius) = (step as f32 * std::f32::consts::PI / 5.0, if step % 2 == 0 { 7.0 } else { 3.0 });
        at((7.0 + radius * angle.sin(), 7.0 - radius * angle.cos()))
    };
    let fan = (0..10).map(|step| Primitive::Triangle { points: [at((7.0, 7.0)), corner(step), corner(step + 1)] });
    image(ctx, fan.collect(), 14.0)
}

fn image(ctx: &mut BuildContext, primitives: Vec<Primitive>, size: f32) -> Handle<UiNode> {
    let widget = WidgetBuilder::new()
        .with_hit_test_visibility(false)
        .with_width(size)
        .with_height(size)
        .with_horizontal_alignment(HorizontalAlignment::Center)
        .with_vertical_alignment(VerticalAlignment::Center)
        .with_foreground(ctx.style.property(Style::BRUSH_TEXT));
    VectorImageBuilder::new(widget).with_primitives(primitives).build(ctx).to_base()
}
