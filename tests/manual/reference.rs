//! The tables of the reference, from the code. With `DRAGGER_ACCEPT=1`, they are written into their pages.

use super::read;
use crate::agent::client::Agent;
use crate::support::{command, output, repository};
use dragger_core::Variation;
use dragger_core::internal::{Field, FieldKind, Value};
use dragger_fyrox::build::{BuildSite, Builder};
use dragger_fyrox::{Action, Keys, Profile, Settings};
use fyrox::core::reflect::Reflect;

const END: &str = "<!-- end -->";

fn table<const COLUMNS: usize>(titles: [&str; COLUMNS], rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let all = [titles.map(str::to_owned), titles.map(|_| "---".to_owned())].into_iter().chain(rows);
    all.map(|cells| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect()
}

fn commands() -> String {
    let row = |&action: &Action| {
        let (key, in_games) = (Keys::default().get(action), action.listing().in_games);
        [key.to_string(), format!("`{}`", action.name()), action.help().to_owned(), format!("{in_games:?}")]
    };
    table(["Key", "Name", "Does", "In build mode"], Action::ALL.iter().map(row))
}

fn values(kind: FieldKind) -> String {
    match kind {
        FieldKind::Number { min, max } if max.is_finite() => format!("{min} to {max}"),
        FieldKind::Number { min, .. } if min.is_finite() => format!("{min} or more"),
        FieldKind::Number { .. } => "Any number".to_owned(),
        FieldKind::Choice(names) => format!("`{}`", names.join("`, `")),
        _ => "`true`, `false`".to_owned(),
    }
}

fn settings() -> String {
    let row = |field: &Field<Settings>| {
        let default = match field.get(&Settings::default()).unwrap() {
            Value::Number(number) => number.to_string(),
            other => format!("`{other}`"),
        };
        [field.label.to_owned(), format!("`{}`", field.name), default, values(field.kind), field.help.to_owned()]
    };
    let section = |group: &[Field<Settings>]| {
        let rows = table(["Setting", "In a file", "Default", "Values", "Meaning"], group.iter().map(row));
        format!("## {}\n\n{rows}", group[0].group)
    };
    Settings::FIELDS.chunk_by(|a, b| a.group == b.group).map(section).collect::<Vec<String>>().join("\n")
}

fn optional_fields<T>(fields: &[Field<T>]) -> String {
    let row = |field: &Field<T>| {
        [field.label.to_owned(), format!("`{}`", field.name), values(field.kind), field.help.to_owned()]
    };
    table(["Field", "In a file", "Values", "Meaning"], fields.iter().map(row))
}

fn script(defaults: &dyn Reflect) -> String {
    let mut rows = Vec::new();
    defaults.fields_ref(&mut |fields| {
        for field in fields {
            let mut default = String::new();
            field.value.field_value_as_reflect().as_any(&mut |value| {
                let flag = value.downcast_ref::<bool>().map(|&is_on| if is_on { "On" } else { "Off" }.to_owned());
                let number = value.downcast_ref::<f32>().map(f32::to_string);
                default = flag.or(number).or(value.downcast_ref::<String>().cloned()).unwrap_or_default();
            });
            rows.push([field.display_name.to_owned(), default, field.doc.trim().to_owned()]);
        }
    });
    table(["Field", "Default", "Meaning"], rows)
}

fn command_line() -> String {
    let help = |words: &[&str]| output(command().args(words).arg("-h")).succeeded().stdout;
    let overview = help(&[]);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let section = |name: &str| {
        let text = help(&[name]);
        let (purpose, usage) = text.split_once("\n\n").unwrap();
        format!("## dragger {name}\n\n{purpose}.\n\n```text\n{usage}```\n")
    };
    names.map(section).collect::<Vec<String>>().join("\n")
}

fn agent_tools() -> String {
    let project = tempfile::tempdir().unwrap();
    let row = |tool: &serde_json::Value| {
        let summary = tool["description"].as_str().unwrap().lines().next().unwrap();
        [format!("`{}`", tool["name"].as_str().unwrap()), summary.to_owned()]
    };
    table(["Tool", "Does"], Agent::at(project.path()).tools.iter().map(row))
}

#[test]
fn the_reference_is_as_the_code_has_it() {
    let parts = [
        ("commands", "commands", commands()),
        ("settings", "settings", settings()),
        ("settings", "entry rules", optional_fields(Variation::FIELDS)),
        ("settings", "profiles", optional_fields(Profile::FIELDS)),
        ("scripts", "build site", script(&BuildSite::default())),
        ("scripts", "builder", script(&Builder::default())),
        ("command-line", "command line", command_line()),
        ("command-line", "agent tools", agent_tools()),
    ];
    for (page, part, wanted) in parts {
        let (path, start) = (format!("docs/reference/{page}.md"), format!("<!-- generated: {part} -->"));
        let text = read(&path);
        let (before, rest) = text.split_once(&start).unwrap();
        let fresh = format!("{before}{start}\n\n{wanted}\n{END}{}", rest.split_once(END).unwrap().1);
        if std::env::var_os(dragger_test::internal::ACCEPT).is_some_and(|value| value == "1") {
            std::fs::write(repository().join(path), fresh).unwrap();
        } else {
            assert!(text == fresh, "{path} is out of date. Run `DRAGGER_ACCEPT=1 scripts/test manual`.");
        }
    }
}
