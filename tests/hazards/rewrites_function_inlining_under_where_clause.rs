// A `where` clause of the caller would take over the choice of impl in the callee's body.
fn offset(level: u8) -> f64 {
    f64::from(level)
}
fn shifted<T>(value: T, level: u8) -> f64
where
    f64: From<T>,
{
    f64::from(value) + offset(level)
}
fn main() {
    println!("{}", shifted(1i32, 2));
}
