// `unused_braces` spares a block that spans lines, so joining the lines trips it.
#![deny(warnings)]

fn double(value: u8) -> u8 {
    value * 2
}

fn main() {
    let result = double({
        double(1)
    });
    println!("{result}");
}
