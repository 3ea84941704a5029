// A division is promoted to `'static` only if its divisor is one constant, which `!5` is not.
const STEP: i32 = !5;
fn keep(number: &'static i32) {
    println!("{number}");
}
fn main() {
    keep(&(6 / STEP));
    keep(&7);
}
