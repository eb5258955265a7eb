//! A fresh project from Fyrox's template, with the manual's lines in it.

use crate::support::{repository, snippet, stage};
use dragger_test::{Harness, Host};
use fyrox::core::color::Color;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const LIBRARIES: [&str; 4] = ["dragger-core", "dragger-fyrox", "dragger-editor", "dragger-test"];

pub enum Source {
    Git,
    Packages,
}

pub struct Project {
    pub path: PathBuf,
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
        // A harness runs its test again from the start, in a process that needs only the scenes.
        Self::write_scenes();
        Self::of(source, "scenes", include_str!("game.rs"))
    }

    /// With the scenes in a folder of [`folder`], and a game of this source.
    pub fn of(source: Source, scenes: &str, game: &str) -> Self {
        let project = Self { path: folder().join("adopter") };
        let _ = std::fs::remove_dir_all(&project.path);
        let template = ["install", "fyrox-template", "--version=1.0.1", "--locked", "--debug", "--root=."];
        succeed(cargo(&folder()).args(template));
        succeed(
            Command::new(folder().join("bin/fyrox-template")).args(["init", "--name=adopter"]).current_dir(folder()),
        );
        crate::support::copy_folder(&folder().join(scenes), &project.path);

        let origin = match source {
            Source::Git => format!(r#"git = "file://{}""#, repository().display()),
            Source::Packages => {
                std::fs::create_dir_all(project.path.join(".cargo")).unwrap();
                std::fs::write(project.path.join(".cargo/config.toml"), packages().join("\n")).unwrap();
                format!(r#"version = "{}""#, env!("CARGO_PKG_VERSION"))
            }
        };
        for (member, library) in [("editor", "dragger-editor ="), ("game", "dragger-fyrox =")] {
            let line = snippet("README.md", library).replace(r#"git = "<this repository>""#, &origin);
            project.edit(&format!("{member}/Cargo.toml"), "[dependencies]\n", &format!("[dependencies]\n{line}"));
        }
        let plugin = snippet("README.md", "add_editor_plugin");
        project.edit("editor/src/main.rs", "    editor.run(", &format!("    {plugin}    editor.run("));
        let game = format!("pub use fyrox;\n{game}");
        std::fs::write(project.path.join("game/src/lib.rs"), game).unwrap();
        succeed(Command::new("sh").args(["-c", &snippet("README.md", "generate-lockfile")]).current_dir(&project.path));
        project
    }

    /// A floor and a red crate, in front of where the editor's camera starts, and a wall to build.
    fn write_scenes() {
        let scenes = folder().join("scenes");
        std::fs::create_dir_all(&scenes).unwrap();
        let level = r#"(name: "Floor", shape: Box(30, 1, 30), position: (0, -0.5, 0)),
            (name: "Crate", shape: Box(1, 1, 1), position: (0, 0.5, 3))"#;
        let wall = r#"(name: "Wall", shape: Box(1, 1, 0.2), position: (0, 0.5, 0))"#;
        let fields = format!("project: {scenes:?}");
        Harness::new(Host::Game, stage(wall, &fields)).run(|driver| driver.play(r#"Save("data/wall.rgs")"#)).unwrap();
        let made = Harness::new(Host::Game, stage(level, &fields)).run(|driver| {
            let node = driver.node("Crate")?;
            driver.with_scene(move |scene| {
                let graph = &mut scene.graph;
                graph[node].as_mesh().surfaces()[0].material().data_ref().set_property("diffuseColor", Color::RED);
                let camera = CameraBuilder::new(BaseBuilder::new()).build(graph);
                graph[camera].set_position_xyz(0.0, 1.5, -1.0);
                graph.link_nodes(camera, graph[node].parent());
            })?;
            driver.play(r#"Save("data/scene.rgs")"#)
        });
        made.unwrap();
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
