// In one module, these names would clash, and these traits would answer each other's calls.
mod by_reference {
    pub trait Describe {
        fn describe(&self) -> &'static str {
            "by reference"
        }
    }
    impl Describe for u8 {}

    pub const LIMIT: u8 = 1;

    pub fn run() -> &'static str {
        LIMIT.describe()
    }
}

mod by_value {
    use std::fmt::{Result, Write};

    trait Describe: Sized {
        fn describe(self) -> &'static str {
            "by value"
        }
    }
    impl Describe for u8 {}

    pub(super) fn run(text: &mut String) -> Result {
        text.write_str(super::by_reference::LIMIT.describe())
    }
}

mod output {
    use std::io::{Result, Write};

    pub struct Some(pub u8);

    pub fn run(text: &str) -> Result<()> {
        writeln!(std::io::stdout(), "{text} {}", Some(2).0)
    }
}

fn main() {
    let (mut text, run) = (String::new(), by_reference::run());
    let written: Result<(), _> = by_value::run(&mut text);
    output::run(&text).unwrap();
    println!("{run} {} {}", written.is_ok(), Some(3).unwrap());
}
