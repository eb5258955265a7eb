//! Small widgets in the editor's look.

use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::button::{Button, ButtonBuilder};
use fyrox::gui::dropdown_list::DropdownListBuilder;
use fyrox::gui::file_browser::{FileSelector, FileSelectorBuilder, FileType, PathFilter};
use fyrox::gui::formatted_text::WrapMode;
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::numeric::{NumericUpDown, NumericUpDownBuilder};
use fyrox::gui::searchbar::SearchBarBuilder;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::text_box::{EmptyTextPlaceholder, TextBoxBuilder, TextCommitMode};
use fyrox::gui::toggle::{ToggleButton, ToggleButtonBuilder};
use fyrox::gui::utils::{make_dropdown_list_option_with_height, make_simple_tooltip};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::window::{WindowAlignment, WindowBuilder, WindowMessage, WindowTitle};
use fyrox::gui::{BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment};

pub const ROW_HEIGHT: f32 = 24.0;

pub fn cell(name: &str) -> WidgetBuilder {
    WidgetBuilder::new().with_name(name).with_margin(Thickness::uniform(1.0))
}

pub fn label(ctx: &mut BuildContext, text: &str) -> Handle<UiNode> {
    let margin = Thickness { left: 6.0, right: 6.0, top: 0.0, bottom: 0.0 };
    let builder = TextBuilder::new(WidgetBuilder::new().with_margin(margin))
        .with_vertical_text_alignment(VerticalAlignment::Center);
    builder.with_text(text).build(ctx).to_base()
}

/// For the toolbar and for forms, which have to fit a window of 1280 by 720.
pub fn small_label(ctx: &mut BuildContext, text: &str) -> Handle<UiNode> {
    let margin = Thickness { left: 5.0, right: 4.0, top: 0.0, bottom: 0.0 };
    let builder = TextBuilder::new(WidgetBuilder::new().with_margin(margin)).with_font_size(12.0.into());
    builder.with_vertical_text_alignment(VerticalAlignment::Center).with_text(text).build(ctx).to_base()
}

/// A line or two of explanation.
pub fn note(ctx: &mut BuildContext, text: &str) -> Handle<UiNode> {
    TextBuilder::new(WidgetBuilder::new().with_margin(Thickness::uniform(6.0)))
        .with_text(text)
        .with_wrap(WrapMode::Word)
        .build(ctx)
        .to_base()
}

/// A band that starts a group.
pub fn heading(ctx: &mut BuildContext, text: &str) -> Handle<UiNode> {
    let band = WidgetBuilder::new()
        .with_height(ROW_HEIGHT - 4.0)
        .with_margin(Thickness::top(4.0))
        .with_child(label(ctx, text));
    let band = BorderBuilder::new(band.with_background(ctx.style.property(Style::BRUSH_LIGHT)));
    band.with_stroke_thickness(Thickness::zero().into()).build(ctx).to_base()
}

pub fn search(ctx: &mut BuildContext, name: &str, placeholder: &str) -> Handle<UiNode> {
    SearchBarBuilder::new(cell(name))
        .with_empty_text_placeholder(EmptyTextPlaceholder::Text(placeholder))
        .build(ctx)
        .to_base()
}

/// A line to type in, which takes effect on Enter or when it is left.
pub fn text_box(ctx: &mut BuildContext, widget: WidgetBuilder, placeholder: &str) -> Handle<UiNode> {
    TextBoxBuilder::new(widget)
        .with_text_commit_mode(TextCommitMode::LostFocusPlusEnter)
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .with_empty_text_placeholder(EmptyTextPlaceholder::Text(placeholder))
        .build(ctx)
        .to_base()
}

pub fn options(ctx: &mut BuildContext, labels: impl IntoIterator<Item: AsRef<str>>) -> Vec<Handle<UiNode>> {
    labels.into_iter().map(|label| make_dropdown_list_option_with_height(ctx, label.as_ref(), 20.0)).collect()
}

pub fn dropdown(ctx: &mut BuildContext, name: &str, labels: impl IntoIterator<Item: AsRef<str>>) -> Handle<UiNode> {
    DropdownListBuilder::new(cell(name))
        .with_items(options(ctx, labels))
        .with_close_on_selection(true)
        .build(ctx)
        .to_base()
}

/// Widgets one above another.
pub fn stack(ctx: &mut BuildContext, rows: impl IntoIterator<Item = Handle<UiNode>>) -> Handle<UiNode> {
    StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base()
}

pub fn is_in_view(widget: Handle<UiNode>, ui: &UserInterface) -> bool {
    ui.try_get_node(widget).is_ok_and(|widget| widget.is_globally_visible())
}

/// A widget that is off is grey, and takes no clicks.
pub fn enable(widget: Handle<UiNode>, is_enabled: bool, ui: &UserInterface) {
    ui.send_many(widget, [WidgetMessage::Enabled(is_enabled), WidgetMessage::Opacity((!is_enabled).then_some(0.4))]);
}

