// In edition 2015 `core::` works in an expression, but in a `use` it is looked up in the root.
fn main() {
    println!("{}", core::cmp::max(core::cmp::min(1, 2), core::cmp::min(3, 4)));
    println!("{}", core::cmp::min(core::cmp::max(1, 2), core::cmp::max(3, 4)));
}
