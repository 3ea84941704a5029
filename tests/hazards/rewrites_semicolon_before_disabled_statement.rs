// When the statement after it is configured out, only its `;` keeps an `if let` from being the tail.
use std::cell::RefCell;
fn main() {
    let cell = RefCell::new(Some(1));
    if let Some(number) = *cell.borrow() {
        println!("{number}");
    };
    #[cfg(windows)]
    eprintln!("windows");
}
