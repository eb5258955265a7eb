//! A server's work, in one building whose every block touches others and has strength.

use super::samples::Samples;
use super::scenes::prefab_of;
use dragger_core::{Mesh, Preset};
use dragger_fyrox::build::{Authority, Building, Catalogue, Edit, Origin, Piece, PiecePose, Player, Request, Strength};
use fyrox::scene::Scene;
use glam::DVec3;

const STOREYS: usize = 4;
const REQUESTS: usize = 40;

pub struct Server {
    scene: Scene,
    authority: Authority,
    /// The columns that requests are about, which are spread over the building.
    columns: Vec<Vec<Piece<()>>>,
}

fn block(x: f32, storey: usize, z: f32) -> Piece<()> {
    Piece::new("Block", PiecePose::at([x, storey as f32 + 0.5, z]), ())
}

impl Server {
    pub fn new(count: usize) -> Result<Self, String> {
        let (side, mut scene) = (count.div_ceil(STOREYS).isqrt().max(1), Scene::new());
        let cube = prefab_of(&Mesh::cuboid(DVec3::ONE).triangles().collect());
        let catalogue = Catalogue::default().with("Block", cube).with_strength(Strength::new(8.0, 3.0));
        let column = |place: usize| {
            (0..STOREYS).map(|storey| block((place % side) as f32, storey, (place / side) as f32)).collect()
        };
        let columns: Vec<Vec<Piece<()>>> = (0..count.div_ceil(STOREYS)).map(column).collect();
        let root = scene.graph.get_root();
        let mut building = Building::new(&mut scene.graph, root, catalogue);
        building.load(&mut scene, columns.concat().into()).map_err(|error| error.to_string())?;
        let mut settings = Preset::Build.settings();
        settings.use_ground = true;
        let authority = Authority::new(building).with_settings(settings).with_strength();
        let columns = columns.iter().step_by(columns.len().div_ceil(REQUESTS).max(1)).cloned().collect();
        Ok(Self { scene, authority, columns })
    }

    /// Times a new block on each column, and the removal of one from its middle. Both are taken back.
    pub fn serve(&mut self, requests: &mut Samples, removals: &mut Samples) -> Result<(), String> {
        let Self { scene, authority, columns } = self;
        for column in columns {
            let [x, _, z] = column[0].pose.position;
            let (new, old) = (block(x, STOREYS, z), column[1].clone());
            let turns = [
                (Edit::Place(new.clone()), Edit::Remove(new.id), &mut *requests),
                (Edit::Remove(old.id), Edit::Place(old), &mut *removals),
            ];
            for (edit, inverse, samples) in turns {
                let answer = samples
                    .time(|| authority.submit(scene, &Player::default(), Request::new(Origin::Click, vec![edit])));
                answer.map_err(|refused| format!("A request was refused: {}", refused.objection))?;
                authority.building_mut().apply(scene, inverse).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }
}
