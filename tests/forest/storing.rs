use super::*;
use crate::support::{command, copy_folder, output, repository};
use fyroxed_base::Message;

fn sample() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("tests/samples/layouts-v1"), folder.path());
    folder
}

fn cell_texts(level: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(level).unwrap();
    let mut cells: Vec<String> =
        text.split('"').filter(|part| part.starts_with("1 ") && part.len() > 100).map(str::to_owned).collect();
    cells.sort();
    cells
}

#[test]
fn one_core_lays_what_all_do_and_it_takes_under_forty_bytes_a_prop() {
    let project = tempfile::tempdir().unwrap();
    let scenario = project.path().join("lay.ron");
    std::fs::write(
        &scenario,
        format!(r#"({}, steps: [{}, Save("data/wood.rgs")])"#, fields(project.path(), HILL), lay(70.0)),
    )
    .unwrap();
    let [one, four] = ["1", "4"].map(|threads| {
        let flags = ["--host", "game", "--json"];
        let props = output(command().arg("run").arg(&scenario).args(flags).env("RAYON_NUM_THREADS", threads))
            .succeeded()
            .reports()[0]
            .props;
        (props, cell_texts(&project.path().join("data/wood.rgs")))
    });
    assert!(one == four && one.1.len() >= 4);
    let bytes: usize = one.1.iter().map(String::len).sum();
    assert!((20 * one.0..40 * one.0).contains(&bytes), "{bytes} bytes for {} props", one.0);
}

#[test]
fn batches_of_the_first_version_outlast_a_stock_editor_and_can_be_changed_after_that() -> Result<(), Error> {
    let project = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("batches-without-dragger");
    copy_folder(&repository().join("tests/samples/layouts-v1"), project);
    for host in [Host::Game, Host::Editor] {
        harness(host, &opened(project, "batches.rgs"))
            .without_dragger()
            .run(|driver| driver.play(r#"Save("stock.rgs")"#))?;
    }
    // Laying it afresh gives what is stored.
    let steps =
        format!(r#"Expect(errors: 0), Select([{WOOD:?}]), Do(Unpack), Snapshot("stored"), Undo, Change(form: Nodes)"#);
    let reports = played(Host::Editor, &opened(project, "stock.rgs"), &steps);
    let [stored, afresh] = [0, 1].map(|place| nodes(&reports[place], "Pine"));
    assert!(stored.len() > 10 && stored.len() == afresh.len());
    assert!(stored.iter().all(|own| afresh.iter().any(|other| own.abs_diff_eq(*other, 5e-4))));
    Ok(())
}

#[test]
fn a_cell_that_is_damaged_or_too_new_is_kept_as_it_is_with_a_message() {
    let project = sample();
    let (level, saved) = (project.path().join("batches.rgs"), project.path().join("saved.rgs"));
    let (text, cell) = (std::fs::read_to_string(&level).unwrap(), cell_texts(&level).remove(0));
    let flipped = format!("{}{}{}", &cell[..200], if &cell[200..201] == "A" { "B" } else { "A" }, &cell[201..]);
    let faults = [
        (flipped, "are damaged"),
        (cell[..cell.len() / 2].to_owned(), "are damaged"),
        (format!("2{}", &cell[1..]), "newer Dragger"),
    ];
    for ((spoilt, message), host) in faults.into_iter().zip([Host::Editor, Host::Game, Host::Game]) {
        std::fs::write(&level, text.replace(&cell, &spoilt)).unwrap();
        let steps = format!(
            r#"Select([{WOOD:?}]), Change(density: 0.5), Expect(undo_depth: 0, readout_contains: {message:?}), Save("saved.rgs")"#
        );
        played(host, &opened(project.path(), "batches.rgs"), &steps);
        assert!(std::fs::read_to_string(&saved).unwrap().contains(&spoilt));
    }
}

#[test]
fn the_editor_says_that_a_game_needs_the_line_and_again_at_play() -> Result<(), Error> {
    const MAIN: &str = "fn main() {\n    let mut executor = Executor::new();\n    // LINE\n    executor.run()\n}\n";
    const LINE: &str = "executor.add_plugin(dragger_fyrox::GamePlugin::default());";
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("game-without-the-line");
    std::fs::create_dir_all(&project).unwrap();
    harness(Host::Editor, &fields(&project, FLOOR)).run(|driver| {
        let is_warned_at_play = |driver: &mut Driver| {
            driver.log();
            driver.with_editor(|editor| {
                let mut plugin = std::mem::take(editor.plugins.get_mut::<dragger_editor::DraggerPlugin>());
                fyroxed_base::plugin::EditorPlugin::on_message(
                    &mut plugin,
                    &Message::SwitchToBuildMode { play_after_build: true },
                    editor,
                );
                *editor.plugins.get_mut() = plugin;
            })?;
            Ok::<_, Error>(driver.log().into_iter().find(|line| line.contains("will not draw")))
        };
        let write = |file: &str, text: &str| std::fs::write(file, text).unwrap();
        write("desktop.rs", &MAIN.replace("// LINE", LINE));
        write("web.rs", &MAIN.replace("LINE", LINE));
        driver.play(&lay(12.0))?;
        assert_eq!(is_warned_at_play(driver)?, None);
        driver.play(r#"Change(form: Batches), Expect(readout_contains: "A game needs one line")"#)?;
        let warning = is_warned_at_play(driver)?.unwrap();
        assert!(warning.contains("web.rs") && !warning.contains("desktop.rs") && warning.contains(LINE), "{warning}");
        write("web.rs", &MAIN.replace("// LINE", LINE));
        assert_eq!(is_warned_at_play(driver)?, None);
        Ok(())
    })
}

#[test]
fn props_of_a_model_that_is_no_file_outlast_a_save_in_both_forms() {
    let project = tempfile::tempdir().unwrap();
    for form in ["Nodes", "Batches"] {
        let steps = format!(r#"{}, Change(form: {form}), Save("data/{form}.rgs")"#, lay(12.0));
        let props = played(Host::Game, &fields(project.path(), FLOOR), &steps)[0].props;
        let steps =
            format!("Expect(props: {props}), Select([{WOOD:?}]), Do(Unpack), Expect(props: {props}, findings: 0)");
        played(Host::Editor, &opened(project.path(), &format!("data/{form}.rgs")), &steps);
    }
}
