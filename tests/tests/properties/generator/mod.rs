//! Valid programs full of shadowing, nested items, closures, labels, macros, modules and globs.
//! Every value is a small `i32`, and they print often, so a wrong binding or order shows.

mod expressions;
mod items;
mod scope;
mod statements;

use end_to_end::program::Program;
use fastrand::Rng;
use halfkilo::Edition;
use scope::{Name, VALUES};

struct Generator {
    random: Rng,
    /// Roughly how many steps the code made so far takes. It keeps calls from multiplying.
    cost: usize,
}

/// Low seeds give small programs, so the first failure is the easiest to read.
pub fn program(seed: u64) -> Program {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        cost: 0,
    };
    let depth = if seed % 30 < 15 { 2 } else { 3 };
    let edition = generator.pick(&[Edition::E2021, Edition::E2024]);
    Program::new(generator.root(depth)).edition(edition)
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn try_pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    fn name(&mut self) -> Name {
        self.pick(&VALUES)
    }

    /// Up to `most` different names.
    fn names(&mut self, pool: &[Name], most: usize) -> Vec<Name> {
        let mut names = pool.to_vec();
        self.random.shuffle(&mut names);
        names.truncate(self.random.usize(..=most));
        names
    }

    fn literal(&mut self) -> String {
        self.random.u16(1..1000).to_string()
    }

    /// The code that `make` gives, and the cost of running it.
    fn costed(&mut self, make: impl FnOnce(&mut Self) -> String) -> (String, usize) {
        let outer_cost = std::mem::take(&mut self.cost);
        let code = make(self);
        (code, std::mem::replace(&mut self.cost, outer_cost))
    }
}
