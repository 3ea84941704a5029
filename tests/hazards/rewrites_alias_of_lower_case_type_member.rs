// Some of std's types are in lower case; what follows them is a member, which `use` cannot import.
use std::ffi::c_int;
fn main() {
    println!("{}", c_int::count_ones(1) + c_int::count_ones(3) + c_int::count_ones(7) + c_int::count_ones(15));
    println!("{}", std::os::raw::c_long::MAX - std::os::raw::c_long::MAX / 2 - std::os::raw::c_long::MAX / 4);
}
