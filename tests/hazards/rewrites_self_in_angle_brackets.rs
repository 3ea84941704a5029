// `<Self>::Item` finds the trait's associated type, which `<Name>::Item` does not.
struct Counter;
impl Iterator for Counter {
    type Item = u8;
    fn next(&mut self) -> Option<<Self>::Item> {
        Some(1)
    }
}
fn main() {
    println!("{:?}", Counter.next());
}
