// A lone name among generic arguments is a type if any is in scope, even next to a const parameter.
struct Padding;
struct Ring<const CAPACITY: usize>([u8; CAPACITY]);
impl<const CAPACITY: usize> Ring<CAPACITY> {
    fn capacity(&self) -> usize {
        CAPACITY
    }
}
fn main() {
    let paddings = [Padding, Padding, Padding];
    println!("{} {}", Ring([0; 4]).capacity(), paddings.len());
}
