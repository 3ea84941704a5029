// `Clone` and `Copy` in one derive list make `clone` a plain copy, past the fields' own `clone`.
#[derive(Copy)]
struct Loud;
impl Clone for Loud {
    fn clone(&self) -> Loud {
        println!("clone");
        Loud
    }
}
#[derive(Clone)]
#[derive(Copy)]
struct Holder(Loud);
fn main() {
    let _ = Holder(Loud).clone();
}
