//! A fresh project from Fyrox's template, with the manual's lines in it.

use crate::site::project::{ENTRIES, Level, write_palette};
use crate::support::{copy_folder, repository, snippet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TUTORIAL: &str = "docs/games/tutorial.md";
const LIBRARIES: [&str; 4] = ["dragger-core", "dragger-fyrox", "dragger-editor", "dragger-test"];

pub enum Source {
    Git,
    Packages,
}

pub struct Project {
    pub path: PathBuf,
    /// Where its manifests find the libraries.
    origin: String,
}

pub fn folder() -> PathBuf {
    let folder = PathBuf::from(std::env::var_os("INSTALL_CHECK_DIR").expect("scripts/check-install sets the folder"));
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// The template optimises the engine, which takes three times as long to build.
pub fn cargo(at: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(at).env("CARGO_TARGET_DIR", folder().join("target"));
    cargo.args(["--config", "profile.dev.debug=false", "--config", r#"profile.dev.package."*".opt-level=0"#]);
    cargo
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Unpacks what `cargo package` makes, and returns the settings that stand those in for the registry's.
pub fn packages() -> Vec<String> {
    let unpacked = folder().join("packages");
    let _ = std::fs::remove_dir_all(&unpacked);
    succeed(cargo(repository()).args([
        "package",
        "--workspace",
        "--exclude=dragger-game",
        "--no-verify",
        "--allow-dirty",
    ]));
    for name in LIBRARIES.into_iter().chain(["dragger"]) {
        let archive = folder().join(format!("target/package/{name}-{}.crate", env!("CARGO_PKG_VERSION")));
        std::fs::create_dir_all(unpacked.join(name)).unwrap();
        succeed(
            Command::new("tar").arg("-xmf").arg(archive).arg("--strip-components=1").current_dir(unpacked.join(name)),
        );
    }
    LIBRARIES.map(|name| format!("patch.crates-io.{name}.path={:?}", unpacked.join(name))).to_vec()
}

impl Project {
    pub fn new(source: Source) -> Self {
        Self::write_scenes();
        let project = Self::of(source, "scenes");
        project.add_the_game_plugin();
        project
    }

    /// With the files in a folder of [`folder`], and the editor's plugin.
    pub fn of(source: Source, scenes: &str) -> Self {
        let mut project = Self { path: folder().join("adopter"), origin: String::new() };
        let _ = std::fs::remove_dir_all(&project.path);
        let template = ["install", "fyrox-template", "--version=1.0.1", "--locked", "--debug", "--root=."];
        succeed(cargo(&folder()).args(template));
        succeed(
            Command::new(folder().join("bin/fyrox-template")).args(["init", "--name=adopter"]).current_dir(folder()),
        );
        copy_folder(&folder().join(scenes), &project.path);

        project.origin = match source {
            Source::Git => format!(r#"git = "file://{}""#, repository().display()),
            Source::Packages => {
                std::fs::create_dir_all(project.path.join(".cargo")).unwrap();
                std::fs::write(project.path.join(".cargo/config.toml"), packages().join("\n")).unwrap();
                format!(r#"version = "{}""#, env!("CARGO_PKG_VERSION"))
            }
        };
        project.follow_the_tutorial("editor", "dragger-editor =", "add_editor_plugin", "    editor.run(");
        project
    }

    pub fn add_the_game_plugin(&self) {
        self.follow_the_tutorial("executor", "dragger-fyrox =", "executor.add_plugin", "    executor.run(");
    }

    /// Adds the tutorial's dependency and its line of Rust to one of the project's crates.
    fn follow_the_tutorial(&self, member: &str, library: &str, call: &str, before: &str) {
        let dependency = snippet(TUTORIAL, library).replace(r#"git = "<this repository>""#, &self.origin);
        self.edit(
            &format!("{member}/Cargo.toml"),
            "[dependencies]\n",
            &format!("[dependencies]\n{}\n", dependency.trim()),
        );
        self.edit(
            &format!("{member}/src/main.rs"),
            before,
            &format!("    {}\n{before}", snippet(TUTORIAL, call).trim()),
        );
        succeed(
            Command::new("sh").args(["-c", &snippet("docs/install.md", "generate-lockfile")]).current_dir(&self.path),
        );
    }

    /// What the tutorial has the editor make: a priced palette of a folder of models, and a scene with the two scripts.
    /// There is also a red crate, in front of where the editor's camera starts.
    fn write_scenes() {
        let scenes = folder().join("scenes");
        copy_folder(&repository().join("assets/data/kit"), &scenes.join("data/kit"));
        write_palette(&scenes, ENTRIES);
        Level { has_a_crate: true, ..Level::default() }.write(&scenes);
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = std::fs::read_to_string(self.path.join(file)).unwrap();
        assert!(text.contains(from), "{file} has no {from}");
        std::fs::write(self.path.join(file), text.replacen(from, to, 1)).unwrap();
    }

    /// Builds the editor and more at once, so that they share one build of the engine.
    pub fn build(&self, more: &[&str]) {
        succeed(cargo(&self.path).args(["build", "-p", "editor"]).args(more));
    }

    pub fn command(&self, program: &str) -> Command {
        let standard = succeed(Command::new("rustc").args(["--print", "target-libdir"]));
        let built = folder().join("target/debug");
        let libraries = std::env::join_paths([standard.trim().into(), built.join("deps"), built.clone()]).unwrap();
        let mut command = Command::new(built.join(program));
        command.current_dir(&self.path).env("LD_LIBRARY_PATH", libraries);
        command
    }
}
