// A `cfg(test)` on a parameter removes that parameter, not the function.
fn scale(value: u8, #[cfg(test)] log: &mut Vec<u8>) -> u8 {
    value * 2
}

trait Greet {
    fn greet(&self) {
        println!("default");
    }
}

impl Greet for u8 {
    fn greet(&self, #[cfg(test)] quiet: bool) {
        println!("own");
    }
}

fn main() {
    println!("{}", scale(1) + scale(2));
    1_u8.greet();
}
