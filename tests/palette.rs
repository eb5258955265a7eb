//! The palette: its file, its panel and its eyedropper.

use crate::support::{on_both_hosts, repository, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{Palette, PaletteEntry, PreferencesFile};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::gui::message::MouseButton;
use glam::DVec2;

fn load(text: &str) -> Result<Vec<Palette>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = PreferencesFile::in_project(folder.path());
    std::fs::write(file.path(), text).unwrap();
    file.load().map(|(preferences, _)| preferences.palettes).map_err(|error| error.to_string())
}

#[test]
fn the_sample_loads_whole_and_a_save_keeps_any_name() {
    let mut palettes =
        load(&std::fs::read_to_string(repository().join("tests/samples/palettes-v1.ron")).unwrap()).unwrap();
    let rock = &palettes[0].entries[1];
    assert_eq!(
        (rock.model.as_str(), rock.weight, rock.scale, rock.profile.bedded),
        ("data/props/rock.rgs", 3.0, 0.5, Some(true))
    );
    assert_eq!(palettes[0].names(), ["tree", "rock", "rock (2)"]);

    palettes[0].name = "\"Zoë's\" \\ ), \u{1b}\n".to_owned();
    palettes[1].entries.push(PaletteEntry::new("data/a \"b\".glb"));
    let folder = tempfile::tempdir().unwrap();
    let file = PreferencesFile::in_project(folder.path());
    let mut preferences = file.load().unwrap().0;
    preferences.palettes = palettes;
    file.save(&preferences).unwrap();
    assert_eq!(file.load().unwrap(), (preferences, vec![]));
}

#[test]
fn entries_keep_their_variation_and_models_their_description() {
    use dragger_fyrox::core::{Foot, Front, Kind};
    let folder = tempfile::tempdir().unwrap();
    let file = PreferencesFile::in_project(folder.path());
    std::fs::copy(repository().join("tests/samples/palettes-v2.ron"), file.path()).unwrap();
    let (preferences, warnings) = file.load().unwrap();
    let (palette, mirror) = (&preferences.palettes[0], preferences.models[0].profile);
    let (pine, varied) = (&palette.entries[0], palette.entries[0].variation);
    assert_eq!((warnings, palette.thumbnail_size, pine.favourite), (vec![], 96.0, true));
    assert_eq!([varied.spacing, varied.spin, varied.size, varied.tilt], [2.5, 180.0, 0.2, 4.0].map(Some));
    assert_eq!((mirror.kind, mirror.front), (Some(Kind::Hangs), Some(Front::MinusX)));
    assert_eq!((mirror.foot, mirror.module), (Some(Foot::Pivot), Some(1.5)));

    std::fs::remove_file(file.path()).unwrap();
    file.save(&preferences).unwrap();
    assert_eq!(file.load().unwrap().0, preferences);
}

