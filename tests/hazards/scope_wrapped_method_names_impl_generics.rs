// A method under an attribute macro is left as it is, so the parameters of its impl must stay too.
struct Holder<'text, Value>(&'text str, Value);
impl<'text, Value: Copy> Holder<'text, Value> {
    #[cfg_attr(feature = "tracing", tracing::instrument)]
    fn parts(&self) -> (&'text str, Value) {
        (self.0, self.1)
    }
}
fn main() {
    println!("{:?}", Holder("a", 1).parts());
}
