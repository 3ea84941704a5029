//! Seeded property tests. `SEEDS=N` tries N times as many cases.

mod adjacent_tokens;
mod generator;
mod mutation;

use end_to_end::hazards;
use end_to_end::program::{Outcome, Program, assert_all};
use halfkilo::Level;

/// The seeds from 0, each with a name for its failure.
fn seeds(usual_count: u64) -> impl Iterator<Item = (String, u64)> {
    let factor: u64 = std::env::var("SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..usual_count * factor).map(|seed| (format!("seed {seed}"), seed))
}

fn assert_generated_programs_print_the_same(count: u64, level: Level) {
    assert_all(seeds(count), |seed| {
        let program = generator::program(seed);
        let expected = (program.run())
            .map_err(|problem| format!("the generator is wrong: {problem}\n{}", program.source))?;
        let minified = program.minify(&program.options(level));
        (minified.and_then(|minified| minified.prints(&expected)))
            .map_err(|problem| format!("{problem}\nfrom\n{}", program.source))
    });
}

#[test]
fn generated_programs_print_the_same_at_level_1() {
    assert_generated_programs_print_the_same(30, Level::Syntax);
}

#[test]
fn generated_programs_print_the_same_at_level_2() {
    assert_generated_programs_print_the_same(4, Level::Typed);
}

fn samples() -> impl Iterator<Item = (String, Program)> {
    let hazards = hazards::all()
        .into_iter()
        .map(|(name, hazard)| (name, hazard.program));
    hazards.chain(seeds(30).map(|(name, seed)| (name, generator::program(seed))))
}

#[test]
fn minifying_twice_never_grows() {
    assert_all(samples(), |program| -> Outcome {
        for level in [Level::Whitespace, Level::Syntax] {
            // `minify` fails if its result is longer than its input.
            let options = program.options(level);
            program.minify(&options)?.minify(&options)?;
        }
        Ok(())
    });
}

#[test]
fn the_same_input_gives_the_same_bytes_with_or_without_details() {
    assert_all(samples(), |program| {
        let mut options = program.options(Level::Syntax);
        let first = program.minify(&options)?.source;
        options.details = true;
        let second = program.minify(&options)?.source;
        (first == second)
            .then_some(())
            .ok_or_else(|| format!("\n{first}\n{second}"))
    });
}