#[test]
fn a_mixed_choice_shows_as_mixed_and_favourites_are_a_category() -> Result<(), Error> {
    let palette = r#"palette: [(name: "Crate", shape: Box(1, 1, 1), weight: 3), (name: "Ball", shape: Sphere(0.5))]"#;
    Harness::new(Host::Editor, stage("", palette)).run(|driver| {
        driver.play(r#"Click("DraggerTool.Place"), Click("DraggerPalette.Crate"), Click("DraggerEntry.favourite")"#)?;
        assert!(driver.widget_pixel("DraggerEntry.weight.mixed").is_err());
        driver.play(r#"Choose(["Crate", "Ball"]), Wait(0.1)"#)?;
        assert!(driver.widget_pixel("DraggerEntry.scale.mixed").is_err());
        driver.play(r#"Click("DraggerEntry.weight.mixed"), Type("2\n")"#)?;
        let weights = driver.with_editor(|editor| {
            let entries = DraggerPlugin::dragger(editor).unwrap().index().catalogue().entries();
            entries.iter().map(|entry| entry.weight).collect::<Vec<f64>>()
        })?;
        assert_eq!(weights, [2.0, 2.0]);

        driver.play(r#"Click("DraggerCategories"), Click("Favourites")"#)?;
        assert!(
            driver.widget_pixel("DraggerPalette.Crate").is_ok() && driver.widget_pixel("DraggerPalette.Ball").is_err()
        );
        Ok(())
    })
}

#[test]
fn a_scroll_bar_moves_no_tile_at_any_zoom() -> Result<(), Error> {
    let entry =
        |place: usize| format!(r#"(name: "{}{place}", shape: Box(1, 1, 1)),"#, if place < 12 { "A" } else { "B" });
    let entries: String = (0..100).map(entry).collect();
    let last_a_at_each_zoom = |driver: &mut Driver| {
        let mut places = Vec::new();
        for step in 0..12 {
            let zoom = driver.widget_pixel("DraggerThumbnailSize")? - DVec2::X * (30.0 + 3.0 * f64::from(step));
            driver.drag(MouseButton::Left, zoom, zoom)?;
            driver.play("Wait(0.1)")?;
            places.push(driver.widget_pixel("DraggerPalette.A11")?);
        }
        Ok::<Vec<DVec2>, Error>(places)
    };
    Harness::new(Host::Editor, stage("", &format!("palette: [{entries}]"))).run(|driver| {
        driver.play(r#"Click("DraggerTool.Place"), Wait(0.1)"#)?;
        let among_all = last_a_at_each_zoom(driver)?;
        assert_ne!(among_all.first(), among_all.last(), "the zoom has changed");
        driver.play(r#"Click("DraggerPaletteSearch"), Type("a\n")"#)?;
        assert!(driver.widget_pixel("DraggerPalette.B12").is_err());
        assert_eq!(last_a_at_each_zoom(driver)?, among_all);
        Ok(())
    })
}

#[test]
fn a_guess_is_corrected_for_the_model_and_can_be_taken_back() -> Result<(), Error> {
    let nodes = r#"(name: "barrel", shape: Model("data/props/barrel.rgs"))"#;
    Harness::new(Host::Editor, stage(nodes, &format!("project: {:?}", repository().join("assets")))).run(|driver| {
        let models = |driver: &mut dragger_test::Driver| {
            driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().models.clone())
        };
        driver.play(r#"MoveTo(0, 0.5, 0), Tap("I"), Wait(0.1), Click("DraggerEntry.kind"), Click("Planted")"#)?;
        let said = models(driver)?;
        assert_eq!(said[0].pattern, "./data/props/barrel.rgs");
        assert_eq!(said[0].profile.kind, Some(dragger_fyrox::core::Kind::Planted));

        driver.play(r#"Tap("Escape"), Select(["barrel"]), Click("Profile"), Click("DraggerProfile.kind.reset")"#)?;
        assert_eq!(models(driver)?, []);
        Ok(())
    })
}

#[test]
fn a_bad_entry_is_refused_with_the_cause() {
    let refusal = |entries: &str| load(&format!("(palettes: [(name: \"A\", entries: [{entries}])])")).unwrap_err();
    assert!(refusal("(model: \"a.glb\", weight: -1)").contains("`weight` cannot be -1. Use a number from 0"));
    assert!(refusal("(scale: 2)").contains("names no model"));
    assert!(refusal(&"\"a.glb\",".repeat(Palette::MOST_ENTRIES + 1)).contains("at most 2000 entries"));
}

#[test]
fn the_panel_chooses_searches_and_edits_entries() -> Result<(), Error> {
    let palette = r#"palette: [(name: "Crate", shape: Box(1, 1, 1)), (name: "Ball", shape: Sphere(0.5))]"#;
    Harness::new(Host::Editor, stage("", palette)).run(|driver| {
        driver.play(r#"Click("DraggerTool.Ring"), Click("DraggerPalette.Crate"), Click("DraggerRing.ring_count"), Tap("Ctrl+A"), Type("3\n")"#)?;
        driver.play(r#"Click("DraggerEntry.scale"), Tap("Ctrl+A"), Type("0.5\n"), Press(0, 0, 0), MoveTo(2, 0, 0), Release"#)?;
        driver.play(r#"Expect(node: "Crate", position: (2, 0.25, 0), scale: (0.5, 0.5, 0.5), node_count: 4), Tap("Escape")"#)?;
        driver.play(r#"Click("Palette"), Click("DraggerPaletteSearch"), Type("BAL")"#)?;
        assert!(driver.widget_pixel("DraggerPalette.Crate").is_err());
        driver.play(r#"Click("DraggerPalette.Ball"), Press(5, 0, 0), Release, Expect(node: "Ball", position: (5, 0.5, 0))"#)
    })
}

#[test]
fn the_eyedropper_takes_up_a_model_of_the_level() {
    let nodes = r#"(name: "barrel", shape: Model("data/props/barrel.rgs")), (name: "Block", shape: Box(1, 1, 1), position: (3, 0.5, 0))"#;
    on_both_hosts(&stage(nodes, &format!("project: {:?}", repository().join("assets"))), |driver| {
        driver.play(r#"MoveTo(3, 1, 0), Tap("I"), Expect(readout_contains: "needs an instance of a model")"#)?;
        driver.play(
            r#"MoveTo(0, 0.5, 0), Tap("I"), Press(0, 0, 3), Release, Expect(node: "barrel 2", position: (0, 0, 3))"#,
        )?;
        let saved = driver
            .with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().palettes[0].entries.clone());
        saved.into_iter().for_each(|entries| assert_eq!(entries, [PaletteEntry::new("data/props/barrel.rgs")]));
        Ok(())
    });
}
