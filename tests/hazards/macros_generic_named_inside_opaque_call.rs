// Generics have no hygiene, so a top-level macro can name one, even from inside an opaque call.
use std::pin::pin;

macro_rules! zero {
    () => { Number::default() };
}

fn show<Number: Default + std::fmt::Display>() {
    let value = pin!(zero!());
    println!("{value}");
}

fn main() {
    show::<u8>();
    show::<f32>();
}
