//! What stands in for `session.rs` in a game that is built without the `net` feature.

use super::RunningSite;
use crate::build::Accepted;
use fyrox::scene::Scene;

pub enum Meeting {}

impl Meeting {
    pub fn is_dedicated(&self) -> bool {
        match *self {}
    }
}

#[derive(Default)]
pub struct Session {}

impl Session {
    pub fn lets_the_player_build(&self) -> bool {
        true
    }

    pub fn is_dedicated(&self) -> bool {
        false
    }

    pub fn waiting(&self) -> Option<String> {
        None
    }

    pub fn ending(&self) -> Option<String> {
        None
    }

    pub fn pass_on(&mut self, _: &[Accepted<()>]) {}
}

impl RunningSite {
    pub(super) fn meet(&mut self, meeting: Meeting, _: &Scene) -> Result<(), String> {
        match meeting {}
    }

    pub(super) fn exchange(&mut self, _: &mut Scene) {
        _ = &self.starting_purse;
    }
}
