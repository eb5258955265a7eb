//! Everything that needs the engine. It is one binary, because each would link all of Fyrox.

mod architecture;
mod audit;
mod building;
mod command;
mod dressing;
mod driver;
mod editor;
mod game_window;
mod monkey;
mod nodes;
mod pointer;
mod preferences;
mod real_levels;
mod recorder;
mod save_guard;
mod scenarios;
mod support;
mod sweeps;
mod window;
