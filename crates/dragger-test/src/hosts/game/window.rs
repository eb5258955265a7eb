//! What the game host shows when it has a window.

use super::runtime::Runtime;
use dragger_fyrox::internal::vector2;
use dragger_fyrox::{Hud, Preferences};
use fyrox::core::pool::Handle;
use fyrox::gui::UserInterface;
use fyrox::gui::image::ImageBuilder;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::plugin::PluginContext;
use fyrox::resource::texture::{TextureResource, TextureResourceExtension};
use fyrox::scene::camera::Camera;

pub struct Window {
    ui: Handle<UserInterface>,
    hud: Hud,
}

impl Window {
    /// The scene is drawn into an image of the UI, which is what a screenshot can read.
    pub fn new(runtime: &Runtime, context: &mut PluginContext) -> Self {
        let size = vector2(runtime.viewport);
        let target = TextureResource::new_render_target(size.x as u32, size.y as u32);
        let scene = &mut context.scenes[runtime.scene];
        scene.rendering_options.get_value_mut_silent().render_target = Some(target.clone());
        for (_, node) in scene.graph.pair_iter_mut().filter(|(handle, _)| *handle != runtime.rig.camera) {
            node.cast_mut::<Camera>().into_iter().for_each(|camera| _ = camera.set_enabled(false));
        }
        runtime.rig.light_up(&mut scene.graph);

        let mut ui = UserInterface::new(size);
        let widget = WidgetBuilder::new().with_width(size.x).with_height(size.y).with_hit_test_visibility(false);
        let frame = ImageBuilder::new(widget).with_texture(target).with_flip(true).build(&mut ui.build_ctx());
        let hud = Hud::new(&mut ui, frame.to_base());
        Self { ui: context.user_interfaces.add(ui), hud }
    }

    /// Leaves the window to a game's own scene.
    pub fn close(self, runtime: &Runtime, context: &mut PluginContext) {
        context.user_interfaces.remove(self.ui);
        context
            .scenes
            .try_get_mut(runtime.scene)
            .into_iter()
            .for_each(|scene| _ = scene.enabled.set_value_silent(false));
    }

    pub fn show(&mut self, runtime: &Runtime, context: &mut PluginContext, preferences: &Preferences) {
        let (Ok(scene), Ok(ui)) =
            (context.scenes.try_get_mut(runtime.scene), context.user_interfaces.try_get_mut(self.ui))
        else {
            return;
        };
        let view = runtime.view(&scene.graph);
        scene.drawing_context.clear_lines();
        if let Some(dragger) = &runtime.dragger {
            dragger.draw(&mut scene.drawing_context, &view);
            self.hud.show(ui, dragger.hud(&scene.graph, &view, &preferences.keys));
        } else if let Some(build) = &runtime.gameplay.build {
            build.draw(&mut scene.drawing_context);
            self.hud.show(ui, build.hud());
        }
    }
}
