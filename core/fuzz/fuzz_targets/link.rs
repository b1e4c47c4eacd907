#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wavelens_fuzz::link(bytes));
