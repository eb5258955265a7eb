//! The scenario files, on both hosts.

use crate::support::{repository, run, shared};
use std::path::Path;

fn passes_and_agrees(folder: &Path) {
    let [game, editor] = ["game", "editor"].map(|host| run(folder, &["--json", "--host", host]).succeeded().reports());
    assert_eq!(game.iter().filter(|report| report.label == "end").count(), folder.read_dir().unwrap().count());
    assert_eq!(game.len(), editor.len());
    for (game, editor) in game.iter().zip(&editor) {
        let state = |report: &dragger_test::Report| {
            (report.selection.clone(), report.undo_depth, report.readout.clone(), report.nodes.len())
        };
        assert_eq!(state(game), state(editor), "{}", game.file);
        for (a, b) in game.nodes.iter().zip(&editor.nodes) {
            assert_eq!((&a.name, &a.parent), (&b.name, &b.parent), "{}", game.file);
            assert!(
                a.world.iter().zip(b.world).all(|(a, b)| (a - b).abs() <= 1e-4),
                "{}: {a:?} against {b:?}",
                game.file
            );
        }
    }
}

macro_rules! folders {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            let folder = repository().join("tests/scenarios").join(stringify!($name));
            passes_and_agrees(&folder);
        }
    )+};
}

folders!(
    judging, basics, classic, geometry, selecting, placing, dressing, standing, support, rows, laying, layouts, houses,
    revising, odd_input
);

#[test]
fn editor_only() {
    run(repository().join("tests/scenarios/editor_only"), &["--host", "editor"]).succeeded();
}

#[test]
#[ignore = "needs ../shared"]
fn engine() {
    for host in ["game", "editor"] {
        run(shared("cases/engine"), &["--host", host]).succeeded();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_standing() {
    passes_and_agrees(&shared("cases/standing"));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_support() {
    passes_and_agrees(&shared("cases/support"));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_keeping() {
    run(shared("cases/keeping"), &[]).succeeded();
}

#[test]
#[ignore = "needs ../shared"]
fn shared_revising() {
    for host in ["game", "editor"] {
        for case in ["recipe-in-a-raised-carton", "seats-keep-to-their-storey"] {
            run(shared(&format!("cases/revising/{case}.ron")), &["--host", host]).succeeded();
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn on_art() {
    passes_and_agrees(&repository().join("tests/on_art"));
}

#[test]
fn building() {
    run(repository().join("tests/scenarios/building"), &[]).succeeded();
}

#[test]
#[ignore = "needs ../shared"]
fn building_with_raw_models() {
    run(repository().join("tests/raw_models"), &[]).succeeded();
}

#[test]
#[ignore = "needs ../shared"]
fn real_art() {
    passes_and_agrees(&shared("cases/real-art"));
}

#[test]
fn a_report_is_the_same_twenty_times_while_the_cores_are_busy() {
    let file = repository().join("tests/samples/scenario-v1.ron");
    let distinct = ["game", "editor"].map(|host| {
        // They run all at once, and so keep the cores busy for each other.
        let mut outputs: Vec<_> = std::thread::scope(|scope| {
            let runs: Vec<_> = (0..20).map(|_| scope.spawn(|| run(&file, &["--json", "--host", host]))).collect();
            runs.into_iter().map(|run| run.join().unwrap()).map(|output| (output.code, output.stdout)).collect()
        });
        outputs.dedup();
        outputs
    });
    for outputs in distinct {
        assert_eq!(outputs.len(), 1, "{outputs:?}");
        assert_eq!((outputs[0].0, outputs[0].1.lines().count()), (0, 2));
    }
}
