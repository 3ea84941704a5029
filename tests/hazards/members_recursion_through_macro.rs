// A method calls itself only through a macro, and `Deref` offers another of that name.
struct Chain {
    items: Vec<u8>,
    rest: Option<Box<Chain>>,
}
impl std::ops::Deref for Chain {
    type Target = Vec<u8>;
    fn deref(&self) -> &Vec<u8> {
        &self.items
    }
}
macro_rules! length_of {
    ($link:expr) => {
        $link.as_ref().map_or(0, |chain| chain.len())
    };
}
impl Chain {
    fn len(&self) -> usize {
        1 + length_of!(self.rest)
    }
}
fn main() {
    let last = Chain { items: vec![0; 7], rest: None };
    let first = Chain { items: vec![], rest: Some(Box::new(last)) };
    println!("{}", first.len());
}
