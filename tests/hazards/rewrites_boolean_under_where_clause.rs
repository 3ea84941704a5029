// Under a `where` clause on `i32`, a comparison of two numbers is not what it seems.
fn accepts<T>(_: T) -> bool
where
    i32: PartialOrd<T>,
{
    true
}
fn main() {
    println!("{} {}", accepts(1), accepts(2));
}
