//! Pictures of failures, stored pictures, and folders of scenarios on every core.

use crate::support::desktop::Desktop;
use crate::support::{CAMERA, CRATE, SLAB, command, output, run};
use dragger_core::{Lens, View};
use glam::{DVec2, dvec2, dvec3};
use std::path::{Path, PathBuf};

fn scenario(folder: &Path, name: &str, steps: &str) -> PathBuf {
    let file = folder.join(name);
    let text = format!("(nodes: [{CRATE}, {SLAB}], viewport: (640, 360), {CAMERA}, steps: [{steps}])");
    std::fs::write(&file, text).unwrap();
    file
}

/// The middle of the pixels of one colour, in the scenario's viewport.
fn middle_of(picture: &image::RgbImage, colour: [u8; 3]) -> DVec2 {
    let pixels =
        picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == colour).map(|(x, y, _)| dvec2(x.into(), y.into()));
    let (low, high) = pixels.fold((DVec2::MAX, DVec2::MIN), |(low, high), pixel| (low.min(pixel), high.max(pixel)));
    low.midpoint(high) * 640.0 / f64::from(picture.width())
}

#[test]
fn a_failure_leaves_a_picture_of_both_poses_which_the_report_names() {
    let folder = tempfile::tempdir().unwrap();
    let (file, report) = (
        scenario(folder.path(), "lost.ron", r#"Expect(node: "Crate", position: (4, 1, 1))"#),
        folder.path().join("out/junit.xml"),
    );
    let view = View::looking_at(
        dvec3(2.0, 8.0, 10.0),
        dvec3(2.0, 0.0, 0.0),
        Lens::Perspective { fov: 60_f64.to_radians() },
        dvec2(640.0, 360.0),
    );
    for host in ["game", "editor"] {
        let failed = run(&file, &["--host", host, "--junit", report.to_str().unwrap()]);
        let xml = std::fs::read_to_string(&report).unwrap();
        let path = xml.split_once("[[ATTACHMENT|").unwrap().1.split_once("]]").unwrap().0;
        assert!(
            failed.code == 1 && failed.stderr.contains(path) && Path::new(path).starts_with(folder.path()),
            "{}",
            failed.stderr
        );
        let picture = image::open(path).unwrap().to_rgb8();
        for (colour, point) in [([0, 200, 60], dvec3(4.0, 1.0, 1.0)), ([255, 30, 30], dvec3(0.0, 0.5, 0.0))] {
            assert!(middle_of(&picture, colour).distance(view.project(point).unwrap()) < 4.0);
        }
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_viewport_is_compared_with_a_stored_picture_which_a_flag_accepts() {
    let (folder, desktop) = (tempfile::tempdir().unwrap(), Desktop::open("800x600"));
    for host in ["game", "editor"] {
        let play = |steps: &str, flags: &[&str]| {
            let file = scenario(folder.path(), "look.ron", &steps.replace("HOST", host));
            output(desktop.on_display(command().arg("run").arg(file).args(["--host", host]).args(flags)))
        };
        let (still, moved) =
            (r#"Expect(picture: "shots/HOST.png")"#, r#"Set([(node: "Crate", position: (-2, 0.5, 0))])"#);
        assert!(play(still, &[]).stderr.contains("there is none yet"));
        play(still, &["--accept"]).succeeded();
        play(still, &[]).succeeded();
        let failed = play(&format!("{moved}, {still}"), &[]);
        assert!(failed.code == 1 && failed.stderr.contains("% of the pixels differ"), "{}", failed.stderr);
        play(&format!(r#"{moved}, Expect(picture: "shots/HOST.png", tolerance: 0.05)"#), &[]).succeeded();
    }
    let blind = run(folder.path().join("look.ron"), &[]);
    assert!(blind.code == 2 && blind.stderr.contains("display"), "{}", blind.stderr);
}

#[test]
fn a_folder_reports_in_order_and_a_save_is_there_for_the_next_scenario() {
    let folder = tempfile::tempdir().unwrap();
    scenario(folder.path(), "a.ron", "Wait(30)");
    scenario(folder.path(), "b.ron", "");
    scenario(folder.path(), "c.ron", r#"Wait(30), Save("made.rgs")"#);
    std::fs::write(folder.path().join("d.ron"), format!(r#"(scene: "made.rgs", {CAMERA}, steps: [Expect(props: 2)])"#))
        .unwrap();
    let reports = run(folder.path(), &["--json", "--jobs", "4"]).succeeded().reports();
    let names: Vec<&str> = reports.iter().map(|report| &report.file[report.file.len() - 5..]).collect();
    assert_eq!(names, ["a.ron", "b.ron", "c.ron", "d.ron"]);
}
