/// UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        char::decode_utf16(pairs.iter().copied().map(unit))
            .collect::<Result<String, _>>()
            .ok()
            .filter(|_| odd.is_empty())
    };
    let mut text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=127, 0, ..] => wide(u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=127, ..] => wide(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).ok()?,
    };
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    // To ron a lone CR ends no line, so a comment would run to the end of the file.
    Some(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}
