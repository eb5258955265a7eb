//! A private X display with a window manager, and a mouse and keyboard for it.

use fyrox::renderer::QualitySettings;
use glam::DVec2;
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Software rendering takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

pub struct Desktop {
    display: String,
    processes: Vec<Child>,
    _turn: MutexGuard<'static, ()>,
}

/// Polls until there is a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(150));
    }
}

/// Has a project's editor do without the effects that take most of a software renderer's time.
pub fn draw_plainly(project: &Path) {
    let mut settings = dragger_test::internal::first_settings(false);
    settings.graphics.quality = QualitySettings::low();
    std::fs::write(project.join("settings.ron"), ron::to_string(&*settings).unwrap()).unwrap();
}

impl Desktop {
    pub fn open(size: &str) -> Self {
        let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{size}x24")]);
        let mut xvfb =
            xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb, which scripts/test installs");
        let mut number = String::new();
        BufReader::new(xvfb.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let mut desktop = Self { display: format!(":{}", number.trim()), processes: vec![xvfb], _turn: turn };
        desktop.start(&mut Command::new("openbox"));
        wait_for("the window manager", || {
            desktop
                .on_display(Command::new("xdotool").arg("get_num_desktops"))
                .output()
                .unwrap()
                .status
                .success()
                .then_some(())
        });
        desktop
    }

    pub fn on_display<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY")
    }

    pub fn start(&mut self, command: &mut Command) {
        let child = self.on_display(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        self.processes.push(child);
    }

    /// Ends the program that was started last.
    pub fn stop(&mut self) {
        if let Some(mut child) = self.processes.pop() {
            // Xvfb leaves its lock file behind unless it is asked to go.
            let _ = Command::new("kill").arg(child.id().to_string()).status();
            let _ = child.wait();
        }
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = self.on_display(Command::new("xdotool").args(words.split(' '))).output().unwrap();
        assert!(output.status.success(), "xdotool {words}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn move_to(&self, pixel: DVec2) {
        self.xdotool(&format!("mousemove {:.0} {:.0}", pixel.x, pixel.y));
    }

    pub fn screenshot(&self) -> RgbImage {
        let words = "-window root -silent -define png:compression-level=0 -define png:compression-filter=0 png24:-";
        let png = self.on_display(Command::new("import").args(words.split(' '))).output().unwrap().stdout;
        image::load_from_memory(&png).unwrap().to_rgb8()
    }

    /// Saves a screenshot for a person to look at, under the build's `tmp` folder.
    pub fn keep_screenshot(&self, name: &str) {
        self.screenshot().save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        while !self.processes.is_empty() {
            self.stop();
        }
    }
}
