// A captured constant is made after the other arguments, and so dropped before them.
struct Noisy(&'static str);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}
impl std::fmt::Display for Noisy {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.0)
    }
}
const FIRST: Noisy = Noisy("first");
fn main() {
    println!("{} {}", FIRST, Noisy("second"));
}
