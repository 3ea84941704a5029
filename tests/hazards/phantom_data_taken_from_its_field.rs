// A marker that leaves its field can be printed by code that never names it.
use std::fmt::Debug;
use std::marker::PhantomData as Tag;

struct Meters;
struct Length<Unit>(u8, Tag<Unit>);

fn show(value: impl Debug) {
    println!("{value:?}");
}

fn main() {
    let Length(value, unit) = Length::<Meters>(1, Tag);
    show((value, unit));
}
