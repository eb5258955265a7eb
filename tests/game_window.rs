//! The real game window, played with xdotool.

use crate::support::desktop::{Desktop, wait_for};
use crate::support::{copy_folder, repository};
use dragger_core::{Lens, View};
use dragger_fyrox::build::{Piece, SavedBuild, read_save};
use glam::{DQuat, DVec2, DVec3, Quat, Vec3, dvec3};
use std::path::{Path, PathBuf};
use std::process::Command;

const LOAD_BUTTON: DVec2 = DVec2::new(180.0, 175.0);

#[derive(Debug, PartialEq, serde::Deserialize)]
struct Save {
    built: SavedBuild<u32>,
    lever: f32,
    drawer: f32,
    wood: Option<i64>,
}

struct Game {
    desktop: Desktop,
    folder: tempfile::TempDir,
    /// The window that is being played: its id, and its corner on the screen.
    window: String,
    origin: DVec2,
    /// Where its player stands.
    feet: DVec3,
    /// Where it saves.
    file: &'static str,
}

/// `cargo test --workspace` builds the game's program, because the game has an integration test.
fn program() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_dragger")).with_file_name("dragger-game")
}

impl Game {
    fn open(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(&repository().join("game/data"), &folder.path().join("data"));
        let mut game = Self {
            desktop: Desktop::open("1300x780"),
            folder,
            window: String::new(),
            origin: DVec2::ZERO,
            feet: DVec3::Z * 4.0,
            file: "save.ron",
        };
        game.start(arguments);
        game
    }

    fn start(&mut self, arguments: &[&str]) {
        self.desktop.start(Command::new(program()).args(arguments).current_dir(self.folder.path()));
        let window = wait_for("the meadow", || {
            let window =
                self.desktop.on_display(Command::new("xdotool").arg("getactivewindow")).output().unwrap().stdout;
            let window = Some(String::from_utf8(window).unwrap().trim().to_owned())
                .filter(|id| !id.is_empty() && *id != self.window)?;
            let shot = self.desktop.screenshot();
            let green = shot
                .pixels()
                .filter(|pixel| pixel[1] > pixel[0].saturating_add(10) && pixel[1] > pixel[2].saturating_add(10));
            (green.count() > 400_000).then_some(window)
        });
        self.turn_to(&window);
    }

    fn turn_to(&mut self, window: &str) {
        self.desktop.xdotool(&format!("windowactivate --sync {window} mousemove --window {window} 0 0"));
        (self.window, self.origin) = (window.to_owned(), self.pointer());
    }

    /// The meadow may be the first window's, and a game takes no keys until its level has loaded.
    fn until_it_answers(&self) {
        let path = self.folder.path().join(self.file);
        wait_for("an answer", || {
            self.desktop.xdotool("key F5 sleep 1");
            path.exists().then_some(())
        });
    }

    fn until_built(&self, count: usize) -> Save {
        wait_for("the pieces", || Some(self.save()).filter(|save| save.built.pieces.len() == count))
    }

    fn pointer(&self) -> DVec2 {
        let place = self.desktop.xdotool("getmouselocation");
        DVec2::from_slice(&place.split(' ').take(2).map(|part| part[2..].parse().unwrap()).collect::<Vec<f64>>())
    }

    /// The cursor camera at the start.
    fn point_at(&self, point: DVec3) {
        let eye = dvec3(0.0, 0.6_f64.sin(), 0.6_f64.cos()) * 11.0;
        let view = View::looking_at(
            eye,
            DVec3::ZERO,
            Lens::Perspective { fov: 60_f64.to_radians() },
            DVec2::new(1280.0, 720.0),
        );
        self.desktop.move_to(self.origin + view.project(point - self.feet + DVec3::Z * 4.0).unwrap());
    }

    fn place(&self, keys: &str, point: DVec3) {
        self.desktop.xdotool(&format!("key {keys}"));
        self.point_at(point);
        self.desktop.xdotool("click 1");
    }

