//! A set-up that is incomplete says what is missing, and the editor sets the rest.

use super::project::{ENTRIES, Level, game, project, write_palette};
use crate::support::{CAMERA, stage};
use dragger_fyrox::build::{Price, Terms};
use dragger_fyrox::{PreferencesFile, build::BuildSite};
use dragger_test::{Error, Harness, Host};

#[test]
fn what_is_missing_is_named() {
    let site = |change: fn(&mut BuildSite)| Level::default().with_site(change);
    let cases = [
        (Level { site: None, ..Level::default() }, Some(ENTRIES), "no Build Site"),
        (Level { builder: None, ..Level::default() }, Some(ENTRIES), "no Builder"),
        (Level::default(), None, "dragger.ron is missing"),
        (Level::default(), Some(""), "palette is empty"),
        (Level::default(), Some(r#"(model: "data/kit/wall.rgs", price: "1,000 wood")"#), "line 1"),
        (site(|site| *site.palette = "Kti".to_owned()), Some(ENTRIES), "`Kit`"),
        (site(|site| *site.purse = "lots".to_owned()), Some(ENTRIES), "Purse cannot be read"),
        (site(|site| *site.opening_build = "data/none.ron".to_owned()), Some(ENTRIES), "data/none.ron is missing"),
    ];
    let outcomes = cases.map(|(level, entries, wanted)| {
        let project = project(level);
        match entries {
            Some(entries) => write_palette(project.path(), entries),
            None => std::fs::remove_file(project.path().join("dragger.ron")).unwrap(),
        }
        (game(project.path(), "").run(|_| Ok(())), wanted)
    });
    for (outcome, wanted) in outcomes {
        let problem = outcome.unwrap_err().to_string();
        assert!(problem.contains(wanted), "{problem}");
    }
}

#[test]
fn a_model_that_is_missing_is_named_and_the_rest_can_be_built() -> Result<(), Error> {
    let project = project(Level::default());
    write_palette(project.path(), &format!(r#"{ENTRIES} "data/kit/moat.rgs""#));
    game(project.path(), "").run(|driver| {
        driver.play(r#"Expect(readout_contains: "moat.rgs cannot be loaded"), Tap("1"), Press(0, 0, 0), Release, Expect(pieces: 1)"#)
    })
}

#[test]
fn the_editor_opens_and_saves_a_scene_with_the_scripts_and_builds_nothing_in_it() {
    let project = project(Level::default());
    let file = project.path().join("edit.ron");
    let steps = r#"Expect(node_count: 2), Save("data/again.rgs")"#;
    std::fs::write(&file, format!(r#"(scene: "data/scene.rgs", {CAMERA}, steps: [{steps}])"#)).unwrap();
    for host in ["editor", "game"] {
        crate::support::run(&file, &["--host", host]).succeeded();
    }
    let again = format!(r#"project: {:?}, scene: "data/again.rgs", build: Site"#, project.path());
    Harness::new(Host::Game, stage("", &again)).run(|driver| driver.play("Expect(purse: 1000)")).unwrap();
}

#[test]
fn terms_are_read_as_people_type_them_and_written_back() {
    let project = tempfile::tempdir().unwrap();
    let entry = r#"(model: "a.glb", Price: "4 Wood + 2iron  nails;", category: " Doors ", strength: (height: 9, span: 4.5), health: 30, upgrade: "b")"#;
    write_palette(project.path(), entry);
    let (preferences, warnings) = PreferencesFile::in_project(&project).load().unwrap();
    let Terms { category, price, strength, health, upgrade, .. } = preferences.palettes[0].entries[0].terms.clone();
    assert_eq!((category.unwrap().as_str(), price.to_string().as_str(), health), ("Doors", "2 iron nails, 4 wood", 30));
    assert_eq!((strength.unwrap().span, upgrade.unwrap().as_str(), warnings.len()), (4.5, "b", 0));

    let other = tempfile::tempdir().unwrap();
    PreferencesFile::in_project(&other).save(&preferences).unwrap();
    assert_eq!(PreferencesFile::in_project(&other).load().unwrap().0.palettes, preferences.palettes);
    for ambiguous in
        ["1,000 wood", "1.5 wood", "-4 wood", "wood 4", "4 wood 2 stone", "4 wood, 5 wood", "99999999999 wood"]
    {
        assert!(ambiguous.parse::<Price>().is_err(), "{ambiguous}");
    }
}
