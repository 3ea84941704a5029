// Generic parameters have no hygiene, so a macro called from another's input can name its caller's.
macro_rules! width {
    () => {
        std::mem::size_of::<&'text Element>() + std::mem::size_of::<Element>() * COUNT
    };
}
fn measure<'text, Element: 'text, const COUNT: usize>() -> std::task::Poll<usize> {
    std::task::ready!(std::task::Poll::Ready(width!())).into()
}
fn main() {
    println!("{:?}", measure::<u16, 3>());
}
