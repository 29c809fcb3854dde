#![no_main]

libfuzzer_sys::fuzz_target!(init: fieldguide::fuzz::prepare(), |text: &str| fieldguide::fuzz::rule(text));
