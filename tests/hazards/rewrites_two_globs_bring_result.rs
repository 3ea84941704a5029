// `io::*` and `fmt::*` would each be shorter here, but together they make `Result` ambiguous.
use std::fmt::Display;
use std::io::{self, Write};

fn ask(question: &str) -> io::Result<usize> {
    print!("{question}");
    io::stdout().flush()?;
    io::stdin().read_line(&mut String::new())
}

fn show<T: Display>(value: T) {
    writeln!(io::stdout(), "{value}").unwrap();
}

fn main() {
    show(ask("first? ").unwrap());
    show(ask("second? ").is_ok());
}
