//! Everything that needs the engine. It is one binary, because each would link all of Fyrox.

mod architecture;
mod audit;
mod building;
mod command;
mod dressing;
mod driver;
mod editor;
mod files;
mod fuzz;
mod game_window;
mod hot_reload;
mod install;
mod limits;
mod monkey;
mod nodes;
mod plans;
mod pointer;
mod preferences;
mod promises;
mod real_levels;
mod recorder;
mod save_guard;
mod scenarios;
mod support;
mod sweeps;
mod window;
