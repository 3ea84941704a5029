// An assignment evaluates its right side before the place on its left.
use std::sync::atomic::{AtomicUsize, Ordering};
static COUNTER: AtomicUsize = AtomicUsize::new(0);
fn read() -> usize {
    COUNTER.fetch_add(1, Ordering::SeqCst)
}
fn main() {
    let mut table = [9; 4];
    let index = read();
    table[index] = read();
    let other = read();
    table[other] += read();
    println!("{table:?}");
}
