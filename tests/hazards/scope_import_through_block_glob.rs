// An import may not start with a name that a block's glob brings if an outer scope has it too.
mod shapes {
    #[derive(Clone, Copy)]
    pub enum Shape {
        Round,
        Square,
    }
    pub fn all() -> [Shape; 2] {
        [Shape::Round, Shape::Square]
    }
}

struct Counter {
    total: u8,
}

impl Counter {
    fn new() -> Counter {
        Counter { total: 0 }
    }
}

fn count() -> u8 {
    use shapes::*;
    use Shape::*;
    all().iter().map(|shape| match shape { Round => 1, Square => 2 }).sum()
}

fn main() {
    let mut counter: Counter = Counter::new();
    counter.total += count() + count();
    println!("{}", counter.total);
}
