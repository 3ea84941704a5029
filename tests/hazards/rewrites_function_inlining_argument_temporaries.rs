// A temporary in an argument lives until the call is over, even inside a comparison.
struct Noisy(i32);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}
fn report(is_one: bool) {
    println!("report {is_one}");
}
fn main() {
    report(Noisy(1).0 == 1);
    println!("end");
}
