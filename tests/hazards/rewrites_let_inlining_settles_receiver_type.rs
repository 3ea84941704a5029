// The value of a `let` settles the type of a number that the next statement calls a method on.
fn steps(base: u64) -> u32 {
    (base % 7) as u32
}

fn main() {
    let base = 3;
    let exponent = steps(base);
    println!("{}", base.pow(exponent));
    println!("{}", steps(base));
}
