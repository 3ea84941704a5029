// `Debug::fmt` is named as a value, with no `{:?}` anywhere.
use std::fmt::{self, Debug};

#[derive(Debug)]
struct Failure;

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let show = Debug::fmt;
        show(self, formatter)
    }
}

fn main() {
    println!("{}", Failure);
}
