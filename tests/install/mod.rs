//! Adopting Dragger as the manual says. These build the engine again, so `scripts/check-install` runs them.

mod forest;
mod project;

use crate::site::project::SAVE;
use crate::support::desktop::{Desktop, wait_for};
use crate::support::{CAMERA, run};
use dragger_core::{Lens, View};
use dragger_fyrox::build::{SavedSite, read_save};
use glam::{DVec2, dvec2, dvec3};
use project::{Project, Source, cargo, folder, packages, succeed};
use std::process::Command;

/// Waits until the picture has something in it and has stopped changing.
fn wait_for_window(desktop: &Desktop) {
    let mut last = None;
    wait_for("the window", || {
        std::thread::sleep(std::time::Duration::from_secs(3));
        let shot = desktop.screenshot();
        let colours: std::collections::HashSet<_> = shot.pixels().collect();
        (colours.len() > 20 && last.replace(shot.clone()).as_ref() == Some(&shot)).then_some(())
    });
}

fn drag_in_the_editor(project: &Project) {
    let scene = project.path.join("data/scene.rgs");
    let mut desktop = Desktop::open("1280x720");
    desktop.start(&mut project.command("editor"));
    let before = std::fs::read(&scene).unwrap();
    // Most of the red in the window is the crate. The Inspector's red marks would shift a mean, but not the median.
    let red = || {
        let shot = desktop.screenshot();
        let is_red = |&(_, _, pixel): &(u32, u32, &image::Rgb<u8>)| pixel[0] > 60 && pixel[1] < 25 && pixel[2] < 25;
        let pixels: Vec<DVec2> =
            shot.enumerate_pixels().filter(is_red).map(|(x, y, _)| dvec2(x.into(), y.into())).collect();
        let median = |axis: usize| {
            let mut values: Vec<f64> = pixels.iter().map(|pixel| pixel[axis]).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        (pixels.len() > 600).then(|| dvec2(median(0), median(1)))
    };
    wait_for("the crate", red);
    wait_for_window(&desktop);
    let start = red().unwrap();
    desktop.move_to(start);
    desktop.xdotool("sleep 1 mousedown 1 sleep 1 mousemove_relative 20 0 sleep 1 mousemove_relative 140 0");
    wait_for("the crate to follow", || red().filter(|at| at.x > start.x + 50.0));
    desktop.keep_screenshot("install-editor");
    desktop.xdotool("mouseup 1 sleep 2 keydown ctrl sleep 1 key s sleep 2 keyup ctrl");
    wait_for("the save", || std::fs::read(&scene).ok().filter(|now| !now.is_empty() && *now != before));
    drop(desktop);

    let check = project.path.join("check.ron");
    let steps = r#"Expect(node: "Crate", resting: true)"#;
    std::fs::write(&check, format!(r#"(scene: "data/scene.rgs", {CAMERA}, steps: [{steps}])"#)).unwrap();
    let report = run(&check, &["--json"]).succeeded().reports().remove(0);
    let moved = report.nodes.iter().find(|node| node.name == "Crate").unwrap();
    assert!(moved.world[12].abs() > 0.4 && moved.world[13] == 0.5, "{moved:?}");
}

/// The tutorial's last part: a room, a door and a roof, a restart, and a collapse.
fn build_in_the_game(project: &Project) {
    let mut desktop = Desktop::open("1280x720");
    let saved = |what: &str, holds: &dyn Fn(&SavedSite) -> bool| {
        wait_for(what, || read_save(project.path.join(SAVE)).ok().filter(holds))
    };
    let has = |count: usize, coins: i64| {
        saved(&format!("{count} pieces and {coins} coins"), &|saved| {
            (saved.built.pieces.len(), saved.balance("Player", "coins")) == (count, coins)
        })
    };
    let start = |desktop: &mut Desktop| {
        desktop.start(&mut project.command("executor"));
        wait_for_window(desktop);
        let geometry = desktop.xdotool("getactivewindow getwindowgeometry");
        let size = geometry.rsplit_once(' ').unwrap().1.trim().split('x').map(|side| side.parse().unwrap());
        View::looking_at(
            dvec3(2.0, 9.0, 9.0),
            dvec3(2.0, 0.0, 2.0),
            Lens::Perspective { fov: 75_f64.to_radians() },
            DVec2::from_slice(&size.collect::<Vec<f64>>()),
        )
    };
    let view = start(&mut desktop);
    let at = |desktop: &Desktop, point: [f64; 3], then: &str| {
        let pixel = view.project(point.into()).unwrap();
        desktop.xdotool(&format!(
            "getactivewindow mousemove --window %1 {:.0} {:.0} sleep 1 {then} sleep 1",
            pixel.x, pixel.y
        ));
    };
    at(&desktop, [0.0; 3], "key o key o key o sleep 1 mousedown 1");
    at(&desktop, [4.0, 0.0, 4.0], "mouseup 1");
    has(12, 916);
    at(&desktop, [3.0, 1.3, 4.1], "key Tab sleep 1 key 2 sleep 1 click 1");
    has(12, 901);
    at(&desktop, [1.0, 2.6, 0.1], "key Tab sleep 1 key 1 sleep 1 click 1");
    [[3.0, 2.6, 0.1], [1.0, 2.6, 3.9], [3.0, 2.6, 3.9]].into_iter().for_each(|top| at(&desktop, top, "click 1"));
    let house = has(16, 881);
    desktop.keep_screenshot("install-game");

    desktop.stop();
    start(&mut desktop);
    // With the roof cut away, each wall's top can be pointed at.
    desktop.xdotool("key comma");
    for wall in house.built.pieces.iter().filter(|piece| piece.prefab.starts_with("wall")) {
        at(&desktop, [wall.pose.position[0].into(), 2.6, wall.pose.position[2].into()], "key x");
    }
    has(4, 996);
}

fn adopt_in_editor_and_game(source: Source) {
    let project = Project::new(source);
    project.build(&["-p", "executor"]);
    drag_in_the_editor(&project);
    build_in_the_game(&project);
}

#[test]
#[ignore = "builds the engine again"]
fn git_url() {
    adopt_in_editor_and_game(Source::Git);
}

#[test]
#[ignore = "builds the engine again"]
fn packages_of_the_libraries() {
    adopt_in_editor_and_game(Source::Packages);
}

#[test]
#[ignore = "builds the engine again"]
fn dylib_engine() {
    let project = Project::new(Source::Git);
    let features = ["--no-default-features", "--features", "dylib"];
    let mut tree = cargo(&project.path);
    let tree = succeed(tree.args(["tree", "-p", "editor", "-e", "features", "-i", "fyrox"]).args(features));
    assert!(tree.contains(r#"fyrox feature "dylib""#) && !tree.contains(r#"fyrox feature "default""#), "{tree}");
    project.build(&["-p", "game_dylib", "--no-default-features", "--features=editor/dylib,game_dylib/dylib-engine"]);
    drag_in_the_editor(&project);
}

#[test]
#[ignore = "builds the engine again"]
fn command_from_its_package() {
    let (patches, home) = (packages(), tempfile::tempdir().unwrap());
    let mut install = cargo(&folder());
    install.args(["install", "--locked", "--debug", "--force", "--root"]).arg(home.path()).arg("--path");
    succeed(install.arg(folder().join("packages/dragger")).args(patches.iter().flat_map(|patch| ["--config", patch])));

    let mut desktop = Desktop::open("1280x720");
    let mut dragger = Command::new(home.path().join("bin/dragger"));
    desktop.start(dragger.arg("edit").current_dir("/").env("XDG_DATA_HOME", home.path()));
    wait_for("the demo level", || {
        let settings = std::fs::read_to_string(home.path().join("dragger/demo/settings.ron")).ok()?;
        settings.contains("data/demo.rgs").then_some(())
    });
    wait_for_window(&desktop);
    desktop.keep_screenshot("install-command");
}
