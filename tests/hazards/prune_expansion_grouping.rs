// A macro that makes items is written out, and its fragments must keep their grouping.
trait Measure {
    fn magnitude(&self) -> i32;
    fn doubled(&self, value: &u8) -> u8;
}

macro_rules! measure {
    ($ty:ty, $number:literal, $binding:pat, $name:ident, $step:expr) => {
        impl Measure for $ty {
            fn magnitude(&self) -> i32 {
                $number.abs()
            }
            fn doubled(&self, &$binding: &u8) -> u8 {
                $name += 1;
                $name + $step * 2
            }
        }
    };
}

measure!(u8, -5i32, mut count, count, 1 + 1);

fn main() {
    println!("{} {}", 1u8.magnitude(), 1u8.doubled(&3));
}
