//! The real editor window, driven with xdotool.

use crate::support::desktop::{Desktop, draw_plainly, wait_for};
use crate::support::{CRATE, SLAB, command, output, run, stage};
use dragger_core::{Lens, View};
use dragger_test::{Harness, Host, Report};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::color::Color;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use glam::{DVec2, DVec3, Mat4, Vec3, dvec3};
use image::{Rgb, RgbImage};
use std::path::PathBuf;

const EYE: DVec3 = dvec3(2.0, 5.0, 6.0);
const TARGET: DVec3 = dvec3(2.0, 0.0, 0.0);
const LID: DVec3 = dvec3(0.15, 1.0, -0.1);

fn is_sky(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    red > 200 && green < 60 && blue > 200
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_new_folder_opens_with_an_empty_level() {
    let (folder, mut desktop) = (tempfile::tempdir().unwrap(), Desktop::open("1280x720"));
    desktop.start(command().arg("edit").arg(folder.path()));
    let is_blue = |&&Rgb([red, _, blue]): &&Rgb<u8>| blue > red.saturating_add(30);
    wait_for("the level's sky", || (desktop.screenshot().pixels().filter(is_blue).count() > 30_000).then_some(()));
    desktop.keep_screenshot("new-folder");
}

/// The editor, open on a crate and a slab under a magenta sky that shows where the viewport is.
struct Session {
    desktop: Desktop,
    project: PathBuf,
    origin: DVec2,
    view: View,
}

impl Session {
    fn open(name: &str) -> Self {
        let project = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("window-{name}"));
        let _ = std::fs::remove_dir_all(&project);
        std::fs::create_dir_all(&project).unwrap();
        let scenario = stage(&format!("{SLAB}, {CRATE}"), &format!("project: {project:?}"));
        let made = Harness::new(Host::Game, scenario).run(|driver| {
            driver.with_scene(|scene| {
                scene.rendering_options.clear_color = Some(Color::opaque(255, 0, 255));
                let [eye, look] = [EYE, TARGET - EYE].map(|vector| Vector3::from(vector.as_vec3().to_array()));
                let slab = fyrox::graph::SceneGraph::find_handle_by_name_from_root(&scene.graph, "Slab");
                let (camera, root) = (
                    CameraBuilder::new(BaseBuilder::new().with_name("Overview")).build(&mut scene.graph),
                    scene.graph[slab].parent(),
                );
                fyrox::graph::SceneGraph::link_nodes(&mut scene.graph, camera, root);
                scene.graph[camera]
                    .local_transform_mut()
                    .set_position(eye)
                    .set_rotation(UnitQuaternion::face_towards(&look, &Vector3::y()));
            })?;
            driver.play(r#"Save("data/level.rgs")"#)
        });
        made.unwrap();
        std::fs::copy(
            crate::support::repository().join("assets/data/props/barrel.rgs"),
            project.join("data/barrel.rgs"),
        )
        .unwrap();

        draw_plainly(&project);
        let mut desktop = Desktop::open("1280x720");
        desktop.start(command().arg("edit").arg(project.join("data/level.rgs")));
        let mut last = None;
        let (min, max) = wait_for("the level", || {
            let (shot, seen) = (desktop.screenshot(), last.take());
            let sky = || {
                shot.enumerate_pixels().filter(|pixel| is_sky(pixel.2)).map(|(x, y, _)| DVec2::new(x.into(), y.into()))
            };
            last = sky().reduce(DVec2::min).zip(sky().reduce(DVec2::max)).filter(|(min, max)| max.x - min.x > 600.0);
            last.filter(|_| last == seen)
        });
        let view = View::looking_at(EYE, TARGET, Lens::Perspective { fov: 75.0_f64.to_radians() }, max - min + 1.0);
        Self { desktop, project, origin: min, view }
    }

    fn pixel(&self, point: DVec3) -> DVec2 {
        self.origin + self.view.project(point).unwrap()
    }

    /// Presses the lid of the crate whose foot is at `from`, and moves its foot to `to`.
    fn drag(&self, from: DVec3, to: DVec3) {
        self.desktop.move_to(self.pixel(from + LID));
        self.desktop.xdotool("mousedown 1");
        self.aim(from, to);
        self.wait("the readout and the hints", |shot| self.bars(shot) == [true; 2]);
    }

    fn aim(&self, from: DVec3, to: DVec3) {
        self.desktop.move_to(self.pixel(to) + self.pixel(from + LID) - self.pixel(from));
    }

    fn end_with(&self, words: &str) {
        self.desktop.xdotool(words);
        self.wait("the readout to go", |shot| !self.bars(shot)[0]);
    }

    /// Whether the readout and the hints cover the sky.
    fn bars(&self, shot: &RgbImage) -> [bool; 2] {
        [4.0, self.view.viewport().y - 4.0]
            .map(|y| !is_sky(shot.get_pixel(self.origin.x as u32 + 2, (self.origin.y + y) as u32)))
    }

    fn shows_something_at(&self, shot: &RgbImage, point: DVec3) -> bool {
        !is_sky(shot.get_pixel(self.pixel(point).x as u32, self.pixel(point).y as u32))
    }

    #[track_caller]
    fn wait(&self, what: &str, holds: impl Fn(&RgbImage) -> bool) {
        wait_for(what, || holds(&self.desktop.screenshot()).then_some(()));
    }

    /// The editor's own hotkeys need Ctrl to be down until they have acted.
    fn with_ctrl(&self, key: &str, until: impl FnOnce()) {
        self.desktop.xdotool(&format!("keydown ctrl key {key}"));
        until();
        self.desktop.xdotool("keyup ctrl");
    }

    fn save_and_reopen(&self) -> Report {
        let path = self.project.join("data/level.rgs");
        let before = std::fs::metadata(&path).unwrap().modified().unwrap();
        self.with_ctrl("s", || {
            wait_for("the save", || (std::fs::metadata(&path).ok()?.modified().ok()? != before).then_some(()))
        });
        let scenario = self.project.join("reopen.ron");
        std::fs::write(&scenario, format!("(scene: \"data/level.rgs\", {}, steps: [])", crate::support::CAMERA))
            .unwrap();
        wait_for("the whole file", || run(&scenario, &["--json"]).reports().pop())
    }
}

fn matrix(report: &Report, name: &str) -> Option<Mat4> {
    report.nodes.iter().find(|node| node.name == name).map(|node| Mat4::from_cols_array(&node.world))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_dragged_crate_is_saved_resting_on_the_slab() {
    let session = Session::open("drag");
    session.drag(DVec3::ZERO, dvec3(4.1, 0.5, 0.9));
    session.desktop.keep_screenshot("drag");
    session.end_with("mouseup 1");
    assert_eq!(matrix(&session.save_and_reopen(), "Crate"), Some(Mat4::from_translation(Vec3::new(4.0, 1.0, 1.0))));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_keys_the_right_button_and_undo_work() {
    let session = Session::open("keys");
    let (away, on_slab) = (dvec3(-2.0, 0.0, 1.0), dvec3(4.0, 0.5, 1.0));
    for cancel in ["key Escape", "click 3"] {
        session.drag(DVec3::ZERO, away);
        session.desktop.xdotool("key r t ctrl+d");
        session.end_with(cancel);
        session.desktop.xdotool("mouseup 1");
        session.wait("the crate to be back", |shot| {
            session.shows_something_at(shot, LID) && !session.shows_something_at(shot, away)
        });
    }
    // This drag is undone, stamp and all.
    session.drag(DVec3::ZERO, away);
    session.desktop.xdotool("key ctrl+d");
    session.aim(DVec3::ZERO, on_slab);
    session.end_with("mouseup 1");
    session.with_ctrl("z", || {
        session
            .wait("the undo", |shot| session.shows_something_at(shot, LID) && !session.shows_something_at(shot, away))
    });

    session.drag(DVec3::ZERO, away);
    session.desktop.xdotool("key r ctrl+d");
    session.aim(DVec3::ZERO, on_slab);
    session.desktop.xdotool("key t");
    session.wait("the stamp", |shot| session.shows_something_at(shot, away));
    session.desktop.keep_screenshot("keys");
    session.end_with("mouseup 1");

    let report = session.save_and_reopen();
    let spin = Mat4::from_rotation_y(90_f32.to_radians());
    let (stamp, tipped) = (
        Mat4::from_translation(Vec3::new(-2.0, 0.5, 1.0)) * spin,
        Mat4::from_translation(Vec3::new(4.0, 1.0, 1.0)) * spin,
    );
    assert!(matrix(&report, "Crate 2").unwrap().abs_diff_eq(stamp, 1e-5), "{report:?}");
    assert!(
        matrix(&report, "Crate").unwrap().abs_diff_eq(tipped * Mat4::from_rotation_z(90_f32.to_radians()), 1e-5),
        "{report:?}"
    );
    assert_eq!(matrix(&report, "Crate 3"), None);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_recorded_drag_replays_headless_to_the_same_pose() {
    let session = Session::open("record");
    // The toolbar has two rows in this window: Grid comes after the tools, and Record is last.
    let [grid, record] = [DVec2::new(215.0, -72.0), DVec2::new(88.0, -47.0)];
    let toolbar = |button: DVec2| {
        let at = session.origin + button;
        let is_on = |shot: &RgbImage| {
            let Rgb([red, _, blue]) = *shot.get_pixel(at.x as u32, at.y as u32);
            blue > red.saturating_add(50)
        };
        let was_on = is_on(&session.desktop.screenshot());
        session.desktop.move_to(at);
        session.desktop.xdotool("click 1 mousemove_relative 0 26");
        // In a slow frame, later input would be read before the button's own message.
        session.wait("the toggle", |shot| is_on(shot) != was_on);
    };
    toolbar(record);
    toolbar(grid);
    session.desktop.move_to(session.pixel(TARGET));
    session.desktop.xdotool("click 5");
    session.drag(DVec3::ZERO, dvec3(4.3, 0.5, 0.6));
    session.desktop.xdotool("key r");
    session.end_with("mouseup 1");
    toolbar(record);
    let recording = session.project.join("recordings/recording-1.ron");
    wait_for("the recording", || recording.exists().then_some(()));

    let live = matrix(&session.save_and_reopen(), "Crate").unwrap();
    assert!(
        (live.w_axis.y - 1.0).abs() < 1e-5 && live.w_axis.x.fract() != 0.0,
        "the crate is on the slab and off the grid: {live}"
    );
    assert!(std::fs::read_to_string(session.project.join("dragger.ron")).unwrap().contains("grid_snap: false"));
    for host in ["game", "editor"] {
        let replayed = run(&recording, &["--json", "--host", host]).succeeded().reports().pop().unwrap();
        assert!(matrix(&replayed, "Crate").unwrap().abs_diff_eq(live, 1e-4), "{host}: {replayed:?} against {live}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_shown_scenario_saves_a_picture_at_each_snapshot() {
    let desktop = Desktop::open("1280x720");
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("window-show");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let steps = r#"Press(0.2, 1, -0.1), AimAt(4, 0.5, 1), Snapshot("held"), Release, Expect(node: "Crate", position: (4, 1, 1))"#;
    let text =
        format!("(nodes: [{SLAB}, {CRATE}], viewport: (400, 240), {}, steps: [{steps}])", crate::support::CAMERA);
    std::fs::write(folder.join("a.ron"), text).unwrap();
    for host in ["game", "editor"] {
        output(desktop.on_display(
            command().args(["run", "a.ron", "--show", "--host", host, "--screenshot", host]).current_dir(&folder),
        ))
        .succeeded();
        let [held, end] =
            ["a-01-held.png", "a-02-end.png"].map(|name| image::open(folder.join(host).join(name)).unwrap().to_rgb8());
        let has_marker = |picture: &RgbImage| picture.pixels().filter(|pixel| pixel.0 == [255, 205, 60]).count() > 20;
        assert!(held.width() >= 400 && has_marker(&held) && !has_marker(&end), "{host}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_model_is_dragged_in_from_the_asset_browser_and_the_audit_panel_lowers_it() {
    let session = Session::open("browser");
    // The stock layout's widgets, from the viewport's corner.
    let at = |x: f64, y: f64| session.origin + DVec2::new(x, y);
    let colour = |shot: &RgbImage, at: DVec2| *shot.get_pixel(at.x as u32, at.y as u32);
    let click = |at: DVec2, what: &str, watched: DVec2| {
        let before = colour(&session.desktop.screenshot(), watched);
        session.desktop.move_to(at);
        session.desktop.xdotool("click 1");
        session.wait(what, |shot| colour(shot, watched) != before);
    };
    session.desktop.move_to(at(130.0, 438.0));
    session.desktop.xdotool("click 1 sleep 1 type barrel");
    session.wait("one item to be left", |shot| {
        let is_blank = |x: i32| colour(shot, at(x.into(), 480.0)) == colour(shot, at(300.0, 480.0));
        (-60..140).all(is_blank) && !is_blank(-118)
    });
    session.desktop.move_to(at(-118.0, 480.0));
    session.desktop.xdotool("sleep 1 mousedown 1 sleep 1 mousemove_relative 10 0");
    let (target, mut wobble) = (session.pixel(dvec3(4.1, 0.5, 0.9)), 1.0);
    wait_for("the barrel", || {
        wobble = -wobble;
        session.desktop.move_to(target + wobble);
        (session.bars(&session.desktop.screenshot()) == [true; 2]).then_some(())
    });
    // The barrel's grid is half a metre.
    session.desktop.xdotool("key Prior key Prior key Prior key Prior");
    session.wait("it to rise", |shot| session.shows_something_at(shot, dvec3(4.0, 3.0, 1.0)));
    session.end_with("mouseup 1");
    let height = || matrix(&session.save_and_reopen(), "barrel").unwrap().w_axis.truncate();
    assert_eq!(height(), Vec3::new(4.0, 2.5, 1.0));

    click(at(549.0, -64.0), "the settings", at(640.0, -120.0));
    click(at(884.0, -71.0), "the audit's page", at(868.0, -75.0));
    click(at(760.0, -39.0), "a finding", at(885.0, 99.0));
    session.desktop.keep_screenshot("audit");
    click(at(930.0, 99.0), "the fix", at(885.0, 99.0));
    assert!(height().abs_diff_eq(Vec3::new(4.0, 0.5, 1.0), 1e-4));
}
