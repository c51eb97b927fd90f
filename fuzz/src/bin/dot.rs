#![no_main]

libfuzzer_sys::fuzz_target!(|rest: &[u8]| spicy_nim_fuzz::check_graph(&[b"digraph {", rest].concat(), 0));
