// stringify! shows spaces, also when it is reached by its full path or inside concat!.
macro_rules! described {
    ($value:expr) => { concat!(stringify!($value), " is shown") };
}

fn main() {
    println!("{}", stringify!(a + b , c . d ( e ) [ 1 ] & 'f g));
    println!("{}", ::core::stringify!(a+b,c.d(e)[1]));
    println!("{}", concat!(std::stringify!(x = 0x10), "|", stringify!(x/* gap */y - /* gap */z)));
    println!("{}", described!((1 + 2) * 1_000));
}
