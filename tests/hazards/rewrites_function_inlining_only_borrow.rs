// The call holds the variable's only borrow, which is what hides its value from the overflow lint.
fn report(count: &u32) {
    std::hint::black_box(*count);
}

fn main() {
    let count: u32 = 0;
    report(&count);
    if std::env::args().count() > 5 {
        println!("{}", count - 1);
    }
    println!("done");
}
