// A parameter is a copy of its argument, with an address of its own.
fn is_same_place(copy: i32, original: &i32) -> bool {
    std::ptr::eq(&copy, original)
}

fn main() {
    let number: i32 = std::env::args().count() as i32;
    println!("{}", is_same_place(number, &number));
}
