// `self` cannot leave its braces when no path comes before them.
fn greeting() -> &'static str { "hello" }
mod inner {
    use ::{self as root};
    pub fn greet() { println!("{} {}", root::greeting(), root::greeting()); }
}
fn main() { inner::greet(); inner::greet(); }
