//! The piece menu, on each device.

use super::project::{Level, Template, choose, game, project};
use dragger_fyrox::build::Builder;
use dragger_fyrox::glam::DVec2;
use dragger_test::{Driver, Error};
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::message::MouseButton;
use fyrox::gui::text::Text;
use fyrox::gui::widget::WidgetBuilder;

fn click_at(driver: &mut Driver, pixel: DVec2) -> Result<(), Error> {
    driver.drag(MouseButton::Left, pixel, pixel)
}

#[test]
fn no_click_on_it_or_on_a_widget_reaches_the_world_in_any_window() {
    let project = project(Level::default());
    let play = |size: [u32; 2]| {
        game(project.path(), &format!("viewport: ({}, {})", size[0], size[1])).run(|driver| {
            let window = DVec2::from(size.map(f64::from));
            for button in
                ["Walls", "wall", "wall_door", "Roofs", "roof", "Floors", "floor", "Turn", "Undo", "Outside", "panel"]
            {
                let pixel = driver.widget_pixel(&format!("DraggerMenu.{button}"))?;
                assert!(pixel.cmpgt(DVec2::ZERO).all() && pixel.cmplt(window).all(), "{button} is at {pixel}");
                click_at(driver, pixel)?;
                driver.play("Expect(pieces: 0, purse: 1000)")?;
            }
            driver.with_ui(|ui| {
                _ = BorderBuilder::new(WidgetBuilder::new().with_width(150.0).with_height(120.0))
                    .build(&mut ui.build_ctx())
            })?;
            click_at(driver, DVec2::new(100.0, 110.0))?;
            driver.play("Expect(pieces: 0)")?;
            click_at(driver, window * DVec2::new(0.6, 0.4))?;
            driver.play("Expect(pieces: 1)")
        })
    };
    [[1366, 650], [360, 640], [2560, 1440], [480, 300]].map(play).into_iter().for_each(Result::unwrap);
}

#[test]
fn a_double_click_builds_once() -> Result<(), Error> {
    let project = project(Level::default());
    std::fs::copy(
        crate::support::repository().join("assets/data/props/barrel.rgs"),
        project.path().join("data/barrel.rgs"),
    )
    .unwrap();
    super::project::write_palette(project.path(), r#""data/barrel.rgs""#);
    game(project.path(), "").run(|driver| {
        driver.play(r#"Tap("1"), DoubleClick(2, 0, 0), Expect(pieces: 1), Press(5, 0, 0), Release, Expect(pieces: 2)"#)
    })
}

#[test]
fn keys_and_a_pad_choose_pieces_and_tools() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        driver.play(r#"MoveTo(2, 0, 0), Tap("Tab"), Tap("2"), Expect(readout_contains: "wall_door  |  25 coins")"#)?;
        driver.play(r#"PadDown(Up), PadUp(Up), Expect(readout_contains: "wall  |  10 coins")"#)?;
        driver.play("PadDown(South), PadUp(South), Expect(pieces: 1, purse: 990)")?;
        driver.play(r#"PadDown(East), PadUp(East), PadDown(Select), PadUp(Select), Tap("O"), Tap("O"), Tap("O")"#)?;
        driver.play(r#"MoveTo(2, 1.3, 0.1), Expect(hint: "Click Remove", readout_contains: "10 coins back")"#)?;
        driver.play(r#"Tap("Esc"), Expect(hint: "Click Move")"#)?;

        // The pad's cursor goes down to the menu, where A builds nothing.
        driver.play(r#"Tap("1"), PadStick(0, 1), Wait(2), PadStick(0, -0.3), Wait(0.3), PadStick(0, 0)"#)?;
        driver.play("PadDown(South), PadUp(South), Expect(pieces: 1)")
    })
}

#[test]
fn a_finger_builds_upgrades_repairs_and_removes() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        let tap =
            |driver: &mut Driver, button: &str| driver.tap_at(driver.widget_pixel(&format!("DraggerMenu.{button}"))?);
        ["Walls", "wall"].into_iter().try_for_each(|button| tap(driver, button))?;
        driver.play("Expect(pieces: 0), TouchDown(0, (2, 0, 0)), TouchUp(0), Expect(pieces: 1, purse: 990)")?;
        for (tool, before, purse) in
            [("Upgrade", "", 970), ("Repair", r#"Damage("wall_stone", 100),"#, 962), ("Remove", "", 992)]
        {
            tap(driver, tool)?;
            driver.play(&format!("{before} TouchDown(0, (2, 1.3, 0.1)), TouchUp(0), Expect(purse: {purse})"))?;
        }
        tap(driver, "Undo")?;
        driver.play("Expect(pieces: 1, purse: 962)")
    })
}

/// The words in the row of hints.
fn hints(driver: &mut Driver) -> Result<Vec<String>, Error> {
    driver.with_plugin(|_: &mut Template, context| {
        let rows =
            context.user_interfaces.iter().filter_map(|ui| Some((ui, ui.find_by_name_from_root("DraggerHints")?.0)));
        let widgets =
            rows.flat_map(|(ui, row)| ui.traverse_iter(row)).filter(|(_, widget)| widget.is_globally_visible());
        widgets.filter_map(|(_, widget)| widget.cast::<Text>()).map(Text::text).collect()
    })
}

#[test]
fn a_tool_that_clicks_is_hinted_once_and_hides_the_keys_of_moving() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        let count = |hints: Vec<String>| {
            ["Remove", "Spin", "Undo"].map(|word| hints.iter().filter(|hint| *hint == word).count())
        };
        assert_eq!(count(hints(driver)?), [1, 1, 1]);
        choose(driver, &["Remove"])?;
        assert_eq!(count(hints(driver)?), [1, 0, 1]);
        Ok(())
    })
}

#[test]
fn a_game_hides_the_menu_or_ends_building_through_the_script() -> Result<(), Error> {
    let project = project(Level::default());
    game(project.path(), "").run(|driver| {
        let change = |driver: &mut Driver, change: fn(&mut Builder)| {
            let camera = driver.node("Camera")?;
            driver.with_scene(move |scene| change(scene.graph[camera].try_get_script_mut().unwrap()))
        };
        choose(driver, &["floor"])?;
        change(driver, |builder| *builder.shows_menu = false)?;
        assert!(driver.widget_pixel("DraggerMenu.floor").is_err());
        driver.play("Press(2, 0, 5), Release, Expect(pieces: 1)")?;
        change(driver, |builder| *builder.is_building = false)?;
        driver.play(r#"Press(6, 0, 0), Release, Tap("Ctrl+Z"), Expect(pieces: 1, dragging: false)"#)
    })
}
