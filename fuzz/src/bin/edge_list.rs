#![no_main]

// The length picks the flags, so that a plain file can seed the search.
libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    spicy_nim_fuzz::check_graph(file, 0);
    spicy_nim_fuzz::check_graph(file, file.len() as u8);
});
