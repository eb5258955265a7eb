//! The report that CI systems read.

use crate::run::Outcome;
use dragger_fyrox::internal::write_atomically;
use dragger_test::{Error, ErrorKind, Host};
use std::fmt::Write;
use std::path::Path;

pub fn write(path: &Path, host: Host, outcomes: &[Outcome]) -> Result<(), Error> {
    let failed = |outcome: &&Outcome| outcome.result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Failed);
    let failures = outcomes.iter().filter(failed).count();
    let errors = outcomes.iter().filter(|outcome| outcome.result.is_err()).count() - failures;
    let time: f64 = outcomes.iter().map(|outcome| outcome.time.as_secs_f64()).sum();
    let totals = format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time:.3}""#, outcomes.len());
    let suite = format!("dragger.{}", host.name());

    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite name=\"{suite}\" {totals}>\n"
    );
    for outcome in outcomes {
        let (name, time) = (escape(&outcome.file.to_string_lossy()), outcome.time.as_secs_f64());
        let _ = write!(xml, r#"    <testcase name="{name}" classname="{suite}" time="{time:.3}""#);
        let _ = match &outcome.result {
            Ok(()) => writeln!(xml, "/>"),
            Err(error) => {
                let (tag, text) = (if failed(&outcome) { "failure" } else { "error" }, escape(&error.to_string()));
                writeln!(
                    xml,
                    ">\n      <{tag} message=\"{}\">{text}</{tag}>\n    </testcase>",
                    text.lines().next().unwrap_or_default()
                )
            }
        };
    }
    xml.push_str("  </testsuite>\n</testsuites>\n");
    std::fs::create_dir_all(Path::new(".").join(path).with_file_name(""))
        .and_then(|()| write_atomically(path, xml.as_bytes()))
        .map_err(|error| {
            Error::unusable(format!(
                "{}: The JUnit report cannot be written: {error}. Choose another path.",
                path.display()
            ))
        })
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            // XML has no way to write these.
            '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}
