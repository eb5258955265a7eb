//! Scenarios and saved builds as people type them, and saves that are cut short.

use crate::support::desktop::wait_for;
use crate::support::{CRATE, reopen_project, repository, run, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::build::{Piece, PiecePose, SavedBuild, read_save, write_save};
use dragger_fyrox::{ModelProfile, Preferences, PreferencesFile};
use dragger_test::{Error, Harness, Host};
use fyrox::core::log::Log;
use std::path::Path;
use std::process::{Command, Stdio};

const SCENARIO: &str = r#"Scenario(
    nodes: [
        (name: "Côte à côte", shape: Terrain(size: (8.0, 8.0), heights: [[0.0, 0.0], [1.0, 1.0]]), position: (2.0, 0.0, -4.0)),
        (name: "Tabouret n° 1", shape: Model("mes modèles/tabouret é.rgs"), rotation: (axis: (0.0, 1.0, 0.0), degrees: 30.0)),
    ],
    camera: (eye: (2.0, 8.0, 10.0), target: (2.0, 0.0, 0.0), fov: 50.0),
    settings: (grid_size: 2.0),
    steps: [Press(0.0, 0.53, 0.0), AimAt(5.0, 0.5, 0.0), Tap("Ctrl+D"), AimAt(-3.0, 0.0, 2.0), Expect(node: "Tabouret n° 1", resting: true), Release],
)
"#;

/// The same text as other editors and other people would have it.
fn variants(text: &str, optional: &str) -> Vec<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect();
    let shouted = text
        .split_inclusive([' ', '('])
        .map(|word| if word.ends_with(": ") { word.to_uppercase() } else { word.into() });
    let (field, value) = optional.split_once(": ").unwrap();
    let typed = [
        format!("\u{FEFF}{text}"),
        text.replace('\n', "\r\n"),
        format!("// Ours.\n{text}").replace('\n', "\r"),
        text.replace("    ", "\t").replace('\n', " // Ça, c'est \"tout\")\n").replace(": ", ": /* ( */ "),
        text.replace("0)", "0,)").replace("),\n", ",),\n").replace(",,", ","),
        text.replace(".0,", ",").replace(".0)", ")"),
        text.replace(optional, &format!("{field}: Some({value})")),
        shouted.collect::<String>().replace("Ctrl+D", "CTRL+d"),
        text.replace("s/t", "s\\\\t").replace("    ", " "),
    ];
    assert!(typed.iter().all(|variant| variant != text));
    typed.into_iter().map(String::into_bytes).chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]).collect()
}

fn build_sample() -> String {
    std::fs::read_to_string(repository().join("tests/samples/build-v1.ron")).unwrap()
}

