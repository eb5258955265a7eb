/// A path as it was typed in a file, with forward slashes.
///
/// RON takes the `\t` of `"data\tree.glb"` for a tab. No asset has such a letter in its name, so it is turned back.
pub fn typed_path(text: &str) -> String {
    let mut path = String::new();
    for letter in text.chars() {
        match letter {
            '\\' => path.push('/'),
            '\t' => path.push_str("/t"),
            '\n' => path.push_str("/n"),
            '\r' => path.push_str("/r"),
            '\0' => path.push_str("/0"),
            _ if letter.is_ascii_control() => path.push_str(&format!("/x{:02x}", u32::from(letter))),
            _ => path.push(letter),
        }
    }
    path
}
