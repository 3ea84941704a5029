// A format string that asks for Debug can be put together by a qualified `concat!`.
#[derive(Debug)]
struct Failure;

fn main() {
    println!(std::concat!("{:", "?", "}"), Failure);
}
