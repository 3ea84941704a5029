// A branch that `cfg!` turns off in one build runs in another, and needs its types there.
fn print(value: impl std::fmt::Display) {
    println!("{value}");
}
fn main() {
    if cfg!(debug_assertions) {
        print(255);
    } else {
        print(!0u8);
    }
}
