// Annotations and variables that look needless, but steer a type or a coercion.
fn size(value: &u8) -> usize {
    *value as usize
}

fn main() {
    let flag = std::env::args().count() > 0;
    let chosen = if flag { Box::new(1u8) } else { Box::new(2u8) };
    println!("{} {}", size(&chosen), size(&3));

    let words = ["a", "b"];
    for word in words.iter() {
        let copy = word.to_owned();
        let text: &str = copy;
        println!("{text}{copy}");
    }

    let (short, long) = ([1u8], [1u8, 2]);
    let either: Option<&[u8]> = if flag { Some(&short) } else { Some(&long) };
    println!("{either:?} {}", either.is_some());

    let narrow = 200u8;
    let wide: u64 = (narrow as u64) << 40;
    let shifted: u64 = 1 << (narrow / 5);
    println!("{wide}{wide} {shifted}{shifted}");
}
