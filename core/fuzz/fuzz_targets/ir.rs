#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wavelens_fuzz::ir(bytes));

// Changed bytes seldom get past the verifier, so most changes are of words.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let changed = wavelens_fuzz::mutate(&String::from_utf8_lossy(&bytes[..size]), &mut random);
    if random.u8(..8) == 0 || changed.len() > room.min(bytes.len()) {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, room);
    }
    bytes[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
});
