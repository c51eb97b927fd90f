#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| spicy_nim_fuzz::check_positions(file));