/// A toolbar toggle.
pub fn toggle(ctx: &mut BuildContext, name: &str, text: &str, help: &str) -> Handle<ToggleButton> {
    let (content, tooltip) = (small_label(ctx, text), make_simple_tooltip(ctx, help));
    ToggleButtonBuilder::new(cell(name).with_height(ROW_HEIGHT - 2.0).with_tooltip(tooltip))
        .with_content(content)
        .build(ctx)
}

pub fn button(ctx: &mut BuildContext, name: &str, text: &str, help: &str) -> Handle<Button> {
    let (content, tooltip) = (small_label(ctx, text), make_simple_tooltip(ctx, help));
    ctx[content].set_horizontal_alignment(HorizontalAlignment::Center);
    ButtonBuilder::new(cell(name).with_tooltip(tooltip)).with_content(content).build(ctx)
}

pub fn number(ctx: &mut BuildContext, widget: WidgetBuilder, min: f64, max: f64) -> Handle<NumericUpDown<f64>> {
    // A field with a high upper limit counts things, pixels or degrees. The others are shares or metres.
    let (step, precision) = if max <= 1.0 {
        (0.1, 2)
    } else if max.is_finite() {
        (1.0, 0)
    } else {
        (0.25, 3)
    };
    let builder = NumericUpDownBuilder::new(widget).with_min_value(min.max(f64::MIN)).with_max_value(max.min(f64::MAX));
    builder.with_step(step).with_precision(precision).build(ctx)
}

/// A name on the left and its editor on the right, as in the inspector.
pub fn row(ctx: &mut BuildContext, text: &str, help: &str, editor: Handle<UiNode>) -> Handle<UiNode> {
    named(ctx, text, help, editor, 130.0)
}

/// The same, for two to a row.
pub fn half_row(ctx: &mut BuildContext, text: &str, help: &str, editor: Handle<UiNode>) -> Handle<UiNode> {
    named(ctx, text, help, editor, 74.0)
}

/// Widgets in rows of two.
pub fn pairs(ctx: &mut BuildContext, cells: &[Handle<UiNode>]) -> Handle<UiNode> {
    cells.iter().enumerate().for_each(|(place, &cell)| _ = ctx[cell].set_row(place / 2).set_column(place % 2));
    let grid = GridBuilder::new(WidgetBuilder::new().with_children(cells.iter().copied()));
    grid.add_rows(vec![Row::strict(ROW_HEIGHT); cells.len().div_ceil(2)])
        .add_columns(vec![Column::stretch(); 2])
        .build(ctx)
        .to_base()
}

/// Widgets side by side. The first takes the room that the others leave.
pub fn strip(ctx: &mut BuildContext, cells: &[Handle<UiNode>]) -> Handle<UiNode> {
    cells.iter().enumerate().for_each(|(column, &cell)| _ = ctx[cell].set_column(column));
    let columns = (0..cells.len()).map(|column| if column == 0 { Column::stretch() } else { Column::auto() });
    let grid = GridBuilder::new(WidgetBuilder::new().with_children(cells.iter().copied()));
    grid.add_row(Row::strict(ROW_HEIGHT)).add_columns(columns.collect()).build(ctx).to_base()
}

fn named(ctx: &mut BuildContext, text: &str, help: &str, editor: Handle<UiNode>, width: f32) -> Handle<UiNode> {
    let (name, tooltip) = (small_label(ctx, text), make_simple_tooltip(ctx, help));
    ctx[name].set_tooltip(Some(tooltip));
    ctx[editor].set_column(1);
    GridBuilder::new(WidgetBuilder::new().with_children([name, editor]))
        .add_row(Row::strict(ROW_HEIGHT))
        .add_columns(vec![Column::strict(width), Column::stretch()])
        .build(ctx)
        .to_base()
}

/// Widgets side by side, equally wide.
pub fn columns(ctx: &mut BuildContext, cells: &[Handle<UiNode>]) -> Handle<UiNode> {
    cells.iter().enumerate().for_each(|(column, &cell)| _ = ctx[cell].set_column(column));
    let grid = GridBuilder::new(WidgetBuilder::new().with_children(cells.iter().copied()))
        .add_row(Row::strict(ROW_HEIGHT + 2.0));
    grid.add_columns(vec![Column::stretch(); cells.len()]).build(ctx).to_base()
}

/// A dialog for one type of file, which is named after its title.
pub fn file_selector(title: &str, kind: &str, extension: &str) -> FileSelectorBuilder {
    let widget = WidgetBuilder::new().with_name(title).with_width(360.0).with_height(420.0);
    let window = WindowBuilder::new(widget).with_title(WindowTitle::text(title)).open(false).with_remove_on_close(true);
    let file_type = FileType::new().with_description(kind).with_extension(extension);
    FileSelectorBuilder::new(window).with_filter(PathFilter::new().with_file_type(file_type))
}

pub fn open_selector(selector: FileSelectorBuilder, ui: &mut UserInterface) -> Handle<FileSelector> {
    let selector = selector.build(&mut ui.build_ctx());
    ui.send(selector, WindowMessage::Open { alignment: WindowAlignment::Center, modal: true, focus_content: true });
    selector
}
