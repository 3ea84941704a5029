//! Seeded property tests. `SEEDS=N` tries N times as many cases, and `FIRST_SEED=N` other ones.

mod adjacent_tokens;
#[path = "../batch/mod.rs"]
mod batch;
mod forms;
mod generated;
mod generator;
mod mutation;
mod sizes;

use end_to_end::hazards;
use end_to_end::program::{Program, assert_all};
use halfkilo::Level;

/// The seeds, each with a name for its failure.
fn seeds(usual_count: u64) -> impl Iterator<Item = (String, u64)> {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, factor): (u64, u64) = (number("FIRST_SEED", 0), number("SEEDS", 1));
    (first..first + usual_count * factor).map(|seed| (format!("seed {seed}"), seed))
}

fn samples() -> impl Iterator<Item = (String, Program)> {
    let hazards = hazards::all()
        .into_iter()
        .map(|(name, hazard)| (name, hazard.program));
    let scopes =
        seeds(10).map(|(name, seed)| (format!("scopes, {name}"), generator::program(seed)));
    let effects = seeds(10).map(|(name, seed)| (format!("effects, {name}"), forms::program(seed)));
    hazards.chain(scopes).chain(effects)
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
