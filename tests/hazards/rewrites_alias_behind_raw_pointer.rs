// A copy keeps its value when the original changes through a raw pointer.
fn main() {
    let mut value: i32 = 1;
    let pointer = &raw mut value;
    let before = value;
    unsafe { *pointer = 2 };
    println!("{before} {}", unsafe { *pointer });
}
