// A derive names the type inside the type's own generics, so the two cannot share a name.
#[derive(Clone, PartialEq)]
struct Wrapper<Inner> {
    value: Inner,
}

fn main() {
    let wrapped = Wrapper { value: 1 };
    println!("{}", wrapped.clone() == wrapped);
}
