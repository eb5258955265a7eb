//! What a model's name suggests. It only breaks ties that its shape leaves.

use super::Role;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The sorts of thing that a name mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mentions {
    pub plant: bool,
    /// Something that keeps a plant out of the ground, or says that a thing stands.
    pub stand: bool,
    pub floor: bool,
    pub barrier: bool,
    /// Something that is nearly always on a wall, and something that is where the name says so too.
    pub hanging: bool,
    pub fitting: bool,
    pub ceiling: bool,
    /// The sort of building piece.
    pub role: Option<Role>,
}

const PLANTS: &str = "tree pine oak birch palm willow fir spruce cactus bush shrub fern grass reed weed flower plant \
    crop crops wheat bamboo mushroom mushrooms stump sapling grave gravestone gravemarker tombstone headstone";
const STANDS: &str = "pot potted vase planter standing stand food log fallen";
const FLOORS: &str = "floor tile tiles road path pavement paving planks roof ground";
const BARRIERS: &str = "wall walls fence hedge railing gate arch door doorway palisade barrier";
const HANGING: &str = "mirror picture painting poster banner tapestry sconce mounted upper hood extractorhood trophy";
const FITTINGS: &str = "lamp light lantern torch clock shelf shelves cabinet rack sign hook frame";
const CEILINGS: &str = "ceiling chandelier pendant hanging";

static SORTS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lists = [PLANTS, STANDS, FLOORS, BARRIERS, HANGING, FITTINGS, CEILINGS];
    lists.into_iter().flat_map(|list| list.split_whitespace().map(move |word| (word, list))).collect()
});

impl Mentions {
    pub fn in_name(name: &str) -> Self {
        let sorts: Vec<&str> = words(name).filter_map(|word| SORTS.get(&*word.to_ascii_lowercase()).copied()).collect();
        Self {
            plant: sorts.contains(&PLANTS),
            stand: sorts.contains(&STANDS),
            floor: sorts.contains(&FLOORS),
            barrier: sorts.contains(&BARRIERS),
            hanging: sorts.contains(&HANGING),
            fitting: sorts.contains(&FITTINGS),
            ceiling: sorts.contains(&CEILINGS),
            role: role_in(name),
        }
    }
}

/// The first of these that a name has counts, as in "roof window". A word may end in "window", as "orderwindow" does.
const PIECES: [(&str, Option<Role>); 9] = [
    ("fence hedge railing", None),
    ("stair stairs staircase steps", Some(Role::Stairs)),
    ("roof", Some(Role::Roof)),
    ("window windows", Some(Role::Window)),
    ("door doorway doorframe", Some(Role::Door)),
    ("wall walls", Some(Role::Wall)),
    ("floor flooring tile tiles planks", Some(Role::Floor)),
    ("pillar column post", Some(Role::Post)),
    ("corner", Some(Role::Corner)),
];

fn role_in(name: &str) -> Option<Role> {
    let own: Vec<String> = words(name).map(str::to_ascii_lowercase).collect();
    let is_it = |word: &str, listed: &str| word == listed || (listed == "window" && word.ends_with(listed));
    let is_mentioned = |list: &str| list.split(' ').any(|listed| own.iter().any(|word| is_it(word, listed)));
    PIECES.into_iter().find(|(list, _)| is_mentioned(list))?.1
}

/// The words of a name, however they are joined: `wallWindow_A2` has "wall", "Window", "A" and "2".
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let ends = |&(last, (_, next)): &(char, (usize, char))| {
            !next.is_alphanumeric()
                || (last.is_lowercase() && next.is_uppercase())
                || last.is_numeric() != next.is_numeric()
        };
        let end = rest.chars().zip(rest.char_indices().skip(1)).find(ends).map_or(rest.len(), |(_, (place, _))| place);
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_count() {
        assert_eq!(words("SM_wallWindow_A2.glb").collect::<Vec<_>>(), ["SM", "wall", "Window", "A", "2", "glb"]);
        assert!(Mentions::in_name("PineTall03").plant);
        assert_eq!(Mentions::in_name("street_wallet"), Mentions::default());
    }
}
