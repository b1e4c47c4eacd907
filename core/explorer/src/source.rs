//! What a user's bytes are, and the text that the readers get from them.

use std::borrow::Cow;
use std::fmt;

pub use wavelens_protocol::MAX_SOURCE_BYTES as MAX_BYTES;

/// Why bytes were not taken as source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    TooLarge,
    Bitcode,
    Elf,
    Utf16,
    CarriageReturns,
    NotUtf8 { line: usize },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the source is larger than the limit of {} MiB", MAX_BYTES >> 20),
            Self::Bitcode => f.write_str("this is LLVM bitcode; turn it into text with `llvm-dis`"),
            Self::Elf => f.write_str("this is an object file; disassemble it with `llvm-objdump -d`"),
            Self::Utf16 => f.write_str("this is UTF-16 text; save it as UTF-8"),
            Self::CarriageReturns => f.write_str("its lines end in CR alone; save it with LF or CRLF line endings"),
            Self::NotUtf8 { line } => write!(f, "line {line} is not UTF-8 text; save the file as UTF-8"),
        }
    }
}

/// The text of a file, less its byte order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String, Refusal> {
    match bytes.as_slice() {
        all if all.len() > MAX_BYTES => return Err(Refusal::TooLarge),
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => return Err(Refusal::Bitcode),
        [0x7f, b'E', b'L', b'F', ..] => return Err(Refusal::Elf),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            return Err(Refusal::Utf16);
        }
        // It would be one line, and its first comment would hide the rest.
        all if !all.contains(&b'\n') && all.trim_ascii_end().contains(&b'\r') => return Err(Refusal::CarriageReturns),
        _ => {}
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Refusal::NotUtf8 { line: valid.iter().filter(|&&byte| byte == b'\n').count() + 1 }
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// The text with the marks of Windows editors and web pages taken out. Lines and columns keep their numbers.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Cow::Owned(text.replace("\r\n", "\n").replace(['\u{a0}', '\u{202f}', '\u{2007}'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_formats_are_named() {
        assert_eq!(decode(b"BC\xc0\xde\x35".to_vec()), Err(Refusal::Bitcode));
        assert_eq!(decode(b"\x7fELF\x02".to_vec()), Err(Refusal::Elf));
        assert_eq!(decode(b"\xff\xfed\0e\0".to_vec()), Err(Refusal::Utf16));
        assert_eq!(decode(b"d\0e\0".to_vec()), Err(Refusal::Utf16));
        assert_eq!(decode(b"s_nop 0 ; a\rs_endpgm\r".to_vec()), Err(Refusal::CarriageReturns));
        assert_eq!(decode(b"s_nop 0\n; caf\xe9\n".to_vec()), Err(Refusal::NotUtf8 { line: 2 }));
    }

    #[test]
    fn marks_of_editors_and_web_pages_go() {
        let text = decode("\u{feff}s_nop\u{a0}0\r\ns_endpgm".into()).unwrap();
        assert_eq!(clean(&text), "s_nop 0\ns_endpgm");
    }
}
