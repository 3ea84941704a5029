// A repetition operator must not join the token after it: `+ =>` is not `+=` and `>`.
macro_rules! choose {
    ($value:expr; $($($pattern:literal)|+ => $result:expr),* ; _ => $fallback:expr) => {
        match $value {
            $($($pattern)|+ => $result,)*
            _ => $fallback,
        }
    };
}

macro_rules! bind_all {
    ($($name:ident),* = $value:expr) => { $(let $name = $value;)* };
}

macro_rules! product {
    ($($factor:literal)* *) => { 1 $(* $factor)* };
}

fn main() {
    for number in [1, 3, 9] {
        println!("{}", choose!(number; 1 | 2 => "low", 3 => "three"; _ => "high"));
    }
    bind_all!(width, height = 4);
    println!("{} {}", width + height, product!(2 3 4 *));
}
