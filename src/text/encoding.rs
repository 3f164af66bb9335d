//! Saved bytes to clean text.

/// The most text that any reader takes.
pub const TEXT_LIMIT: usize = 4 * 1024 * 1024;

/// Refuses text over the limit, so that callers can ask before they read it.
pub fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > TEXT_LIMIT as u64 {
        return Err("This is more than 4 MB of text, which is the limit.".into());
    }
    Ok(())
}

/// Reads UTF-8, UTF-16 (with or without a byte order mark) or Latin-1.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    check_size(bytes.len() as u64)?;
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err("This is a binary file, not text.".into());
    }
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
