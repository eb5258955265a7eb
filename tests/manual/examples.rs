use super::{files, pages, read};
use crate::support::{CodeBlock, code_blocks, command, copy_folder, output, repository, run, snippet};
use dragger_fyrox::PreferencesFile;
use dragger_fyrox::build::{SavedBuild, parse_save};
use std::path::Path;

/// Without its indents, and without the marks of a doc comment that holds an example.
fn flat(code: &str) -> String {
    code.trim().lines().map(|line| line.trim().trim_start_matches("//!").trim()).collect::<Vec<&str>>().join("\n")
}

#[test]
fn every_rust_example_is_a_doc_test_or_quotes_code_that_is_compiled() {
    let sources = ["src", "tests", "crates/dragger-core/src"].into_iter().flat_map(|folder| files(folder, "rs"));
    let sources: Vec<String> = sources.map(|path| flat(&read(path))).collect();
    for page in pages() {
        let is_a_doc_test =
            read("src/manual.rs").contains(&format!("\"../{}\"", page.path.display()).replace('\\', "/"));
        for example in code_blocks(&page.text) {
            let is_quoted = || sources.iter().any(|source| source.contains(&flat(&example.code)));
            let is_checked = match &*example.language {
                "rust" => is_a_doc_test || is_quoted(),
                other => ["ron", "toml", "json", "sh", "text"].contains(&other),
            };
            assert!(is_checked, "{}:\n{}", page.path.display(), example.code);
        }
    }
}

/// Runs one in a copy of the project that its page speaks of.
fn run_ron(code: &str, project: &Path) {
    let is_of_the_game = code.contains("build: Site");
    copy_folder(&repository().join(if is_of_the_game { "game/data" } else { "assets/data" }), &project.join("data"));
    if code.starts_with("Scenario(") {
        let file =
            project.join(if code.contains(r#"project: "..""#) { "scenarios/example.ron" } else { "example.ron" });
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, code).unwrap();
        if is_of_the_game {
            std::fs::copy(repository().join("game/dragger.ron"), project.join("dragger.ron")).unwrap();
        } else {
            run(&file, &["--host", "editor"]).succeeded();
        }
        run(&file, &[]).succeeded();
    } else if code.starts_with("Recipe(") {
        std::fs::write(project.join("data/example.ron"), code).unwrap();
        output(command().current_dir(project).args(["place", "data/example.ron", "--into", "data/demo.rgs"]))
            .succeeded();
    } else if code.contains("pieces:") {
        let saved: SavedBuild<u32> = parse_save("example.ron", code.as_bytes()).unwrap();
        assert_eq!(saved.pieces.len(), code.matches("prefab:").count());
    } else {
        std::fs::write(project.join("dragger.ron"), code).unwrap();
        let (preferences, warnings) = PreferencesFile::in_project(project).load().unwrap();
        assert!(warnings.is_empty() && preferences != Default::default(), "{code}{warnings:?}");
    }
}

#[test]
fn every_ron_example_runs() {
    let blocks = pages().into_iter().flat_map(|page| code_blocks(&page.text));
    let all: Vec<CodeBlock> = blocks.filter(|example| example.language == "ron").collect();
    assert!(all.len() > 5);
    for example in all {
        run_ron(&example.code, tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn the_tutorials_scenario_fails_as_it_says() {
    let folder = tempfile::tempdir().unwrap();
    let wrong = snippet("docs/testing/tutorial.md", "Scenario(").replace("1.5", "2");
    std::fs::write(folder.path().join("crate.ron"), wrong).unwrap();
    let said = output(command().current_dir(&folder).args(["run", ".", "--junit", "report.xml"]));
    assert_eq!(said.code, 1);
    assert!(
        said.stderr.contains(r#"last in hand: "Crate""#) && said.stderr.contains("target Table"),
        "{}",
        said.stderr
    );
}

#[test]
fn the_scenarios_of_the_pictures_play() {
    run(repository().join("docs/figures"), &[]).succeeded();
}
