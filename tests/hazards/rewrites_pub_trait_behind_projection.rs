// `S::Element` exposes the trait that declares it without naming it, so that trait must stay public.
pub trait Storage {
    type Element;
    fn first(self) -> Self::Element;
}
impl Storage for (u8, u8) {
    type Element = u8;
    fn first(self) -> u8 { self.0 }
}
pub struct Shelf<S>(S);
pub struct Items<S>(Option<S>);
impl<S: Storage> IntoIterator for Shelf<S> {
    type Item = S::Element;
    type IntoIter = Items<S>;
    fn into_iter(self) -> Items<S> { Items(Some(self.0)) }
}
impl<S: Storage> Iterator for Items<S> {
    type Item = S::Element;
    fn next(&mut self) -> Option<S::Element> { self.0.take().map(S::first) }
}
fn main() {
    for item in Shelf((1, 2)) { println!("{item}"); }
}
