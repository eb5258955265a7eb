use glam::DVec3;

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
    pub(crate) part: Option<Id>,
}

impl<'a, Id> Socket<'a, Id> {
    /// One of the `count` sockets of `prop`.
    pub fn new(prop: Id, name: &'a str, position: DVec3, heading: DVec3, count: usize) -> Self {
        Self { prop, name, position, heading, count, part: None }
    }

    /// The same socket, as a part of its object that can be moved by itself.
    pub fn with_part(self, part: Id) -> Self {
        Self { part: Some(part), ..self }
    }
}
