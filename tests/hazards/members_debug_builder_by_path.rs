// A Debug builder can be called by its path.
use std::fmt::{Display, Formatter, Result};

#[derive(Debug)]
struct Failure;

impl Display for Failure {
    fn fmt(&self, formatter: &mut Formatter) -> Result {
        Formatter::debug_list(formatter).entry(self).finish()
    }
}

fn main() {
    println!("{Failure}");
}
