// Impls that never run decide which method is found. Without them, the program still compiles.
use std::fmt;

struct Wrap<T>(T);
struct Shown;
struct Plain;

impl fmt::Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("never")
    }
}

trait Displayable {
    fn kind(&self) -> &'static str {
        "displayable"
    }
}
trait Other {
    fn kind(&self) -> &'static str {
        "other"
    }
}
impl<T: fmt::Display> Displayable for Wrap<T> {}
impl<T> Other for &Wrap<T> {}

// Without the bound, `clone` would copy the reference.
fn size_of_clone<T: Clone>(value: &T) -> usize {
    size_of_val(&value.clone())
}

fn main() {
    println!("{} {}", (&Wrap(Shown)).kind(), (&Wrap(Plain)).kind());
    println!("{}", size_of_clone(&1u8));
}
