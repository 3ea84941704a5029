//! Damaged source gets a result or a plain refusal, and never a panic.

use end_to_end::hazards;
use end_to_end::program::assert_all;
use fastrand::Rng;
use halfkilo::{Error, Level};

const FRAGMENTS: &str = "( ) [ ] { } < > \" ' \\ # ! $ , ; : :: . .. = => | & * _ /* */ // /// r#\" b' \
    0x 1e 1. é \u{feff} \0 \r \n {} {0} {a:b$} \\u{ \\x $( )* $a:tt #[cfg()] #![a] --- #! \
    fn let use mod pub impl self Self super crate as mut ref dyn where return break macro_rules!";

/// Half of the mutants have whole words and lines moved, so that many still parse.
fn mutate(source: &str, random: &mut Rng) -> Vec<u8> {
    let fragments: Vec<&str> = FRAGMENTS.split(' ').collect();
    let bytes = source.as_bytes();
    let mut pieces: Vec<&[u8]> = match random.u8(..4) {
        0 => bytes.chunks(1).collect(),
        1 => bytes.split_inclusive(|&byte| byte == b'\n').collect(),
        _ => bytes
            .chunk_by(|left, right| is_in_word(*left) && is_in_word(*right))
            .collect(),
    };
    for _ in 0..random.usize(1..4) {
        let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        match random.u8(..11) {
            0 => pieces.truncate(here + 1),
            1 | 2 => pieces[here] = b"",
            3 | 4 => pieces.swap(here, there),
            5 | 6 => pieces.insert(here, pieces[there]),
            7 | 8 => pieces[here] = pieces[there],
            _ => pieces.insert(here, fragments[random.usize(..fragments.len())].as_bytes()),
        }
    }
    pieces.concat()
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[test]
fn mutated_input_never_panics() {
    let hazards = hazards::all();
    assert_all(crate::seeds(1500), |seed| {
        let mut random = Rng::with_seed(seed);
        let program = &hazards[random.usize(..hazards.len())].1.program;
        let mutant = mutate(&program.source, &mut random);
        let mut options =
            program.options([Level::Whitespace, Level::Syntax][random.usize(..5).min(1)]);
        options.edition = options.edition.filter(|_| random.bool());
        options.details = random.bool();
        options.lib = random.bool();
        options.raw_controls = random.bool();
        options.keep_license = random.bool();
        let problem = match std::panic::catch_unwind(|| halfkilo::minify(&mutant, &options)) {
            Err(_) => "a panic".to_owned(),
            Ok(Err(error @ Error::Verification { .. })) => error.to_string(),
            Ok(_) => return Ok(()),
        };
        Err(format!(
            "{problem}\n{options:?}\n{}",
            String::from_utf8_lossy(&mutant)
        ))
    });
}
