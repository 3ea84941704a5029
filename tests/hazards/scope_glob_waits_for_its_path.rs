// Of two globs that bring a trait of one name, the one whose path rustc knows first wins.
mod outer {
    pub mod zebra {
        pub trait Describe {
            fn describe(&self) -> &'static str {
                "zebra"
            }
        }
        impl Describe for u8 {}
    }
}

mod ant {
    pub trait Describe {
        fn describe(&self) -> &'static str {
            "ant"
        }
    }
    impl Describe for u8 {}
}

use std::io;
use io::*;
use std::fmt::*;

mod path_comes_last {
    use zebra::*;
    use crate::ant::*;
    use crate::outer::zebra;

    pub fn run() {
        println!("{}", 1u8.describe());
    }
}

mod path_comes_from_the_parent {
    use std::rc::Rc;
    pub mod inner {
        use super::zebra::*;
        use crate::ant::*;

        pub fn run() {
            println!("{}", super::Rc::new(2u8).describe());
        }
    }
    use crate::outer::zebra;
}

fn main() {
    path_comes_last::run();
    path_comes_from_the_parent::inner::run();
    println!("{}", format(format_args!("{}", 3)));
    stdout().flush().unwrap();
}
