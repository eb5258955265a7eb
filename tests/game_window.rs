//! The real game window, played with xdotool.

use crate::support::desktop::{Desktop, wait_for};
use crate::support::{copy_folder, repository};
use dragger_core::{Lens, View};
use dragger_fyrox::build::{Piece, SavedSite, read_save};
use glam::{DVec2, DVec3, dvec3};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where the menu has some of its buttons.
const WALLS_TAB: DVec2 = DVec2::new(312.0, 562.0);
const FIRST_TILE: DVec2 = DVec2::new(265.0, 620.0);

struct Game {
    desktop: Desktop,
    folder: tempfile::TempDir,
    /// The corner of the window on the screen.
    origin: DVec2,
}

/// `cargo test --workspace` builds the game's program, because the game has an integration test.
fn program() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_dragger")).with_file_name("dragger-game")
}

fn opening() -> usize {
    read_save::<SavedSite>(repository().join("game/data/opening.ron")).unwrap().built.pieces.len()
}

impl Game {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(&repository().join("game/data"), &folder.path().join("data"));
        std::fs::copy(repository().join("game/dragger.ron"), folder.path().join("dragger.ron")).unwrap();
        Self { desktop: Desktop::open("1300x780"), folder, origin: DVec2::ZERO }
    }

    fn start(&mut self, arguments: &[&str]) {
        self.desktop.start(Command::new(program()).args(arguments).current_dir(self.folder.path()));
    }

    /// Starts it, and waits for its menu.
    fn open(&mut self, arguments: &[&str]) {
        self.start(arguments);
        // The desktop may still call a window active that has just closed, and then xdotool fails.
        wait_for("the window", || {
            let words = "getactivewindow windowactivate --sync mousemove --window %1 0 0".split(' ');
            self.desktop
                .on_display(Command::new("xdotool").args(words))
                .output()
                .ok()
                .filter(|run| run.status.success())
        });
        self.origin = self.pointer();
        self.until_lit("the menu", DVec2::new(224.0, 562.0));
    }

    /// Input runs ahead of the frames.
    #[track_caller]
    fn until_lit(&self, what: &str, pixel: DVec2) {
        let at = (self.origin + pixel).as_uvec2();
        wait_for(what, || (self.desktop.screenshot().get_pixel(at.x, at.y).0 == [52, 120, 190]).then_some(()));
    }

    fn pointer(&self) -> DVec2 {
        let place = self.desktop.xdotool("getmouselocation");
        DVec2::from_slice(&place.split(' ').take(2).map(|part| part[2..].parse().unwrap()).collect::<Vec<f64>>())
    }

    /// Through the cursor camera, as it is at the start.
    fn point_at(&self, point: DVec3) {
        let (eye, lens) =
            (dvec3(0.0, 0.55_f64.sin(), 0.55_f64.cos()) * 13.0, Lens::Perspective { fov: 55_f64.to_radians() });
        let view = View::looking_at(eye, DVec3::ZERO, lens, DVec2::new(1280.0, 720.0));
        self.desktop.move_to(self.origin + view.project(point).unwrap());
    }

    fn click_on(&self, pixel: DVec2) {
        self.desktop.move_to(self.origin + pixel);
        self.desktop.xdotool("click 1");
    }

    fn click(&self, point: DVec3) {
        self.point_at(point);
        self.desktop.xdotool("click 1");
    }

    fn choose_a_wall(&self) {
        self.click_on(WALLS_TAB);
        self.until_lit("the walls", WALLS_TAB - DVec2::X * 22.0);
        self.click_on(FIRST_TILE);
        self.until_lit("the wall", FIRST_TILE + DVec2::new(-42.0, 35.0));
    }

    #[track_caller]
    fn until_saved(&self, what: &str, holds: impl Fn(&SavedSite) -> bool) -> SavedSite {
        wait_for(what, || read_save(self.folder.path().join("homestead.ron")).ok().filter(&holds))
    }
}

fn last_piece(saved: &SavedSite) -> (&str, [f32; 3], Option<&str>) {
    let Piece { prefab, pose, owner, .. } = saved.built.pieces.last().unwrap();
    (prefab, pose.position.map(|metres| (metres * 1e3).round() / 1e3), owner.as_deref())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_homestead_is_built_on_from_the_menu_and_found_again() {
    let mut game = Game::new();
    game.open(&[]);
    game.choose_a_wall();
    game.click(dvec3(-2.0, 0.1, -2.2));
    let saved = game.until_saved("the wall", |saved| saved.built.pieces.len() == opening() + 1);
    assert_eq!(
        (last_piece(&saved), saved.balance("Player", "wood")),
        (("wall", [-2.0, 0.0, -2.0], Some("Player")), 294)
    );
    game.desktop.keep_screenshot("homestead");

    game.desktop.stop();

    game.open(&[]);
    game.desktop.xdotool("key 1");
    game.click(dvec3(-4.0, 0.0, 1.5));
    let again = game.until_saved("the floor", |saved| saved.built.pieces.len() == opening() + 2);
    assert_eq!((&again.built.pieces[..=opening()], again.balance("Player", "wood")), (&saved.built.pieces[..], 290));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_pointer_stays_put_while_the_lever_is_pulled_and_a_storm_follows() {
    let mut game = Game::new();
    game.open(&[]);
    game.point_at(dvec3(7.0, 1.65, 1.0));
    let pressed = game.pointer();
    game.desktop.xdotool("mousedown 1");
    for _ in 0..4 {
        game.desktop.xdotool("mousemove_relative 15 20");
        wait_for("the pointer to be put back", || (game.pointer() == pressed).then_some(()));
    }
    game.desktop.xdotool("mouseup 1");
    game.until_saved("the storm", |saved| saved.built != saved.built.pieces.clone().into());

    // The lock goes in the frame after the release.
    game.point_at(DVec3::ZERO);
    let moved = game.pointer();
    game.desktop.xdotool("sleep 1");
    assert!(moved != pressed && game.pointer() == moved);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_window_builds_in_the_world_of_a_server_that_has_none() {
    let port = std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut game = Game::new();
    game.start(&["--serve", "--port", &port]);
    wait_for("the server", || std::net::UdpSocket::bind(format!("127.0.0.1:{port}")).is_err().then_some(()));
    game.open(&["--join", "Ann", "--port", &port]);
    game.choose_a_wall();
    game.click(dvec3(-2.0, 0.1, -2.2));
    let saved = game.until_saved("the wall", |saved| saved.built.pieces.len() == opening() + 1);
    assert_eq!((last_piece(&saved), saved.balance("Ann", "wood")), (("wall", [-2.0, 0.0, -2.0], Some("Ann")), 294));
}
