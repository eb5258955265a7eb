//! The programs and files in `released`, which were written against the first release. Never edit them.

use crate::support::{command, contents, output, repository};
use std::path::Path;
use std::process::Command;

#[test]
fn released_programs_run_and_released_files_open() {
    // Cargo builds no example when tests are chosen by name.
    let build = ["build", "--workspace", "--examples", "--locked", "--quiet"];
    output(Command::new(env!("CARGO")).args(build).current_dir(repository())).succeeded();

    let (files, examples) = (
        repository().join("tests/released/files"),
        Path::new(env!("CARGO_BIN_EXE_dragger")).with_file_name("examples"),
    );
    let before = contents(&files);
    for name in ["compat_core", "compat_fyrox", "compat_test"] {
        let ran = output(Command::new(examples.join(name)).arg(&files).env_remove("DISPLAY")).succeeded();
        assert!(ran.stdout.contains(&format!("{name}: ok")), "{}", ran.stdout);
    }
    output(command().args(["audit", "level.ron", "--baseline", "audit.jsonl"]).current_dir(&files)).succeeded();
    assert!(contents(&files) == before);
}
