//! The preferences file.

use crate::support::{CRATE, reopen_project, repository, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{Action, Preferences, PreferencesFile, Preset, Settings};
use dragger_test::{Harness, Host};
use tempfile::TempDir;

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PreferencesFile) {
    let folder = tempfile::tempdir().unwrap();
    let file = PreferencesFile::in_project(folder.path());
    std::fs::write(file.path(), bytes).unwrap();
    (folder, file)
}

fn sample() -> String {
    std::fs::read_to_string(repository().join("tests/samples/preferences-v1.ron")).unwrap()
}

#[test]
fn a_missing_file_or_field_is_the_default() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(PreferencesFile::in_project(folder.path()).load().unwrap(), (Preferences::default(), vec![]));
    let mut expected = Preferences::default();
    expected.settings.grid_size = 2.0;
    assert_eq!(file_with("(grid_size: 2)").1.load().unwrap().0, expected);
}

#[test]
fn the_version_1_sample_loads_whole_and_saves_again() {
    let (loaded, warnings) = file_with(sample()).1.load().unwrap();
    let named = Settings::FIELDS.iter().filter(|field| sample().contains(&format!("{}: ", field.name)));
    let changed = named.filter(|field| field.get(&loaded.settings) != field.get(&Settings::default()));
    assert_eq!((changed.count(), warnings.len()), (16, 0));
    assert_eq!((loaded.settings.ground_height, loaded.keys.get(Action::Spin).to_string().as_str()), (-1.5, "Ctrl+G"));

    let (_folder, fresh) = file_with("");
    fresh.save(&loaded).unwrap();
    assert_eq!(fresh.load().unwrap().0, loaded);
}

#[test]
fn it_reads_the_same_however_it_was_typed_or_saved() {
    let (text, expected) = (sample(), file_with(sample()).1.load().unwrap());
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let retyped = text
        .replace("    ", "\t")
        .replace("20.0", "Some(20) /* px */")
        .replace("Ctrl+G", "ctrl + g")
        .replace("Meshes", "Some( Meshes )");
    let variants = [
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants
        .into_iter()
        .chain([retyped.into(), text.replace("grid_size", "Grid_Size").replace("\n(", "\nPreferences(").into()])
    {
        assert_eq!(file_with(&bytes).1.load().unwrap(), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_broken_file_names_the_line_and_is_never_overwritten() {
    for (line, cause) in [
        ("grid_size: 0,5,", "decimal comma"),
        ("soft_snap: true,", "given twice"),
        ("grid_size: -1,", "a finite number, 0 or more"),
        ("grid_size: inf,", "a finite number, 0 or more"),
        ("aim: Head,", "one of Foot, Cursor"),
        ("grid_snap: 1,", "true or false"),
        ("keys: (spin: \"Ctlr+R\"),", "Did you mean `Ctrl`?"),
        ("version: 9,", "Update Dragger"),
        ("grid_size 2,", "not valid RON"),
    ] {
        let text = format!("(\n    soft_snap: false,\n    {line}\n)\n");
        let (_folder, file) = file_with(&text);
        let error = file.load().unwrap_err();
        assert!(error.line == Some(3) && error.message.contains(cause), "{line} gave {error}");
        assert_eq!(file.save(&Preset::Classic.settings().into()), Err(error));
        assert_eq!(std::fs::read_to_string(file.path()).unwrap(), text);
    }
}

#[test]
fn saving_keeps_comments_and_unknown_fields() {
    for text in [
        "// Ours.\n(grid_size: 2 /* m) */, future: Wide(3), keys: (fly: \"F\") // last)\n)",
        "#![enable(implicit_some)]\n// Ours.\n(future: Wide(3), keys: (fly: \"F\",),)",
    ] {
        let (_folder, file) = file_with(text);
        let (mut preferences, warnings) = file.load().unwrap();
        assert!(warnings.len() == 2 && warnings[0].message.contains("`future`"));
        preferences.settings = Preset::Classic.settings();
        preferences.keys.set(Action::Tip, "Y".parse().unwrap());
        file.save(&preferences).unwrap();
        let (saved, (loaded, warnings)) = (std::fs::read_to_string(file.path()).unwrap(), file.load().unwrap());
        assert_eq!((loaded, warnings.len()), (preferences, 2));
        assert!(["// Ours.", "future: Wide(3)", "fly: \"F\""].iter().all(|part| saved.contains(part)), "{saved}");
    }
}

#[test]
fn the_editor_reads_them_at_start_and_runs_on_defaults_if_they_are_broken() {
    for (text, size) in [("(grid_size: 0.5)", 0.5), ("(grid_size: 0,5)", 1.0)] {
        let harness =
            Harness::new(Host::Editor, stage(CRATE, "")).without_dragger().editor_plugin(DraggerPlugin::default());
        let run = harness.run(|driver| {
            std::fs::write("dragger.ron", text).unwrap();
            reopen_project(driver)?;
            assert_eq!(
                driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().settings.grid_size)?,
                size
            );
            if size == 1.0 {
                driver.click("OK")?;
            }
            driver.click("DraggerAlign")?;
            let saved = std::fs::read_to_string("dragger.ron").unwrap();
            assert!(if size == 1.0 { saved == text } else { saved.contains("surface_align: false") }, "{saved}");
            Ok(())
        });
        run.unwrap();
    }
}
