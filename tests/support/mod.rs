pub mod desktop;
pub mod judge;

use dragger_test::{Driver, Error, Harness, Host, Report, Scenario};
use fyroxed_base::Message;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const CAMERA: &str = "camera: (eye: (2, 8, 10), target: (2, 0, 0))";
pub const CRATE: &str = r#"(name: "Crate", shape: Box(1, 1, 1), position: (0, 0.5, 0))"#;
pub const SLAB: &str = r#"(name: "Slab", shape: Box(4, 0.5, 4), position: (4, 0.25, 0), physics: Static)"#;
pub const NO_SNAP: &str = "settings: (grid_snap: false, soft_snap: false)";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A path in the folder of other people's assets beside the repository. A test that needs it is
/// marked as ignored, and `scripts/test` includes it when the folder is there.
pub fn shared(path: &str) -> PathBuf {
    repository().join("../shared").join(path).canonicalize().expect("../shared is not there")
}

/// A scenario with these nodes and fields, the usual camera and no steps.
pub fn stage(nodes: &str, fields: &str) -> Scenario {
    let camera = if fields.contains("camera:") { "" } else { CAMERA };
    let fields: Vec<&str> = [camera, fields].into_iter().filter(|field| !field.is_empty()).collect();
    Scenario::parse(&format!("(nodes: [{nodes}], steps: [], {})", fields.join(", "))).unwrap()
}

pub fn on_both_hosts(scenario: &Scenario, test: impl Fn(&mut Driver) -> Result<(), Error> + Sync) {
    for host in [Host::Game, Host::Editor] {
        Harness::new(host, scenario.clone()).run(&test).unwrap_or_else(|error| panic!("{}: {error}", host.name()));
    }
}

/// Reconfiguring is how the editor opens a project, and it wants no scene open.
pub fn reopen_project(driver: &mut Driver) -> Result<(), Error> {
    driver.with_editor(|editor| {
        editor.message_sender.send(Message::CloseScene(editor.scenes.current_scene_entry_ref().id));
        editor.message_sender.send(Message::Configure { working_directory: std::env::current_dir().unwrap() });
        editor.message_sender.send(Message::NewScene);
    })
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn reports(&self) -> Vec<Report> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
            .collect()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self
    }
}

/// The `dragger` command, with no display.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dragger"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(file: impl AsRef<OsStr>, flags: &[&str]) -> Output {
    output(command().arg("run").arg(file).args(flags))
}

/// Every file beneath a folder, with its contents.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(
            |path| if path.is_dir() { contents(&path) } else { vec![(path.clone(), std::fs::read(path).unwrap())] },
        )
        .collect()
}

/// Copies every file beneath one folder into another.
pub fn copy_folder(from: &Path, to: &Path) {
    for (path, bytes) in contents(from) {
        let copy = to.join(path.strip_prefix(from).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::write(copy, bytes).unwrap();
    }
}

pub struct CodeBlock {
    pub language: String,
    pub code: String,
}

pub fn code_blocks(markdown: &str) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    let mut open = None;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                open = Some(CodeBlock { language: language.into_string(), code: String::new() });
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.code.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

/// The first block of code on a page of the manual that has `part` in it.
pub fn snippet(page: &str, part: &str) -> String {
    let page = std::fs::read_to_string(repository().join(page)).unwrap();
    code_blocks(&page).into_iter().map(|block| block.code).find(|code| code.contains(part)).unwrap()
}

/// Where the nodes are whose names start so and whose parents' names pass, in the order of their places.
pub fn places(report: &Report, stem: &str, is_their_parent: fn(&str) -> bool) -> Vec<glam::Mat4> {
    let named = report
        .nodes
        .iter()
        .filter(|node| node.name.starts_with(stem) && node.parent.as_deref().is_some_and(is_their_parent));
    let mut places: Vec<glam::Mat4> = named.map(|node| glam::Mat4::from_cols_array(&node.world)).collect();
    places.sort_by(|a, b| a.w_axis.x.total_cmp(&b.w_axis.x));
    places
}

pub fn pivot(place: &glam::Mat4) -> glam::Vec3 {
    place.w_axis.truncate()
}

/// The report at the end of a scenario that has these fields and steps.
#[track_caller]
pub fn played(host: Host, fields: String, steps: &str) -> Report {
    let file = tempfile::Builder::new().suffix(".ron").tempfile().unwrap();
    std::fs::write(&file, format!("({fields}, steps: [{steps}])")).unwrap();
    run(file.path(), &["--json", "--host", host.name()]).succeeded().reports().pop().unwrap()
}
