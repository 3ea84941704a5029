// A fragment keeps its grouping, whatever stands beside it in the rule.
type Word = u16;
const LIMIT: u16 = 4;

macro_rules! shifted {
    ($t:ty, $p:path, $count:expr) => {
        (1 as $t << $count, 1 as $p < 2, &1u16 as &$t < &2, 7 as $t <= LIMIT)
    };
}

macro_rules! behind_reference {
    ($pattern:pat, $value:expr) => {
        matches!($value, &$pattern)
    };
}

macro_rules! magnitude {
    ($number:literal) => {
        $number.abs()
    };
}

fn main() {
    let count = 3;
    println!("{:?}", shifted!(Word, Word, count));
    println!("{}", behind_reference!(1..=LIMIT, &2));
    println!("{}", magnitude!(-5i32));
}
