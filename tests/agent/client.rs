//! `dragger mcp`, through the protocol's official Python client.

use crate::support::{copy_folder, repository};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

/// It is installed once, beside the build.
static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let (folder, wanted) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("mcp-client"), include_str!("requirements.txt"));
    let (python, stamp) =
        (folder.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" }), folder.join("installed"));
    if std::fs::read_to_string(&stamp).ok().as_deref() != Some(wanted) {
        assert!(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&folder).status().unwrap().success());
        assert!(
            Command::new(&python).args(["-m", "pip", "install", "--quiet", wanted.trim()]).status().unwrap().success()
        );
        std::fs::write(stamp, wanted).unwrap();
    }
    python
});

pub struct Agent {
    process: Child,
    results: Lines<BufReader<ChildStdout>>,
    pub tools: Vec<Value>,
}

/// The demo's kit and props.
pub fn project() -> tempfile::TempDir {
    let project = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("assets/data"), &project.path().join("data"));
    project
}

impl Agent {
    pub fn at(project: &Path) -> Self {
        Self::start(Self::command(project).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
    }

    pub fn command(project: &Path) -> Command {
        let mut command = Command::new(&*PYTHON);
        command
            .arg(repository().join("tests/agent/client.py"))
            .args([env!("CARGO_BIN_EXE_dragger"), "mcp"])
            .arg(project);
        command
    }

    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut results = BufReader::new(process.stdout.take().unwrap()).lines();
        let listed: Value = serde_json::from_str(&results.next().unwrap().unwrap()).unwrap();
        Self { process, results, tools: listed["tools"].as_array().unwrap().clone() }
    }

    fn result(&mut self, tool: &str, arguments: Value, is_an_error: bool) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{}", json!([tool, arguments])).unwrap();
        let result: Value = serde_json::from_str(&self.results.next().unwrap().unwrap()).unwrap();
        assert_eq!(result["isError"] == true, is_an_error, "{tool} {arguments}: {}", result["content"][0]["text"]);
        result
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.result(tool, arguments, false)["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// The error of a call that has to fail.
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        self.result(tool, arguments, true)["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn picture(&mut self, arguments: Value) -> image::RgbImage {
        let result = self.result("screenshot", arguments, false);
        image::load_from_memory(&BASE64_STANDARD.decode(result["content"][1]["data"].as_str().unwrap()).unwrap())
            .unwrap()
            .to_rgb8()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.process.stdin.take();
        _ = self.process.wait();
    }
}
