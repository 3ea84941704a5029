// In edition 2015 these words are names, and a trait's parameters need none.
trait Scale {
    fn scale(&self, u32) -> u32;
}

impl Scale for u32 {
    fn scale(&self, dyn: u32) -> u32 {
        *self * dyn
    }
}

fn parse(text: &str) -> Result<u32, std::num::ParseIntError> {
    let async = try!(text.parse::<u32>());
    let await: &Scale = &async;
    Ok(await.scale(2))
}

fn main() {
    match parse("21") {
        Ok(number @ 0...99) => println!("{}", number),
        _ => println!("other"),
    }
}
