use crate::geometry::tolerance::CONTACT;
use glam::DVec3;

/// Sockets meet within this many metres. A building moves each of its pieces by about one millimetre, against flicker.
pub(crate) const SOCKET_PLAY: f64 = 3.0 * CONTACT;

/// A named point on an object. A dragged prop's sockets snap to those of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Socket<'a, Id> {
    /// The object that it is on.
    pub prop: Id,
    /// Its name.
    pub name: &'a str,
    /// Where it is in the world.
    pub position: DVec3,
    /// A direction along one of the object's level axes, which what joins it is squared to.
    pub heading: DVec3,
    /// How many sockets the object has in all.
    pub count: usize,
    /// The name of the sockets that it joins, if that is not its own.
    pub fits: Option<&'a str>,
    /// The unit direction that it faces in the world. Two that both have one join only face to face.
    pub facing: Option<DVec3>,
    /// Whether it takes no more than one other.
    pub single: bool,
    pub(crate) part: Option<Id>,
}

impl<'a, Id> Socket<'a, Id> {
    /// One of the `count` sockets of `prop`.
    pub fn new(prop: Id, name: &'a str, position: DVec3, heading: DVec3, count: usize) -> Self {
        Self { prop, name, position, heading, count, fits: None, facing: None, single: false, part: None }
    }

    /// Whether its name and another's let them join.
    pub(crate) fn suits(&self, other: &Self) -> bool {
        match (self.fits, other.fits) {
            (None, None) => self.name == other.name,
            (own, theirs) => own.is_none_or(|name| name == other.name) && theirs.is_none_or(|name| name == self.name),
        }
    }

    /// Whether it is joined to another, as they both are.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        const FACE_TO_FACE: f64 = -0.996;
        self.suits(other)
            && self.position.distance(other.position) <= SOCKET_PLAY
            && self.facing.zip(other.facing).is_none_or(|(own, theirs)| own.dot(theirs) <= FACE_TO_FACE)
    }

    /// The same socket, as a part of its object that can be moved by itself.
    pub fn with_part(self, part: Id) -> Self {
        Self { part: Some(part), ..self }
    }
}

/// A socket as a prop keeps it.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "its fields are those of a `Socket`")]
pub struct Mount {
    pub name: String,
    pub position: DVec3,
    pub fits: Option<String>,
    pub facing: Option<DVec3>,
    pub single: bool,
}
