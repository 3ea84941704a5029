// Parentheses at the end of a cast's type keep a `<` after it from opening generic arguments.
fn main() {
    let bytes = [1u8, 2];
    let is_before = &bytes[0] as *const (u8) < &bytes[1] as *const u8;
    println!("{is_before} {is_before}");
}
