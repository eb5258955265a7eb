//! The command finds what it is given, says what it cannot load, and replaces nothing else.

use crate::support::{CAMERA, CRATE, Output, command, contents, output};
use dragger_fyrox::build::{Piece, PiecePose, SavedBuild, read_save, write_save};
use serde_json::json;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

fn write(folder: impl AsRef<Path>, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.as_ref().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

fn dragger(folder: impl AsRef<Path>, arguments: &str) -> Output {
    output(command().args(arguments.split(' ')).current_dir(folder))
}

#[track_caller]
fn expect(output: Output, code: i32, part: &str) {
    let said = output.stdout + &output.stderr;
    assert!(output.code == code && said.contains(part), "{}: {said}", output.code);
}

/// A binary glTF of one part, a tetrahedron on its base, after an edit of its description.
fn tent(last_index: u16, edit: impl Fn(&mut serde_json::Value)) -> Vec<u8> {
    let corners: [f32; 12] = [-1.0, 0.0, -1.0, 1.0, 0.0, -1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0];
    let indices: [u16; 12] = [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, last_index];
    let data: Vec<u8> =
        corners.iter().flat_map(|at| at.to_le_bytes()).chain(indices.iter().flat_map(|at| at.to_le_bytes())).collect();
    let mut description = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Canvas", "mesh": 0}], "materials": [{}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
        "buffers": [{"byteLength": 72}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 24}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 1, 1]},
            {"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"},
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
    });
    edit(&mut description);
    let text = description.to_string();
    let text = format!("{text:0$}", text.len().next_multiple_of(4));
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", length(2), length(28 + text.len() + data.len()), length(text.len()), *b"JSON"].concat();
    [&header, text.as_bytes(), &length(data.len()), b"BIN\0", &data].concat()
}

fn textured(description: &mut serde_json::Value) {
    description["images"] = json!([{"uri": "Textures/colours.png"}]);
    description["textures"] = json!([{"source": 0}]);
}

const TENT: &str = "data/models/tent.glb";

fn with_tent(height: f32, steps: &str) -> String {
    let settings = "settings: (grid_snap: false, soft_snap: false)";
    format!(
        r#"(nodes: [(name: "Tent", shape: Model("{TENT}"), position: (0, {height}, 0))], {CAMERA}, {settings}, steps: [{steps}])"#
    )
}

