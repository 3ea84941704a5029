// With one impl fewer, the literal would get another type, and `fuse` would act otherwise.
trait Number {}
impl Number for u8 {}
impl Number for i32 {}

fn width<T: Number>(_: T) -> usize {
    size_of::<T>()
}

struct Blinking(bool);

impl Iterator for Blinking {
    type Item = u8;
    fn next(&mut self) -> Option<u8> {
        self.0 = !self.0;
        self.0.then_some(1)
    }
}

impl std::iter::FusedIterator for Blinking {}

fn main() {
    println!("{} {}", width(1u8), width(1));
    let mut fused = Blinking(true).fuse();
    println!("{:?} {:?}", fused.next(), fused.next());
}
