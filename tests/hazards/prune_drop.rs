// No code names `drop`, and a destructor that never runs still shows in `needs_drop`.
struct Loud(&'static str);
struct Forgotten;
struct Holder<T>(#[allow(dead_code)] Vec<T>);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("{} goes", self.0);
    }
}

impl Drop for Forgotten {
    fn drop(&mut self) {
        println!("never");
    }
}

fn main() {
    let _held: Box<dyn std::any::Any> = Box::new(Holder(vec![Loud("boxed")]));
    std::mem::forget(Forgotten);
    println!("{}", std::mem::needs_drop::<Forgotten>());
}
