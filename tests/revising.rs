//! The commands that change what is there, as the editor offers them.

use crate::support::{CAMERA, CRATE, SLAB, run, shared, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{Action, Keys};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::reflect::Reflect;
use fyrox::gui::key::{HotKey, KeyBinding};
use fyroxed_base::command::CommandContext;
use fyroxed_base::settings::keys::KeyBindings;

const BALL: &str = r#"(name: "Ball", shape: Sphere(0.5), position: (-2, 0.5, 3))"#;

fn in_editor(nodes: &str, test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) -> Result<(), Error> {
    let fields = r#"palette: [(name: "Post", shape: Box(0.5, 2, 0.5))]"#;
    Harness::new(Host::Editor, stage(&format!("{CRATE}, {nodes}"), fields)).run(test)
}

#[test]
fn no_key_that_works_without_a_drag_is_the_stock_editors() {
    let mut stock = Vec::new();
    KeyBindings::default().fields_ref(&mut |fields| {
        for field in fields.iter().map(|field| field.value.field_value_as_any_ref()) {
            match (field.downcast_ref(), field.downcast_ref()) {
                (Some(&HotKey::Some { code, modifiers }), _) => stock.push((code, modifiers)),
                (_, Some(&KeyBinding::Some(code))) => stock.push((code, Default::default())),
                _ => {}
            }
        }
    });
    assert!(stock.len() > 20);
    let others = [
        Action::Eyedropper,
        Action::MoreKeys,
        Action::Smaller,
        Action::Larger,
        Action::Confirm,
        Action::Back,
        Action::LeaveLoad,
    ];
    for action in Action::ALL.iter().copied().filter(|&action| action.listing().runs_with(3)).chain(others) {
        let key = Keys::default().get(action);
        assert!(!stock.contains(&(key.code, key.modifiers)), "{key}");
    }
}

#[test]
fn the_menu_and_the_list_of_keys_run_commands() -> Result<(), Error> {
    in_editor(BALL, |driver| {
        driver.play(r#"Select(["Crate", "Ball"]), Click("DraggerArrange")"#)?;
        driver.move_to(driver.widget_pixel("Align")?)?;
        driver.play(r#"Click("Align Z Max")"#)?;
        driver.play(r#"Expect(node: "Crate", position: (0, 0.5, 3), undo_depth: 1)"#)?;
        driver.play(r#"MoveTo(3, 0, 3), Tap("/"), Click("DraggerKeysSearch"), Type("new node")"#)?;
        assert!(driver.widget_pixel("DraggerKeys.spin").is_err());
        driver.play(r#"Click("Group"), Expect(node: "Ball", parent: "Group", undo_depth: 2)"#)
    })
}

#[test]
fn replacing_asks_before_a_child_is_lost() -> Result<(), Error> {
    in_editor(r#"(name: "Spawn", parent: "Crate")"#, |driver| {
        driver.play(
            r#"Select(["Crate"]), Click("DraggerTool.Place"), Click("DraggerPalette.Post"), Click("DraggerReplace")"#,
        )?;
        driver.play(r#"Click("No"), Expect(node: "Spawn", parent: "Crate", undo_depth: 0)"#)?;
        driver.play(r#"Click("DraggerReplace"), Click("Yes"), Expect(node: "Post", position: (0, 1, 0), node_count: 1, undo_depth: 1)"#)?;
        driver.play(r#"Undo, Expect(node: "Spawn", parent: "Crate")"#)
    })
}

#[test]
fn a_digit_is_typed_into_a_drag_and_leaves_the_tool_alone() -> Result<(), Error> {
    use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};
    in_editor(SLAB, |driver| {
        driver.play("Press(0, 1, 0), AimAt(1, 0, 0)")?;
        for (state, text) in [(ButtonState::Pressed, "2"), (ButtonState::Released, "")] {
            let event = OsEvent::KeyboardInput { button: KeyCode::Digit2, state, text: text.to_owned() };
            driver.with_editor(move |editor| _ = editor.engine.user_interfaces.first_mut().process_os_event(&event))?;
        }
        driver.play(r#"Tap("Enter"), Release, Expect(node: "Crate", position: (-0.5, 0.5, 0), undo_depth: 1)"#)
    })
}

#[test]
fn an_undo_step_says_what_it_did() -> Result<(), Error> {
    in_editor(BALL, |driver| {
        driver.play(r#"Select(["Crate"]), Press(0, 1, 0), AimAt(3, 0, 0), Tap("R"), Release, Do(Resize(2)), Select(["Crate", "Ball"]), Do(Align(Z, Min))"#)?;
        let names = driver.with_editor(|editor| {
            struct Nothing;
            impl fyrox::core::ComponentProvider for Nothing {
                fn query_component_ref(&self, _: std::any::TypeId) -> Option<&dyn std::any::Any> {
                    None
                }
                fn query_component_mut(&mut self, _: std::any::TypeId) -> Option<&mut dyn std::any::Any> {
                    None
                }
            }
            impl CommandContext for Nothing {}
            let commands = &mut editor.scenes.current_scene_entry_mut().command_stack.commands;
            commands.iter_mut().map(|command| command.name(&Nothing)).collect::<Vec<_>>()
        })?;
        assert_eq!(names, ["Move and Spin Crate", "Resize Crate", "Align 2 Props"]);
        let hints = driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().hud().unwrap().hints.clone())?;
        assert!(
            ["End", "Arrows", "L", "Ctrl+Drag", "Shift+Click"]
                .iter()
                .all(|key| hints.iter().any(|hint| hint.0 == *key)),
            "{hints:?}"
        );
        Ok(())
    })
}

#[test]
fn a_prefab_has_the_load_and_its_pivot_at_the_foot() {
    let folder = tempfile::tempdir().unwrap();
    let play = |host: &str, fields: &str| {
        let file = folder.path().join("steps.ron");
        std::fs::write(&file, format!("({CAMERA}, {fields})")).unwrap();
        run(&file, &["--host", host]).succeeded();
    };
    for host in ["game", "editor"] {
        let nodes = r#"(name: "Table", shape: Box(2, 1, 1), position: (5, 0.5, 2)), (name: "Cup", shape: Box(0.2, 0.2, 0.2), position: (5.5, 1.1, 2))"#;
        play(host, &format!(r#"nodes: [{nodes}], steps: [Select(["Table"]), SavePrefab("data/{host}.rgs")]"#));
        let steps = r#"Expect(node: "Table", position: (0, 0.5, 0)), Expect(node: "Cup", position: (0.5, 1.1, 0))"#;
        play("game", &format!(r#"scene: "data/{host}.rgs", steps: [{steps}]"#));
    }
}

#[test]
fn the_prefab_dialog_writes_its_file_in_the_folder_that_it_shows() -> Result<(), Error> {
    in_editor(BALL, |driver| {
        std::fs::create_dir_all("data").unwrap();
        driver.with_editor(|editor| {
            editor.engine.resource_manager.state().resource_registry.lock().set_path("./data/resources.registry")
        })?;
        driver.play(
            r#"Select(["Crate"]), Click("DraggerArrange"), Click("Save as Prefab..."), Wait(0.5), Click("Save")"#,
        )?;
        assert!(["data/prefab.rgs", "data/prefab.rgs.meta"].iter().all(|file| std::path::Path::new(file).is_file()));
        Ok(())
    })
}

#[test]
#[ignore = "needs ../shared"]
fn an_instance_that_is_named_after_its_mesh_is_whole_when_the_level_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(shared("assets/kaykit-restaurant/chair_A.glb"), folder.path().join("chair_A.glb")).unwrap();
    let place = r#"palette: [(name: "chair_A", shape: Model("chair_A.glb"))],
        steps: [Tool(Place), Choose(["chair_A"]), Press(0, 0, 0), Release, Press(3, 0, 0), Release, Save("level.rgs")]"#;
    let reopen = r#"scene: "level.rgs", steps: [Select(["chair_A 2"]), Tap("J"), Expect(selection: ["chair_A 1", "chair_A 2"])]"#;
    for fields in [place, reopen] {
        std::fs::write(folder.path().join("steps.ron"), format!("({CAMERA}, {fields})")).unwrap();
        run(folder.path().join("steps.ron"), &[]).succeeded();
    }
}
