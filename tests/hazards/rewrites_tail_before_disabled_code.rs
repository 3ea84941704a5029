// The `match` is the function's result, since what follows it is compiled only for tests.
fn is_zero(number: usize) -> bool {
    match number {
        0 => true,
        _ => false,
    }
    #[cfg(test)]
    assert!(number < 9);
}

fn main() {
    println!("{} {}", is_zero(0), is_zero(std::env::args().count()));
}
