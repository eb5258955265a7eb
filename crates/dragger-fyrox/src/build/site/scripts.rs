//! The two scripts that a designer sets up in the Inspector. They only hold values, and tell the plugin that they are there.

use crate::GamePlugin;
use fyrox::core::algebra::Vector3;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::variable::InheritableVariable;
use fyrox::core::visitor::prelude::*;
use fyrox::gui::font::FontResource;
use fyrox::plugin::error::GameResult;
use fyrox::scene::node::Node;
use fyrox::script::{ScriptContext, ScriptTrait};

/// Makes its scene a place to build in. Put it on any one node.
#[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "6f1d2c0e-8f5b-4a57-9c0b-3d7e5a41b902")]
#[visit(optional)]
#[non_exhaustive]
pub struct BuildSite {
    /// The name of the palette that players build from. With none, it is the project's first.
    pub palette: InheritableVariable<String>,
    /// What each player starts with, such as "200 wood, 50 stone".
    pub purse: InheritableVariable<String>,
    /// The share of a piece's price that comes back when it is removed or collapses.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub refund: InheritableVariable<f32>,
    /// The size of the box round this node that pieces must be in. A side of 0 has no limit.
    pub area: InheritableVariable<Vector3<f32>>,
    /// How many metres from a player they can build. With 0, that is any distance.
    #[reflect(min_value = 0.0)]
    pub reach: InheritableVariable<f32>,
    /// The steepest ground that a piece may stand on, in degrees.
    #[reflect(min_value = 0.0, max_value = 90.0)]
    pub steepest_slope: InheritableVariable<f32>,
    /// The metres between the places that a piece snaps to, where it joins no other.
    #[reflect(min_value = 0.0)]
    pub grid: InheritableVariable<f32>,
    /// Whether walls, floors and roofs have a strength, and collapse when they are too far from the ground.
    pub collapses: InheritableVariable<bool>,
    /// Whether a model that has no collider gets one, so that players cannot walk through it.
    pub is_solid: InheritableVariable<bool>,
    /// Whether players may move, upgrade and remove each other's pieces.
    pub is_shared: InheritableVariable<bool>,
    /// The aim passes through meshes and colliders that have one of these tags, such as "grass, enemy".
    pub ignored_tags: InheritableVariable<String>,
    /// The file that the build is saved in. With none, the site has a file of its own in the game's folder.
    pub save_file: InheritableVariable<String>,
    /// A save whose pieces are there at the start of a new game.
    pub opening_build: InheritableVariable<String>,
}

impl Default for BuildSite {
    fn default() -> Self {
        Self {
            palette: Default::default(),
            purse: "1000 coins".to_owned().into(),
            refund: 1.0.into(),
            area: Default::default(),
            reach: 0.0.into(),
            steepest_slope: 45.0.into(),
            grid: 0.5.into(),
            collapses: true.into(),
            is_solid: true.into(),
            is_shared: false.into(),
            ignored_tags: Default::default(),
            save_file: Default::default(),
            opening_build: Default::default(),
        }
    }
}

/// Makes its node the player who builds. Put it on the player's body, or on a camera. A game may change its values at any time.
#[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "b7c84a53-1e6d-4f0a-8d29-95f3c6e7a1d4")]
#[visit(optional)]
#[non_exhaustive]
pub struct Builder {
    /// Whether the player is building. While they are not, they have nothing in hand and see no menu.
    pub is_building: InheritableVariable<bool>,
    /// The owner of their pieces and of their purse. It is read when the site opens.
    pub name: InheritableVariable<String>,
    /// The camera that they aim through. With none, it is the first that is enabled, at or beneath this node or else anywhere.
    pub camera: InheritableVariable<Handle<Node>>,
    /// Whether they aim with the middle of the picture, as in first person, and not with the cursor.
    pub crosshair: InheritableVariable<bool>,
    /// Whether the piece menu is shown. A game that has its own turns this off.
    pub shows_menu: InheritableVariable<bool>,
    /// Whether the hints and the readout are shown.
    pub shows_hints: InheritableVariable<bool>,
    /// What the menu's size is multiplied by.
    #[reflect(min_value = 0.5, max_value = 3.0, step = 0.1)]
    pub menu_size: InheritableVariable<f32>,
    /// The colour behind the menu's buttons.
    pub menu_color: InheritableVariable<Color>,
    /// The colour of what is chosen in it.
    pub accent_color: InheritableVariable<Color>,
    /// The colour of its words.
    pub text_color: InheritableVariable<Color>,
    /// Their font. With none, it is Fyrox's own.
    pub font: InheritableVariable<Option<FontResource>>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            is_building: true.into(),
            name: "Player".to_owned().into(),
            camera: Default::default(),
            crosshair: false.into(),
            shows_menu: true.into(),
            shows_hints: true.into(),
            menu_size: 1.0.into(),
            menu_color: Color::from_rgba(24, 28, 36, 235).into(),
            accent_color: Color::opaque(52, 120, 190).into(),
            text_color: Color::opaque(232, 234, 238).into(),
            font: Default::default(),
        }
    }
}

impl ScriptTrait for BuildSite {
    fn on_start(&mut self, context: &mut ScriptContext) -> GameResult {
        let (scene, node) = (context.scene_handle, context.handle);
        context.plugins.of_type_mut::<GamePlugin>().into_iter().for_each(|plugin| plugin.sites.meet(scene, node));
        Ok(())
    }
}

impl ScriptTrait for Builder {
    fn on_start(&mut self, context: &mut ScriptContext) -> GameResult {
        let (scene, node) = (context.scene_handle, context.handle);
        context.plugins.of_type_mut::<GamePlugin>().into_iter().for_each(|plugin| plugin.sites.meet(scene, node));
        Ok(())
    }
}
