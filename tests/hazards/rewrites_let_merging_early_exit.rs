// On an early exit, a later value's temporaries are dropped before an earlier variable.
struct Noisy(&'static str);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}
fn attempt() -> Option<usize> {
    let guard = Noisy("guard");
    let position = Noisy("temporary").0.find('x')?;
    println!("found");
    Some(position + guard.0.len())
}
fn main() {
    attempt();
}
