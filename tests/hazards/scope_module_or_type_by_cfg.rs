// One path leads into a module under one `cfg`, and to a method under another.
#[cfg(target_os = "none")]
mod Handle {
    pub fn open() -> u8 { 2 }
}

#[cfg(not(target_os = "none"))]
struct Handle;

#[cfg(not(target_os = "none"))]
impl Handle {
    fn open() -> u8 { 1 }
}

fn main() {
    println!("{}", Handle::open());
}