    /// The same in a window that shares the cores with another, and so may not have drawn a frame since the last click.
    fn place_slowly(&self, keys: &str, point: DVec3) {
        self.desktop.xdotool(&format!("key {keys}"));
        self.point_at(point);
        self.save();
        self.desktop.xdotool("click 1");
    }

    fn save(&self) -> Save {
        let path = self.folder.path().join(self.file);
        let written = || path.metadata().and_then(|file| file.modified()).ok();
        let before = written();
        // A window that has only just been given the focus may miss a key.
        wait_for("the save", || {
            self.desktop.xdotool("key F5 sleep 0.3");
            (written() != before).then_some(())
        });
        read_save(&path).unwrap()
    }
}

fn sockets(piece: &Piece<u32>) -> [DVec3; 4] {
    let local = match piece.prefab.as_str() {
        "Floor" => [[-1.0, 0.2, -1.0], [1.0, 0.2, -1.0], [-1.0, 0.2, 1.0], [1.0, 0.2, 1.0]],
        "Roof" => [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 1.0]],
        _ => [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 2.5, 0.0], [1.0, 2.5, 0.0]],
    };
    let rotation: DQuat = Quat::from_array(piece.pose.rotation).as_dquat();
    local.map(|point| Vec3::from(piece.pose.position).as_dvec3() + rotation * DVec3::from(point))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_hut_is_built_saved_and_loaded_again_with_no_gaps() {
    let mut game = Game::open(&[]);
    game.place("1", dvec3(-1.0, 0.0, -2.0));
    game.place("1", dvec3(0.8, 0.0, -2.1));
    game.place("2", dvec3(-1.1, 0.2, -2.8));
    game.place("4", dvec3(1.1, 0.2, -2.8));
    game.place("2 r", dvec3(-1.8, 0.2, -1.9));
    game.place("3 r", dvec3(1.8, 0.2, -2.1));
    game.place("6", dvec3(0.0, 0.2, -2.0));
    game.place("9", dvec3(-1.0, 1.6, -2.94));
    game.place("5", dvec3(-1.92, 2.6, -2.0));
    game.place("5 r r", dvec3(1.92, 2.6, -2.0));
    game.desktop.xdotool("key 8");
    game.point_at(dvec3(3.0, 0.0, 0.5));
    let saved = game.save();
    // Input runs ahead of the frames.
    wait_for("the crate's button to light", || {
        (game.desktop.screenshot().get_pixel(game.origin.x as u32 + 771, game.origin.y as u32 + 680)[2] > 80)
            .then_some(())
    });
    game.desktop.keep_screenshot("hut");

    let pieces = &saved.built.pieces;
    let names: Vec<&str> = pieces.iter().map(|piece| piece.prefab.as_str()).collect();
    assert_eq!(names, ["Floor", "Floor", "Wall", "Window", "Wall", "Doorway", "Table", "Torch", "Roof", "Roof"]);
    let kit: Vec<&Piece<u32>> =
        pieces.iter().filter(|piece| !["Table", "Torch"].contains(&piece.prefab.as_str())).collect();
    for piece in &kit {
        let others = || kit.iter().filter(|other| other.id != piece.id).flat_map(|other| sockets(other));
        assert!(
            sockets(piece).iter().all(|socket| others().any(|other| other.distance(*socket) <= 1e-3)),
            "{piece:?} has a gap, among {kit:#?}"
        );
    }

    game.desktop.stop();
    game.window.clear();
    game.start(&[]);
    assert_eq!(game.save(), saved, "F5 at the start loses nothing");

    // Space is no click on the button that was clicked last.
    game.place("8", dvec3(3.0, 0.0, 0.5));
    game.desktop.move_to(game.origin + LOAD_BUTTON);
    game.desktop.xdotool("click 1 sleep 2");
    assert_eq!(game.save(), saved, "the button loads");
    game.place("8", dvec3(3.0, 0.0, 0.5));
    game.desktop.xdotool("key space sleep 1");
    assert_eq!(game.save().built.pieces.len(), saved.built.pieces.len() + 1);

    // Another window has saved since.
    let path = game.folder.path().join(game.file);
    let others = std::fs::read_to_string(&path).unwrap().split_once("stamp:").unwrap().0.to_owned() + ")";
    std::fs::write(&path, &others).unwrap();
    game.desktop.xdotool("key F5 sleep 3");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), others);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn the_pointer_stays_put_in_a_locked_drag_and_follows_in_the_others() {
    let game = Game::open(&[]);
    game.point_at(dvec3(5.0, 1.65, 1.0));
    let pressed = game.pointer();
    game.desktop.xdotool("mousedown 1");
    for _ in 0..4 {
        game.desktop.xdotool("mousemove_relative 15 20");
        wait_for("the pointer to be put back", || (game.pointer() == pressed).then_some(()));
    }
    game.desktop.xdotool("mouseup 1");
    let lever = game.save().lever;
    assert!((lever - 80.0 * 0.005).abs() < 1e-4, "the lever is at {lever}");
    assert_eq!(game.pointer(), pressed);

    // The lock goes in the frame after the release.
    wait_for("the pointer to be free", || {
        game.point_at(dvec3(-5.0, 0.75, 1.46));
        let moved = game.pointer();
        (game.save().drawer == 0.0 && game.pointer() == moved).then_some(())
    });
    let pressed = game.pointer();
    game.desktop.xdotool("mousedown 1");
    game.point_at(dvec3(-5.0, 0.75, 1.86));
    game.desktop.xdotool("mouseup 1");
    assert!((game.save().drawer - 0.4).abs() < 0.04 && game.pointer().y > pressed.y + 10.0);

    let title = game.origin + DVec2::new(180.0, 52.0);
    let colour = |at: DVec2| *game.desktop.screenshot().get_pixel(at.x as u32, at.y as u32);
    let blue = colour(title);
    game.desktop.move_to(title);
    game.desktop.xdotool("mousedown 1 mousemove_relative 400 100 mouseup 1");
    wait_for("the panel to move", || {
        (colour(title + DVec2::new(400.0, 100.0)) == blue && colour(title) != blue).then_some(())
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn two_windows_build_one_house_and_both_see_it_collapse() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut game = Game::open(&["--host", "--port", &port]);
    let host = game.window.clone();
    game.until_it_answers();
    game.place_slowly("1", dvec3(-1.0, 0.0, -2.0));
    game.place_slowly("2 r", dvec3(-1.8, 0.2, -1.9));
    game.until_built(2);

    game.file = "guest.ron";
    game.start(&[game.file, "--join", "--port", &port]);
    let guest = game.window.clone();
    game.feet.x = 1.5;
    game.until_it_answers();
    game.until_built(2);
    game.place_slowly("5", dvec3(-1.92, 2.6, -2.0));
    game.until_built(3);
    game.place_slowly("7", dvec3(-0.6, 0.2, -1.4));
    let (guests, _) = (game.until_built(4), game.desktop.keep_screenshot("guest"));

    game.turn_to(&host);
    (game.feet.x, game.file) = (0.0, "save.ron");
    let hosts = game.until_built(4);
    let owners: Vec<&str> = hosts.built.pieces.iter().filter_map(|piece| piece.owner.as_deref()).collect();
    assert_eq!(owners, ["Host", "Host", "Guest 1", "Guest 1"]);
    assert_eq!((hosts.built, hosts.wood, guests.wood), (guests.built, Some(290), Some(294)));

    // Without its wall the roof falls, and half of its price goes back to the guest.
    game.desktop.xdotool("key Escape");
    game.point_at(dvec3(-1.94, 1.0, -1.3));
    game.save();
    game.desktop.xdotool("key x");
    game.until_built(2);
    game.turn_to(&guest);
    game.file = "guest.ron";
    assert_eq!(game.until_built(2).wood, Some(296));
}