#[test]
fn a_scenario_plays_the_same_however_it_was_typed_or_saved() {
    let folder = tempfile::Builder::new().prefix("mon projet é").tempdir().unwrap();
    std::fs::create_dir(folder.path().join("mes modèles")).unwrap();
    std::fs::copy(repository().join("assets/data/props/stool.rgs"), folder.path().join("mes modèles/tabouret é.rgs"))
        .unwrap();
    let play = |bytes: &[u8]| {
        std::fs::write(folder.path().join("scène 1.ron"), bytes).unwrap();
        run(folder.path().join("scène 1.ron"), &["--json"]).succeeded().reports()
    };
    let expected = play(SCENARIO.as_bytes());
    assert_eq!(expected[0].nodes[2].name, "Tabouret n° 2");
    for bytes in variants(SCENARIO, "fov: 50.0") {
        assert_eq!(play(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_build_loads_the_same_however_it_was_typed_or_saved() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: &[u8]| {
        std::fs::write(folder.path().join("ma cabane é.ron"), bytes).unwrap();
        read_save::<SavedBuild<u32>>(folder.path().join("ma cabane é.ron"))
    };
    let expected = load(build_sample().as_bytes()).unwrap();
    for bytes in variants(&build_sample(), "owner: \"Zoë\"") {
        assert_eq!(load(&bytes).as_ref(), Ok(&expected), "{}", String::from_utf8_lossy(&bytes));
    }
    for (from, to, cause) in [
        ("1.5, 0.5", "1,5, 0.5", "decimal comma"),
        ("data: 80", "data: 80, Data: 81", "`data` is given twice"),
        ("0.6, 0.0, 0.8", "6, 0.0, 0.8", "out of range"),
        ("1.5, 0.5", "1e30, 0.5", "out of range"),
        ("data: 80", "data: -80", "out of range"),
        ("owner: \"Z", "onwer: \"Z", "Did you mean `owner`?"),
    ] {
        let error = load(build_sample().replace(from, to).as_bytes()).unwrap_err();
        assert!(error.line == Some(5) && error.message.contains(cause), "{to} gave {error}");
    }
}

/// Two large saves of each kind, which differ all the way through.
fn version(number: u8) -> (SavedBuild<u8>, Preferences) {
    let mut preferences = Preferences::default();
    preferences.models = (0..200).map(|at| ModelProfile::new(format!("{at}-{number}"), Default::default())).collect();
    let piece = |id| {
        let mut piece = Piece::new("Wall", PiecePose::at([0.0; 3]), number);
        piece.id.0 = id;
        piece
    };
    (Vec::from_iter((0..300).map(piece)).into(), preferences)
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file_or_the_new() {
    const NAME: &str = "files::a_kill_during_a_save_leaves_the_old_file_or_the_new";
    let versions = [0, 1].map(version);
    if let Some(folder) = std::env::var_os("KEEP_SAVING_IN") {
        for (build, preferences) in versions.iter().cycle().take(100_000) {
            write_save(Path::new(&folder).join("build.ron"), build).unwrap();
            PreferencesFile::in_project(&folder).save(preferences).unwrap();
        }
        return;
    }
    for delay in 0..12 {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut saver) = (PreferencesFile::in_project(&folder), Command::new(std::env::current_exe().unwrap()));
        let mut saver =
            saver.args([NAME, "--exact"]).env("KEEP_SAVING_IN", folder.path()).stdout(Stdio::null()).spawn().unwrap();
        wait_for("the first saves", || file.path().exists().then_some(()));
        // A kill leaves what a reader sees at that moment, and reading can look at far more moments.
        let paths = [file.path().to_owned(), folder.path().join("build.ron")];
        let is_whole = |path| std::fs::read(path).unwrap().ends_with(b"\n)\n");
        let whole = (0..500 + delay * 137).all(|_| paths.iter().all(is_whole));
        saver.kill().and_then(|()| saver.wait()).unwrap();
        let (build, preferences) = (read_save(&paths[1]).unwrap(), file.load().unwrap().0);
        assert!(whole && versions.iter().any(|version| version.0 == build));
        assert!(versions.iter().any(|version| version.1 == preferences));
    }
}

#[test]
fn a_read_only_project_gives_one_warning() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).without_dragger().editor_plugin(DraggerPlugin::default()).run(
        |driver| {
            std::fs::write("dragger.ron", "(grid_size: 0.5)").unwrap();
            reopen_project(driver)?;
            // The file too, because the root user may write to any folder.
            let writable = [".", "dragger.ron"].map(|path| (path, std::fs::metadata(path).unwrap().permissions()));
            for (path, mut permissions) in writable.clone() {
                permissions.set_readonly(true);
                std::fs::set_permissions(path, permissions).unwrap();
            }
            let (sender, log) = std::sync::mpsc::channel();
            Log::add_listener(sender);
            let clicked =
                ["DraggerAlign", "DraggerGrid", "DraggerSoftSnap"].into_iter().try_for_each(|name| driver.click(name));
            writable.into_iter().for_each(|(path, permissions)| std::fs::set_permissions(path, permissions).unwrap());
            clicked?;
            assert_eq!(log.try_iter().filter(|line| line.content.contains("preferences cannot be saved")).count(), 1);
            let settings = driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().settings)?;
            assert!(!settings.surface_align && !settings.grid_snap && !settings.soft_snap);
            assert_eq!(std::fs::read_to_string("dragger.ron").unwrap(), "(grid_size: 0.5)");
            Ok(())
        },
    )
}
