// A bound that ends in `&dyn Trait` takes a `+` after it for its own.
use std::fmt::Debug;

fn show<'a, F: Copy>(source: F)
where
    F: Fn() -> &'a dyn Debug,
{
    println!("{:?}", source());
}

fn main() {
    show(|| &1);
}
