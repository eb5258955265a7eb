//! The palette: its file, its panel and its eyedropper.

use crate::support::{on_both_hosts, repository, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{Palette, PaletteEntry, PreferencesFile};
use dragger_test::{Error, Harness, Host};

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
        driver.play(r#"Click("DraggerPaletteSearch"), Type("BAL")"#)?;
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
