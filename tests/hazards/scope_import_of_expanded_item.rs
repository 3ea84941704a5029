// An import may not start with a name that a macro defined if an outer scope has it too.
macro_rules! states {
    ($name:ident: $($state:ident),*) => { enum $name { $($state),* } };
}

struct Counter {
    total: u8,
}

fn count() -> u8 {
    states!(Light: Red, Green);
    use Light::*;
    Red as u8 + Green as u8
}

fn main() {
    let mut counter = Counter { total: 0 };
    counter.total += count() + count();
    println!("{}", counter.total);
}
