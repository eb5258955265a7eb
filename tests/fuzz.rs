//! Seeded damage to the sample files. `FUZZ_CASES` sets how many each reader gets.

use crate::support::repository;
use dragger_fyrox::build::{SavedBuild, read_save, write_save};
use dragger_fyrox::{Action, Key, ModelProfile, PreferencesFile, Preset};
use dragger_test::Scenario;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::path::Path;

const SPLINTERS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "//",
    "/*",
    "*/",
    "\n",
    "\r\n",
    "\t",
    "Some(",
    "None",
    "r#",
    "#![enable(implicit_some)]",
    "-",
    "+",
    ".",
    "1e999",
    "NaN",
    "inf",
    "0",
    "99999999999999999999",
    "é",
    "\u{FEFF}",
    "\u{2028}",
    "\0",
    "x: 1,",
    "keys: (),",
    "models: [(pattern: \"*a?\", locked: true)],",
    "version: 1,",
    "Some(())",
];

fn damaged(sample: &[u8], random: &mut StdRng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.gen_range(1..4) {
        let at = random.gen_range(0..=bytes.len());
        let end = (at + random.gen_range(0..12)).min(bytes.len());
        match random.gen_range(0..16) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.r#gen()),
            2..5 => drop(bytes.drain(at..end)),
            5..7 => bytes[at..end].make_ascii_uppercase(),
            7..9 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            _ => drop(bytes.splice(at..at, SPLINTERS.choose(random).unwrap().bytes())),
        }
    }
    bytes
}

/// `read` says whether the file was accepted. Some must be, and some must not.
fn fuzz(sample: &str, read: impl Fn(&Path) -> bool + std::panic::RefUnwindSafe) {
    let (sample, folder) = (std::fs::read(repository().join(sample)).unwrap(), tempfile::tempdir().unwrap());
    let (path, mut random) = (folder.path().join(PreferencesFile::NAME), StdRng::seed_from_u64(8));
    let cases = std::env::var("FUZZ_CASES").map_or(1500, |text| text.parse().unwrap());
    let accepted = (0..cases).filter(|case| {
        let bytes = damaged(&sample, &mut random);
        std::fs::write(&path, &bytes).unwrap();
        std::panic::catch_unwind(|| read(&path))
            .unwrap_or_else(|_| panic!("case {case}: {}", String::from_utf8_lossy(&bytes)))
    });
    let accepted = accepted.count();
    assert!(accepted > cases / 100 && accepted < cases * 9 / 10, "{accepted} of {cases}");
}

#[test]
fn preferences_that_load_also_save_and_the_rest_are_left_alone() {
    fuzz("tests/samples/preferences-v1.ron", |path| {
        let (file, before) = (PreferencesFile::in_project(path.parent().unwrap()), std::fs::read(path).unwrap());
        let Ok((mut preferences, warnings)) = file.load() else {
            assert!(file.save(&Preset::Build.settings().into()).is_err() && std::fs::read(path).unwrap() == before);
            return false;
        };
        preferences.settings = Preset::Build.settings();
        preferences.settings.stamp_spin = 5.0;
        preferences.keys.set(Action::NudgeUp, "Ctrl+U".parse().unwrap());
        preferences.models.push(ModelProfile::new("floor_*", Default::default()));
        file.save(&preferences).unwrap();
        let (loaded, kept) = file.load().unwrap();
        assert_eq!((loaded, kept.len()), (preferences, warnings.len()));
        true
    });
}

#[test]
fn a_scenario_loads_or_its_error_names_the_file() {
    for sample in ["tests/samples/scenario-v1.ron", "tests/scenarios/building/sockets.ron"] {
        fuzz(sample, |path| {
            Scenario::load(path)
                .inspect_err(|error| assert!(error.to_string().contains("dragger.ron: "), "{error}"))
                .is_ok()
        });
    }
}

#[test]
fn a_build_that_loads_saves_the_same() {
    fuzz("tests/samples/build-v1.ron", |path| {
        let Ok(saved) = read_save::<SavedBuild<u32>>(path) else { return false };
        write_save(path, &saved).unwrap();
        assert_eq!(read_save(path), Ok(saved));
        true
    });
}

#[test]
fn a_key_that_parses_is_shown_as_itself() {
    let mut random = StdRng::seed_from_u64(8);
    let names = ["Ctrl+Shift+PageUp", "alt + [", "Escape"].into_iter().cycle().take(3000);
    let texts = names.map(|name| String::from_utf8_lossy(&damaged(name.as_bytes(), &mut random)).into_owned());
    let keys: Vec<Key> = texts.filter_map(|text| text.parse().ok()).collect();
    assert!(keys.len() > 30 && keys.iter().all(|key| key.to_string().parse() == Ok(*key)));
}
