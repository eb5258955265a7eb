//! A project's own `dragger` command, which knows the game's scripts.

mod game;

fn main() -> std::process::ExitCode {
    dragger::main_with(game::Game)
}
