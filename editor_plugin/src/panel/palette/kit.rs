//! What the Room tool makes of the palette: the kit's grid, and the pieces that do not fit it.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::core::Kit;
use fyroxed_base::Editor;

const MOST_MISFITS: usize = 4;

/// `None` if the current scene has no tool.
pub fn of(chosen: &[String], editor: &Editor) -> Option<Result<Kit, String>> {
    let (index, graph) =
        (DraggerMode::of(editor)?.dragger.index(), &editor.engine.scenes[viewport::scene(editor)?].graph);
    Some(Kit::of(&index.targets(graph), &index.catalogue().picks(chosen)))
}

pub fn summary(kit: &Kit) -> String {
    let (module, misfits) = (kit.module(), kit.misfits());
    let size = format!("Cell {} m, storey {} m. To correct a role, choose the piece.", module.cell, module.storey);
    let unused = misfits.iter().take(MOST_MISFITS).map(|misfit| format!("Not used: {misfit}."));
    let more =
        (misfits.len() > MOST_MISFITS).then(|| format!("{} more are of the wrong size.", misfits.len() - MOST_MISFITS));
    [size].into_iter().chain(unused).chain(more).collect::<Vec<String>>().join("\n")
}
