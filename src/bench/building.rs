//! Placing a piece in a game, among many that are built.

use super::course::Course;
use super::drag::moved;
use super::samples::Samples;
use super::scenes::{Testbed, prefab_of, scene_of};
use dragger_fyrox::build::{BuildMode, Building, Catalogue, Edit, Origin, Piece, PiecePose, Request};
use dragger_fyrox::pointer::Input;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::Scene;

/// A game whose built pieces are where a level's props are.
pub struct Site {
    scene: Scene,
    build: BuildMode,
}

impl Site {
    pub fn new(level: &Testbed) -> Result<Self, String> {
        let (prefab, mut scene) = (prefab_of(&level.shapes[2]), scene_of(&level.shapes[0]));
        let root = scene.graph.get_root();
        let mut building = Building::new(&mut scene.graph, root, Catalogue::default().with("Piece", prefab));
        let pieces = level.instances[1..].iter().map(|prop| PiecePose::at(prop.position.as_vec3().into()));
        let pieces: Vec<Piece<()>> = pieces.map(|pose| Piece::new("Piece", pose, ())).collect();
        building.load(&mut scene, pieces.into()).map_err(|error| error.to_string())?;
        building.index_mut().finish_trees();
        Ok(Self { scene, build: BuildMode::new(building) })
    }

    /// The times from a move and a click to the piece being in the scene.
    pub fn place(&mut self, Course { view, path, .. }: &Course) -> Result<Samples, String> {
        let (Self { scene, build }, mut samples) = (self, Samples::default());
        build.hold(&mut scene.graph, "Piece").map_err(|error| error.to_string())?;
        let mut placed = 0;
        for &pixel in path.iter().step_by(8).take(50) {
            let piece = samples.time(|| {
                build.handle(&mut scene.graph, &Input::Os(moved(pixel)));
                build.update(&mut scene.graph, *view, 0.0);
                for state in [ButtonState::Pressed, ButtonState::Released] {
                    build
                        .handle(&mut scene.graph, &Input::Os(OsEvent::MouseInput { button: MouseButton::Left, state }));
                }
                let (player, request) = (build.player().clone(), build.take_requests().pop()?);
                build.submit(scene, &player, request).ok()?.edits.first().map(Edit::piece)
            });
            // It goes again, so that the number of pieces stays what it is said to be.
            let removed =
                piece.and_then(|piece| build.impose(scene, Request::new(Origin::Game, vec![Edit::Remove(piece)])).ok());
            placed += usize::from(removed.is_some());
        }
        if placed * 2 < samples.count() {
            return Err(format!("Only {placed} of {} clicks placed a piece.", samples.count()));
        }
        Ok(samples)
    }
}
