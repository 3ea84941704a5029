// A parameter is a place, which a literal argument is not.
fn show(number: i32) {
    println!("{}", unsafe { *std::ptr::addr_of!(number) });
}
fn main() {
    show(5);
}
