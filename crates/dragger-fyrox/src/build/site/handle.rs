use super::RunningSite;
use crate::scene::Id;
use fyrox::core::pool::Handle;
use fyrox::scene::Scene;
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

/// A game's way to the site that the [`GamePlugin`](crate::GamePlugin) runs. Copies of it are alike.
///
/// ```
/// # fn reward(site: &dragger_fyrox::build::SiteHandle, context: &mut fyrox::plugin::PluginContext) {
/// if let Some(mut site) = site.get() {
///     let scene = &mut context.scenes[site.scene()];
///     site.give(scene, "Player", "wood", 10);
/// }
/// # }
/// ```
#[derive(Clone, Default)]
pub struct SiteHandle(pub(super) Rc<Shared>);

#[derive(Default)]
pub(super) struct Shared {
    pub site: RefCell<Option<RunningSite>>,
    pub problem: RefCell<Option<String>>,
    pub stage: Cell<Stage>,
}

/// The scene that a test's driver has set up.
#[derive(Clone, Copy, Default)]
pub(super) struct Stage {
    pub scene: Handle<Scene>,
    /// The node that its level is beneath. With none, its scripts are passed over.
    pub root: Option<Id>,
}

impl SiteHandle {
    /// The site. There is none until its scene, its palette and its save have loaded, and none while it is lent already.
    pub fn get(&self) -> Option<RefMut<'_, RunningSite>> {
        RefMut::filter_map(self.0.site.try_borrow_mut().ok()?, Option::as_mut).ok()
    }

    /// What is missing from the set-up, if anything is. The player sees it too, and it is in the log.
    pub fn problem(&self) -> Option<String> {
        self.0.problem.borrow().clone()
    }

    /// Names a test's own scene, and the root of its level if its site is to be opened.
    #[doc(hidden)]
    pub fn set_stage(&self, scene: Handle<Scene>, root: Option<Id>) {
        self.0.stage.set(Stage { scene, root });
    }

    /// Exchanges the site for what a test's driver has, which is how that borrows it between two frames.
    #[doc(hidden)]
    pub fn swap(&self, other: &mut Option<RunningSite>) {
        std::mem::swap(&mut *self.0.site.borrow_mut(), other);
    }
}

impl std::fmt::Debug for SiteHandle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SiteHandle")
    }
}
