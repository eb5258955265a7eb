//! The `dragger` command.

fn main() -> std::process::ExitCode {
    dragger::main()
}
