// `safe` is a keyword only inside an extern block.
unsafe extern "C" {
    pub safe fn abs(number: i32) -> i32;
    pub unsafe fn strlen(text: *const std::ffi::c_char) -> usize;
}

fn main() {
    let safe = abs(-3);
    let raw = &raw const safe;
    let length = unsafe { strlen(c"four".as_ptr()) };
    println!("{} {} {}", safe, unsafe { *raw }, length);
}
