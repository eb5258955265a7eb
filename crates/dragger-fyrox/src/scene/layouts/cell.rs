//! A cell of packed members, as text on a pivot.
//!
//! The text is a version, a checksum, and then in base64 the [`Stored`] that `postcard` has written.

use super::{property, set_property};
use crate::convert::affine;
use crate::scene::index::Fingerprint;
use base64::prelude::{BASE64_STANDARD, Engine};
use dragger_core::internal::{Cell, Instance};
use fyrox::scene::base::Base;
use glam::DAffine3;
use serde::{Deserialize, Serialize};

/// A level's file has this in it if the level has batches.
pub const PROPERTY: &str = "dragger.cell";
const VERSION: u32 = 1;
/// All the members of the largest layout take about 70 MB.
const MOST_BYTES: usize = 128 << 20;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    /// Where its node was when it was written.
    pub frame: DAffine3,
    pub cell: Cell,
}

/// How a cell's node has been moved in the world since it was at `frame`.
pub fn shift(frame: &DAffine3, node: &Base) -> DAffine3 {
    let now = affine(&node.global_transform());
    Some(now * frame.inverse()).filter(|shift| shift.is_finite() && !now.abs_diff_eq(*frame, 1e-5)).unwrap_or_default()
}

pub fn of(node: &Base) -> Option<&str> {
    property(node, PROPERTY)
}

/// A number that changes with a text, and takes no longer for a long one.
pub fn fingerprint(text: &str) -> u64 {
    Fingerprint::of((text.as_ptr(), text.len(), text.as_bytes().get(..16)))
}

pub fn write(node: &mut Base, cell: &Cell) {
    let mut stored = Stored { frame: affine(&node.global_transform()), cell: cell.clone() };
    // Each is written as its difference from the one before, which takes fewer bytes.
    for place in (1..cell.instances.len()).rev() {
        offset(&mut stored.cell.instances[place], &cell.instances[place - 1], -1);
    }
    let text = postcard::to_allocvec(&stored)
        .map(|bytes| format!("{VERSION} {:08x} {}", crc32fast::hash(&bytes), BASE64_STANDARD.encode(bytes)));
    set_property(node, PROPERTY, text.ok());
}

fn offset(instance: &mut Instance, before: &Instance, sign: i64) {
    instance.key = instance.key.wrapping_add(before.key.wrapping_mul(sign.cast_unsigned()));
    for (own, other) in instance.position.iter_mut().zip(before.position) {
        *own = own.wrapping_add(other.wrapping_mul(sign));
    }
}

/// The cell in such a text, or else what to tell the user.
pub fn parse(text: &str) -> Result<Stored, String> {
    let version = text.split(' ').next().and_then(|version| version.parse::<u32>().ok());
    if version.is_some_and(|version| version > VERSION) {
        return Err("are from a newer Dragger. Update Dragger to see them".to_owned());
    }
    let read = || {
        let mut parts = text.splitn(3, ' ').skip(1);
        let (checksum, bytes) =
            (u32::from_str_radix(parts.next()?, 16).ok()?, BASE64_STANDARD.decode(parts.next()?).ok()?);
        let mut stored: Stored = (crc32fast::hash(&bytes) == checksum).then(|| postcard::from_bytes(&bytes).ok())??;
        let mut before = Instance::default();
        for instance in &mut stored.cell.instances {
            offset(instance, &before, 1);
            before = *instance;
        }
        stored.cell.is_sound().then_some(stored)
    };
    (version == Some(VERSION) && text.len() <= MOST_BYTES).then(read).flatten().ok_or_else(|| {
        "are damaged. Restore the level from a copy, or delete that node and lay the layout again".to_owned()
    })
}
