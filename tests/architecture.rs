//! Dependencies point one way.

use crate::support::repository;
use serde_json::Value;
use std::collections::BTreeSet;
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
