//! Dependencies point one way.

use crate::support::{contents, repository};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

/// The packages that a workspace member needs to build, its own tests aside.
fn needs(metadata: &Value, name: &str) -> BTreeSet<String> {
    let packages = metadata["packages"].as_array().unwrap();
    let direct = packages
        .iter()
        .filter(|package| package["name"] == name)
        .flat_map(|package| package["dependencies"].as_array().unwrap());
    let names =
        direct.filter(|dependency| dependency["kind"].is_null()).map(|dependency| dependency["name"].as_str().unwrap());
    names.flat_map(|name| needs(metadata, name).into_iter().chain([name.to_owned()])).collect()
}

#[test]
fn no_crate_depends_on_one_above_it() {
    let cargo = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .current_dir(repository())
        .output();
    let metadata: Value = serde_json::from_slice(&cargo.unwrap().stdout).unwrap();
    let tools = ["dragger-test", "dragger", "clap"];
    let editor = [&tools[..], &["dragger-editor", "fyroxed_base"]].concat();
    for (name, has, lacks) in [
        ("dragger-core", "glam", [&editor[..], &["dragger-fyrox", "fyrox", "hecs"]].concat()),
        ("dragger-fyrox", "dragger-core", editor.clone()),
        ("dragger-game", "dragger-core", editor.clone()),
        ("dragger-editor", "dragger-fyrox", tools.to_vec()),
        ("dragger-test", "dragger-editor", vec!["dragger", "clap"]),
    ] {
        let needs = needs(&metadata, name);
        assert!(needs.contains(has) && !lacks.iter().any(|other| needs.contains(*other)), "{name} needs {needs:?}");
    }
}

/// The top-level modules that each one names. A name that the root re-exports counts as its module's.
fn imports(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let words = |text: &str| -> Vec<String> {
        let code = text
            .lines()
            .map(|line| line.split("//").next().unwrap())
            .collect::<Vec<_>>()
            .join("\n")
            .replace("::", " :: ");
        let spaced = ["{", "}", ",", ";"].iter().fold(code, |code, sign| code.replace(sign, &format!(" {sign} ")));
        spaced
            .split(|letter: char| !(letter.is_alphanumeric() || "_:{},;".contains(letter)))
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let files: Vec<(Vec<String>, Vec<String>)> = contents(source)
        .into_iter()
        .filter(|(path, _)| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|(path, bytes)| {
            let parts = path.strip_prefix(source).unwrap().with_extension("");
            let parts =
                parts.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
            (parts, words(std::str::from_utf8(&bytes).unwrap()))
        })
        .collect();
    let is_root = |parts: &[String]| ["lib", "main"].contains(&parts[0].as_str());
    let mut owners: BTreeMap<&str, &str> = files.iter().map(|(parts, _)| (&*parts[0], &*parts[0])).collect();
    for item in files.iter().filter(|(parts, _)| is_root(parts)).flat_map(|(_, words)| words.split(|word| word == ";"))
    {
        let path: Vec<&str> = item
            .iter()
            .skip_while(|word| *word != "use")
            .skip(1)
            .map(String::as_str)
            .filter(|word| !["crate", "::"].contains(word))
            .collect();
        if let Some(&module) = path.first().filter(|module| owners.get(**module) == Some(module)) {
            path.iter().for_each(|name| _ = owners.entry(name).or_insert(module));
        }
    }
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (parts, words) in files.iter().filter(|(parts, _)| !is_root(parts)) {
        let supers = ["super", "::"].repeat(parts.len());
        for at in 0..words.len() {
            let leads = |start: &[&str]| words[at..].iter().take(start.len()).eq(start).then_some(start.len());
            let Some(rest) = leads(&["crate", "::"]).or_else(|| leads(&supers)).map(|length| &words[at + length..])
            else {
                continue;
            };
            let mut depth = 0;
            for (place, word) in rest.iter().enumerate() {
                if place == 0 || (depth == 1 && ["{", ","].contains(&rest[place - 1].as_str())) {
                    let module = owners.get(word.as_str()).filter(|module| **module != parts[0] && word != "{");
                    imports.entry(parts[0].clone()).or_default().extend(module.map(|module| (*module).to_owned()));
                }
                depth += i32::from(word == "{") - i32::from(word == "}");
                if depth == 0 {
                    break;
                }
            }
        }
    }
    imports
}

/// The modules that are left when those that import nothing are taken away, again and again.
fn circle(mut imports: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    while let Some(leaf) = imports
        .iter()
        .find(|(_, others)| !others.iter().any(|other| imports.contains_key(other)))
        .map(|(leaf, _)| leaf.clone())
    {
        imports.remove(&leaf);
    }
    imports.into_keys().collect()
}

#[test]
fn no_modules_of_a_crate_import_each_other() {
    for source in [
        "crates/dragger-core/src",
        "crates/dragger-fyrox/src",
        "crates/dragger-test/src",
        "editor_plugin/src",
        "game/src",
        "src",
    ] {
        let imports = imports(&repository().join(source));
        assert!(imports.values().any(|others| !others.is_empty()), "{source}");
        assert_eq!(circle(imports.clone()), [""; 0], "{source}: {imports:#?}");
    }
}

#[test]
fn the_cores_layers_import_only_downward_and_only_tools_know_a_camera() {
    let (source, layers) = (
        repository().join("crates/dragger-core/src"),
        ["geometry", "level", "support", "place", "audit", "edit", "layout", "ops", "recipe", "tool"],
    );
    for (module, others) in imports(&source) {
        let below = &layers[..layers.iter().position(|layer| *layer == module).unwrap()];
        assert!(others.iter().all(|other| below.contains(&other.as_str())), "{module} imports {others:?}");
    }
    for (path, bytes) in layers[2..layers.len() - 3].iter().flat_map(|layer| contents(&source.join(layer))) {
        assert!(!String::from_utf8(bytes).unwrap().contains("View"), "{}", path.display());
    }
}

#[test]
fn a_circle_is_found_through_groups_re_exports_and_super() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("lib", "pub use b::{Other, Thing};"),
        ("a", "use crate::{d::X, Thing};"),
        ("b", "fn f() { super::c::g() }"),
        ("c", "use crate::a;"),
        ("d", "// crate::a"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name).with_extension("rs"), text).unwrap());
    assert_eq!(circle(imports(folder.path())), ["a", "b", "c"]);
}
