use super::Id;
use crate::viewport;
use dragger_fyrox::core::Level;
use dragger_fyrox::internal::own_profile;
use dragger_fyrox::internal::{model_name, model_path};
use dragger_fyrox::{Change, ModelProfile, Preferences, Profile};
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyroxed_base::Editor;

/// Turns `audit` off for the selection, or `by_model` for all that is like it. A model's file goes
/// into the preferences, and props that came from none are found by their names.
pub fn selection(by_model: bool, preferences: &mut Preferences, editor: &mut Editor) {
    let (resources, mut files) = (editor.engine.resource_manager.clone(), Vec::new());
    viewport::edit(editor, preferences, |dragger, context| {
        let (graph, mut props) = (&mut *context.graph, context.selection.clone());
        if by_model {
            props.retain(|&prop| model_path(graph, prop, &resources).map(|path| files.push(path)).is_none());
            let names: FxHashSet<String> = props.iter().map(|&prop| model_name(graph, prop, &resources)).collect();
            props = dragger.index().targets(graph).props();
            props.retain(|&prop| graph.is_valid_handle(prop) && names.contains(&model_name(graph, prop, &resources)));
        }
        let ignored = |prop: Id| (prop, unaudited(own_profile(&graph[prop])));
        let profiles: Vec<(Id, Profile)> = props.into_iter().map(ignored).collect();
        Some(Change::set_profiles(graph, profiles)).filter(Change::edits_scene)
    });
    for new in files.iter().map(|path| ModelProfile::of_file(path, unaudited(Profile::default()))) {
        match preferences.models.iter_mut().find(|model| model.pattern == new.pattern) {
            Some(model) => model.profile = unaudited(model.profile),
            None => preferences.models.push(new),
        }
    }
}

fn unaudited(mut profile: Profile) -> Profile {
    profile.audit = Some(false);
    profile
}