/// A project whose level has a tent that floats.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, TENT, tent(0, |_| {}));
    write(&folder, "make.ron", with_tent(2.0, r#"Save("data/level.rgs")"#));
    dragger(&folder, "run make.ron").succeeded();
    folder
}

#[test]
fn a_stamped_part_of_a_model_has_its_mesh_when_the_level_is_opened_again() {
    let folder = project();
    let steps = r#"Select(["Canvas"]), Press(0, 0.5, 0.4), AimAt(3, 0, 0), Tap("Ctrl+D"), AimAt(6, 0, 0), Release, Save("data/level.rgs")"#;
    write(&folder, "stamp.ron", with_tent(0.0, steps));
    let clicks = r#"Press(3, 0.5, 0.4), Release, Expect(selection: ["Tent"])"#;
    write(&folder, "open.ron", format!(r#"(scene: "data/level.rgs", {CAMERA}, steps: [{clicks}])"#));
    dragger(&folder, "run stamp.ron open.ron").succeeded();
}

#[test]
fn the_audit_names_a_model_that_it_cannot_load() {
    let folder = project();
    expect(dragger(&folder, "audit data/level.rgs"), 1, "floats 2.000 m");
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n".to_vec();
    let no_buffer = tent(0, |description| description["buffers"][0]["uri"] = "tent.bin".into());
    for (bytes, cause) in
        [(pointer, "Git LFS"), (tent(999, |_| {}), "damaged"), (no_buffer, "tent.bin"), (Vec::new(), "tent.glb")]
    {
        write(&folder, TENT, bytes);
        for arguments in ["audit data/level.rgs", "audit make.ron", "run make.ron"] {
            let output = dragger(&folder, arguments);
            assert!(output.stderr.contains(TENT), "{}", output.stderr);
            expect(output, 2, cause);
        }
    }
    std::fs::remove_file(folder.path().join(TENT)).unwrap();
    expect(dragger(&folder, "audit data/level.rgs"), 2, "tent.glb\" is missing");
    expect(dragger(&folder, "audit data/level.rgs --allow-missing"), 0, "warning: \"data/models/tent.glb\" is missing");
    std::fs::remove_file(folder.path().join(format!("{TENT}.meta"))).unwrap();
    expect(dragger(&folder, "audit data/level.rgs"), 2, "The model of \"Tent\" is missing");

    write(&folder, "data/empty.fbx", "");
    write(&folder, "fbx.ron", with_tent(0.0, "").replace(TENT, "data/empty.fbx"));
    expect(dragger(&folder, "run fbx.ron --host editor"), 2, "empty.fbx");
}

#[test]
fn textures_are_no_fault_and_a_model_with_no_shape_is_a_warning() {
    let folder = project();
    write(&folder, TENT, tent(0, textured));
    expect(dragger(&folder, "audit data/level.rgs"), 1, "colours.png\", which is missing");
    write(&folder, "data/models/Textures/colours.png", include_bytes!("../docs/images/house.png"));
    assert_eq!(dragger(&folder, "run make.ron").succeeded().stderr, "");

    let bare = |description: &mut serde_json::Value| {
        description["meshes"][0]["primitives"][0].as_object_mut().unwrap().remove("material");
    };
    write(&folder, TENT, tent(0, bare));
    for arguments in ["audit data/level.rgs", "run make.ron"] {
        expect(dragger(&folder, arguments), 0, "tent.glb\" has no shape");
    }
}

#[test]
#[cfg(unix)]
fn a_level_is_audited_wherever_it_and_its_models_are() {
    let (folder, outside) = (project(), tempfile::tempdir().unwrap());
    let level = std::fs::read(folder.path().join("data/level.rgs")).unwrap();
    std::fs::rename(folder.path().join("data/models"), outside.path().join("models")).unwrap();
    write(&outside, "models/linked.rgs", &level);
    std::os::unix::fs::symlink(outside.path().join("models"), folder.path().join("data/models")).unwrap();
    std::os::unix::fs::symlink("..", folder.path().join("data/loop")).unwrap();
    write(&folder, "levels/one/LEVEL.RGS", &level);
    for path in ["data/level.rgs", "levels/one/LEVEL.RGS", "data/models/linked.rgs"] {
        expect(dragger(&folder, &format!("audit {path}")), 1, "floats 2.000 m");
    }
}

#[test]
fn a_report_replaces_only_its_own_kind() {
    let folder = project();
    write(&folder, "b.ron", with_tent(0.0, ""));
    let reports = ["audit data/level.rgs --write-baseline base.jsonl", "run --junit junit.xml b.ron"];
    for arguments in reports.repeat(2) {
        dragger(&folder, arguments).succeeded();
    }
    let before = contents(folder.path());
    for arguments in [
        "audit data/level.rgs --write-baseline data/level.rgs",
        "audit data/level.rgs --write-baseline junit.xml",
        "run --junit make.ron b.ron",
        "run --junit data/models/tent.glb b.ron",
    ] {
        expect(dragger(&folder, arguments), 2, "so it is not replaced");
    }
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_folder_is_run_at_every_depth_without_its_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let build = r#"build: (catalogue: [(name: "Wall", shape: Box(1, 1, 1))])"#;
    write(&folder, "dragger.ron", "(grid_size: 2)");
    write(&folder, "a.ron", format!(r#"({CAMERA}, {build}, steps: [LoadBuild("fort.ron")])"#));
    write_save(
        folder.path().join("fort.ron"),
        &SavedBuild::from(vec![Piece::new("Moat", PiecePose::at([0.0; 3]), ())]),
    )
    .unwrap();
    write(&folder, "deep/er/b.ron", format!("(nodes: [{CRATE}], {CAMERA}, steps: [Expect(undo_depth: 1)])"));
    let output = dragger(&folder, "run .");
    assert!(output.stderr.contains("not in the catalogue: Moat"), "{}", output.stderr);
    expect(output, 1, "1 passed, 1 failed\n");
}

#[test]
fn the_editor_starts_while_the_temporary_folder_is_busy() {
    let (folder, done) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    write(&folder, "a.ron", format!("(nodes: [{CRATE}], {CAMERA}, steps: [])"));
    let others: Vec<_> = (0..300).map(|number| folder.path().join(format!("other-{number}"))).collect();
    let output = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                others.iter().for_each(|other| _ = (std::fs::remove_dir(other), std::fs::create_dir(other)));
            }
        });
        let output = output(
            command()
                .args(["run", "--host", "editor"])
                .args(["a.ron"; 6])
                .current_dir(&folder)
                .env("TMPDIR", folder.path()),
        );
        done.store(true, Ordering::Relaxed);
        output
    });
    output.succeeded();
}

#[test]
fn a_save_can_hold_tagged_enums() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Metal {
        Gold,
        Alloy(u8),
    }
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Contents {
        Empty,
        Coins { count: u32, metals: Vec<Metal>, owner: Option<String> },
    }
    let coins = Contents::Coins { count: 3, metals: vec![Metal::Gold, Metal::Alloy(2)], owner: Some("Zoë".into()) };
    let saved = SavedBuild::from(
        [Contents::Empty, coins].map(|data| Piece::new("Chest", PiecePose::at([0.0; 3]), data)).to_vec(),
    );
    let folder = tempfile::tempdir().unwrap();
    write_save(folder.path().join("a.ron"), &saved).unwrap();
    assert_eq!(read_save::<SavedBuild<Contents>>(folder.path().join("a.ron")).unwrap(), saved);
}

#[test]
fn a_sunk_table_is_in_the_floor_and_not_in_its_plate() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = r#"(name: "Floor", shape: Box(9, 1, 9), position: (0, -0.5, 0), profile: (locked: true)),
        (name: "Table", shape: Box(2, 1, 2), position: (0, 0.49, 0)), (name: "Plate", shape: Box(0.5, 0.1, 0.5), position: (0, 1.04, 0))"#;
    write(&folder, "a.ron", format!("(nodes: [{nodes}], {CAMERA}, steps: [])"));
    expect(dragger(&folder, "audit a.ron"), 1, r#"is sunk 0.010 m in "Floor""#);
}
