// rustc follows every way through a matcher at once, so an inner repetition need not be greedy.
macro_rules! sum {
    ($($number:literal $(,)?),*) => { 0 $(+ $number)* };
    ($($other:tt)*) => { -1 };
}

macro_rules! ending {
    ($($(# $tag:literal)? ,)* , end) => { "ended" };
    ($($other:tt)*) => { "open" };
}

fn main() {
    println!("{} {}", sum!(1, 2), ending!(#1,, end));
}
