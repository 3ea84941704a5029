// A borrow hides a variable's constant value from the overflow lint.
fn previous(index: &u32) {
    if std::env::args().count() > 5 {
        println!("{}", *index - 1);
    }
}
fn main() {
    let index: u32 = 0;
    previous(&index);
    println!("done");
}
