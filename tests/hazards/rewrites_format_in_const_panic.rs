// At compile time `panic!("{}", text)` is the only formatting allowed; `"{text}"` is not.
const fn checked(size: usize, message: &str) -> usize {
    if size == 0 {
        panic!("{}", message);
    }
    assert!(size < 100, "{}", message);
    size
}
const SIZE: usize = checked(3, "bad size");
fn main() {
    println!("{}", SIZE + checked(4, "bad"));
}
