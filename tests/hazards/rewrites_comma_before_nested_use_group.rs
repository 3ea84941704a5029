// The comma before a nested group of a `use` is no trailing comma.
use std::{cmp::max, {cmp::min, mem::swap}};
fn main() {
    let (mut low, mut high) = (max(1, 2), min(3, 4));
    swap(&mut low, &mut high);
    println!("{low} {high}");
}
