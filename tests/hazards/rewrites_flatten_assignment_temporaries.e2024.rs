// Since edition 2024 a block drops its tail's temporaries before the assignment happens.
use std::cell::RefCell;
use std::rc::Rc;
struct Node {
    value: i32,
    next: Option<Rc<RefCell<Node>>>,
}
fn main() {
    let last = Rc::new(RefCell::new(Node { value: 2, next: None }));
    let mut node = Rc::new(RefCell::new(Node { value: 1, next: Some(last) }));
    node = {
        println!("step");
        node.borrow().next.clone().unwrap()
    };
    println!("{}", node.borrow().value);
}
