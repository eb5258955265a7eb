//! A server and its guests, each a process of its own on the loopback interface.

use super::project::{Level, Template, project};
use crate::support::desktop::wait_for;
use dragger_fyrox::GamePlugin;
use dragger_fyrox::build::net::{GuestState, Hosting, Joining};
use dragger_fyrox::build::{Edit, Piece, PiecePose, RunningSite, SiteHandle};
use fyrox::core::log::Log;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::executor::Executor;
use fyrox::plugin::{Plugin, PluginContext, error::GameResult};
use fyrox::scene::Scene;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

const CODE: &str = "7K2M-9XQ0-4TVB-C3HD";

/// Does what each line of its standard input says, and answers with one.
#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Puppet {
    #[visit(skip)]
    #[reflect(hidden)]
    strings: Option<(SiteHandle, Receiver<String>)>,
}

impl Plugin for Puppet {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let (handle, lines) = self.strings.as_ref().unwrap();
        let Some(mut site) = handle.get() else { return Ok(()) };
        if let Ok(line) = lines.try_recv() {
            let scene = &mut context.scenes[site.scene()];
            println!("\n=> {}", obey(&line.split(' ').collect::<Vec<&str>>(), &mut site, scene));
        }
        Ok(())
    }
}

fn obey(words: &[&str], site: &mut RunningSite, scene: &mut Scene) -> String {
    let name = site.build_mode().player().name.clone();
    match *words {
        ["port"] => site.host().unwrap().address().port().to_string(),
        ["guests"] => site.other_players().len().to_string(),
        ["state"] => match site.guest().map(|guest| guest.state().clone()) {
            Some(GuestState::Playing) => "playing".to_owned(),
            Some(_) => "joining".to_owned(),
            None => site.build_mode().hud().readout.unwrap_or_default(),
        },
        ["build", prefab, x, z] => {
            let mut piece = Piece::new(prefab, PiecePose::at([x.parse().unwrap(), 0.0, z.parse().unwrap()]), ());
            piece.owner = name;
            site.build_mode_mut().ask(&scene.graph, vec![Edit::Place(piece)]).to_string()
        }
        ["remove", owner] => {
            let piece =
                site.build_mode().building().pieces().find(|piece| piece.owner.as_deref() == Some(owner)).unwrap().id;
            site.build_mode_mut().remove(&mut scene.graph, &[piece]).to_string()
        }
        ["world"] => {
            let (build, saved) = (site.build_mode(), site.build_mode().building().save(&scene.graph));
            let purses = ["Ann", "Bob", "Cy"].map(|name| build.authority().cost().unwrap().balance(name, "coins"));
            format!("{} {purses:?} {:?}", saved.pieces.len(), saved.pieces)
        }
        _ => unreachable!(),
    }
}

fn play(role: &str) {
    Log::enable_writing_to_stdout(false);
    let plugin = match *role.split(' ').collect::<Vec<&str>>() {
        ["serve", port] => {
            let mut hosting = Hosting::on_loopback(port.parse().unwrap());
            (hosting.code, hosting.is_dedicated) = (CODE.parse().ok(), true);
            GamePlugin::default().hosting(hosting)
        }
        [name, port, code] => {
            let joining = Joining::at(([127, 0, 0, 1], port.parse().unwrap()).into());
            GamePlugin::default().joining(joining.named(name).with_code(code.parse().unwrap()))
        }
        _ => unreachable!(),
    };
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).for_each(|line| _ = sender.send(line));
        std::process::exit(0);
    });
    let mut executor = Executor::from_params(None, Default::default());
    executor.add_plugin(Template {});
    executor.add_plugin(Puppet { strings: Some((plugin.site(), lines)) });
    executor.add_plugin(plugin);
    executor.run();
}

struct Game {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Game {
    fn start(folder: &Path, role: &str) -> Self {
        let mut itself = Command::new(std::env::current_exe().unwrap());
        itself.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env("PLAYS", role);
        let mut process = itself.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn ask(&mut self, line: &str) -> String {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
        (&mut self.output).lines().find_map(|line| Some(line.unwrap().strip_prefix("=> ")?.to_owned())).unwrap()
    }

    #[track_caller]
    fn until(&mut self, question: &str, part: &str) {
        wait_for(part, || self.ask(question).contains(part).then_some(()));
    }

    fn signal(&self, signal: &str) {
        assert!(Command::new("kill").args([signal, &self.process.id().to_string()]).status().unwrap().success());
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[track_caller]
fn agree(server: &mut Game, guests: [&mut Game; 3], start: &str) {
    server.until("world", start);
    let world = server.ask("world");
    guests.into_iter().for_each(|guest| guest.until("world", &world));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs signals")]
fn a_server_and_three_guests_agree_after_a_kill_and_a_stall() {
    if let Ok(role) = std::env::var("PLAYS") {
        return play(&role);
    }
    let folders = [(); 6].map(|()| project(Level::default()));
    let mut server = Game::start(folders[0].path(), "serve 0");
    let port = server.ask("port");
    let join = |name: &str, folder: usize| Game::start(folders[folder].path(), &format!("{name} {port} {CODE}"));
    let mut stranger = Game::start(folders[4].path(), &format!("Eve {port} 7K2M-9XQ0-4TVB-C3HE"));
    let [mut ann, mut bob, mut cy] = [("Ann", 1), ("Bob", 2), ("Cy", 3)].map(|(name, folder)| join(name, folder));
    for (guest, x) in [(&mut ann, 0), (&mut bob, 5), (&mut cy, 10)] {
        guest.until("state", "playing");
        assert_eq!([guest.ask(&format!("build wall {x} 0")), guest.ask(&format!("build floor {x} 4"))], ["true"; 2]);
    }
    agree(&mut server, [&mut ann, &mut bob, &mut cy], "6 [989, 989, 989]");
    assert_eq!(ann.ask("remove Bob"), "false");

    // Bob is killed, and nobody else can have his name. Cy reads nothing until the server has given her up.
    drop(bob);
    cy.signal("-STOP");
    let mut impostor = join("bob", 5);
    impostor.until("state", "The name bob is another player's");
    (1..=20).for_each(|place| _ = ann.ask(&format!("build floor {} 10", 3 * place)));
    let mut bob = join("Bob", 2);
    bob.until("state", "playing");
    assert_eq!(bob.ask("remove Bob"), "true");
    server.until("guests", "2");
    stranger.until("state", "Check the address and the join code");
    cy.signal("-CONT");
    agree(&mut server, [&mut ann, &mut bob, &mut cy], "25 [969, 999, 989]");

    // The server comes back from its save, and still knows them.
    wait_for("the save", || {
        let saved: dragger_fyrox::build::SavedSite =
            dragger_fyrox::build::read_save(folders[0].path().join("save.ron")).ok()?;
        (saved.built.pieces.len() == 25 && saved.balance("Bob", "coins") == 999).then_some(())
    });
    drop(server);
    let mut server = Game::start(folders[0].path(), &format!("serve {port}"));
    server.until("guests", "3");
    cy.until("state", "playing");
    assert_eq!(cy.ask("build wall 20 0"), "true");
    agree(&mut server, [&mut ann, &mut bob, &mut cy], "26 [969, 999, 979]");
    assert!(!folders[1].path().join("save.ron").exists(), "a guest has saved the host's world as their own");
}
