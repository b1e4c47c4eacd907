//! The body of a `v1` link: base64url of a raw deflate stream, primed with a dictionary, and then an Adler-32.

use super::LinkError;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use miniz_oxide::mz_adler32_oxide;

pub const MAX_UNPACKED_BYTES: usize = 8 << 20;

/// Phrases that most sources share. One changed byte would damage every link ever made.
const DICTIONARY: &[u8] = include_bytes!("v1-dictionary.txt");

fn checksum(text: &[u8]) -> [u8; 4] {
    mz_adler32_oxide(1, text).to_be_bytes()
}

pub fn pack(text: &str) -> Result<String, LinkError> {
    if text.len() > MAX_UNPACKED_BYTES {
        return Err(LinkError::TooLarge);
    }
    let raw_stream = -15;
    let mut compressor = Box::new(CompressorOxide::new(create_comp_flags_from_zip_params(9, raw_stream, 0)));
    // The dictionary's own blocks end on a byte and are dropped; what follows may still refer back into it.
    compress_to_output(&mut compressor, DICTIONARY, TDEFLFlush::Sync, |_| true);
    let mut bytes = Vec::new();
    compress_to_output(&mut compressor, text.as_bytes(), TDEFLFlush::Finish, |chunk| {
        bytes.extend_from_slice(chunk);
        true
    });
    bytes.extend(checksum(text.as_bytes()));
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

pub fn unpack(data: &str) -> Result<String, LinkError> {
    let bytes = URL_SAFE_NO_PAD.decode(data).map_err(|_| LinkError::Damaged)?;
    let (stream, sum) = bytes.split_last_chunk::<4>().ok_or(LinkError::Damaged)?;
    let length = DICTIONARY.len() as u16;
    let stored_block = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), DICTIONARY].concat();
    let limit = DICTIONARY.len() + MAX_UNPACKED_BYTES;
    let mut all = decompress_to_vec_with_limit(&[&stored_block, stream].concat(), limit).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { LinkError::TooLarge } else { LinkError::Damaged }
    })?;
    let text = all.split_off(DICTIONARY.len());
    if checksum(&text) != *sum {
        return Err(LinkError::Damaged);
    }
    String::from_utf8(text).map_err(|_| LinkError::Damaged)
}
