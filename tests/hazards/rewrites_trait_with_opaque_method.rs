// A call keeps a trait alive even if the method stands under a foreign attribute.
trait Greet {
    #[cfg_attr(feature = "trace", tracing::instrument(skip(self)))]
    fn greet(&self) {
        println!("hello");
    }
}

impl Greet for u8 {}

fn main() {
    1_u8.greet();
}
