// A `let` keeps the type that a use expects away from a generic call; the coercion comes afterwards.
use std::fmt::Debug;
use std::rc::{Rc, Weak};
fn show(item: Rc<dyn Debug>) {
    println!("{item:?}");
}
fn watch(item: &Rc<i32>) -> Weak<dyn Debug> {
    let weak = Rc::downgrade(item);
    weak
}
fn main() {
    let number = Rc::new(5);
    let shared = Rc::clone(&number);
    show(shared);
    show(watch(&number).upgrade().unwrap());
    show(watch(&number).upgrade().unwrap());
}
