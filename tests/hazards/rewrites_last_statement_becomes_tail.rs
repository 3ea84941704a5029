// When what follows a `match` or `if let` goes, that becomes the tail, whose temporaries outlive the locals.
use std::cell::RefCell;
fn before_return() {
    let cell = RefCell::new(Some(1));
    if let Some(number) = *cell.borrow() {
        println!("{number}");
    }
    return;
}
fn before_unused_let() {
    let cell = RefCell::new(Some(2));
    if let Some(number) = *cell.borrow() {
        println!("{number}");
    }
    let _done = true;
}
fn before_dead_item() {
    let cell = RefCell::new(Some(3));
    if let Some(number) = *cell.borrow() {
        println!("{number}");
    };
    fn unused() {}
}
fn before_inlined_function() {
    let cell = RefCell::new(Some(4));
    if let Some(number) = *cell.borrow() {
        show(number);
    };
    fn show(number: i32) {
        println!("{number}");
    }
}
fn before_empty_block() {
    let cell = RefCell::new(Some(5));
    if let Some(number) = *cell.borrow() {
        println!("{number}");
    }
    {}
}
fn main() {
    for run in [before_return, before_unused_let, before_dead_item, before_empty_block] {
        run();
    }
    before_inlined_function();
    before_inlined_function();
}
