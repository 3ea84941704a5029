// Two impls have a function of one name, and only a suffix tells their bodies apart.
struct Narrow;
struct Wide;
fn print(value: impl std::fmt::Display) {
    println!("{value}");
}
impl Narrow {
    fn show() {
        print(!0u8);
    }
}
impl Wide {
    fn show() {
        print(!0);
    }
}
fn main() {
    Narrow::show();
    Wide::show();
}
