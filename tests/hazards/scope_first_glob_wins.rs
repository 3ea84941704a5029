// Where two globs bring a trait of one name, only the first glob's is in scope.
mod zebra {
    pub trait Describe {
        fn describe(&self) -> &'static str {
            "zebra"
        }
    }
    impl Describe for u8 {}
}

mod ant {
    pub trait Describe {
        fn describe(&self) -> &'static str {
            "ant"
        }
    }
    impl Describe for u8 {}
}

use std::io::*;
use zebra::*;
use ant::*;
use std::fmt::*;

fn main() {
    use std::{rc::Rc, io::*, fmt::*};
    println!("{}", 1u8.describe());
    stdout().flush().unwrap();
    other();
}

fn other() {
    println!("{}", format(format_args!("{}", 2u8.describe())));
    stdout().flush().unwrap();
}
