// The `if` is `()`, yet its condition never ends; only as a statement does it let the body be any type.
fn finish(code: i32) -> String {
    if std::process::exit(code) {
        println!("yes")
    } else {
        println!("no")
    };
}
fn answer() -> i32 {
    match return 42 {
        () => {}
    };
}
fn main() {
    println!("{} {}", answer(), answer());
    finish(0);
    finish(1);
}
