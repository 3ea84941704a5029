// The first glob's `Write` is a struct, which keeps `io::Write` and its `flush` out of scope.
mod tools {
    pub struct Write;

    pub trait Drain {
        fn flush(&mut self) -> usize;
    }

    impl Drain for Vec<u8> {
        fn flush(&mut self) -> usize {
            self.drain(..).count()
        }
    }
}

use tools::*;
use std::io::*;

fn main() {
    println!("{}", vec![1u8, 2].flush());
    println!("{}", stdin().lines().count());
}
