//! The report that CI systems read.

use dragger_fyrox::internal::write_atomically;
use dragger_test::{Error, ErrorKind, Host};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How one file went.
pub struct Outcome {
    pub file: PathBuf,
    pub time: Duration,
    /// The lines for `--json`.
    pub reports: String,
    pub result: Result<(), Error>,
}

pub fn write(path: &Path, host: Host, outcomes: &[Outcome]) -> Result<(), Error> {
    let name = format!("dragger.{}", host.name());
    let (mut report, mut suite) = (Report::new(&name), TestSuite::new(&name));
    for outcome in outcomes {
        let mut status = TestCaseStatus::success();
        if let Err(error) = &outcome.result {
            let kind = if error.kind() == ErrorKind::Failed { NonSuccessKind::Failure } else { NonSuccessKind::Error };
            status = TestCaseStatus::non_success(kind);
            status.set_message(error.to_string().lines().next().unwrap_or_default()).set_description(error.to_string());
        }
        let mut case = TestCase::new(outcome.file.to_string_lossy().into_owned(), status);
        case.set_classname(&name).set_time(outcome.time);
        if let Some(picture) = outcome.result.as_ref().err().and_then(Error::picture) {
            // Jenkins and GitLab show a file that is named in this way.
            case.set_system_out(format!("[[ATTACHMENT|{}]]", picture.display()));
        }
        suite.add_test_case(case);
    }
    let time: Duration = outcomes.iter().map(|outcome| outcome.time).sum();
    suite.set_time(time);
    let xml = report.add_test_suite(suite).set_time(time).to_string().map_err(std::io::Error::other);
    std::fs::create_dir_all(Path::new(".").join(path).with_file_name(""))
        .and_then(|()| write_atomically(path, xml?.as_bytes()))
        .map_err(|error| {
            Error::unusable(format!(
                "{}: The JUnit report cannot be written: {error}. Choose another path.",
                path.display()
            ))
        })
}
