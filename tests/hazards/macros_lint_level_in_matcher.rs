// In a matcher, `#[deny(..)]` is a pattern for the input and no lint level.
macro_rules! lint_name {
    (#[deny($lint:ident)]) => { stringify!($lint) };
}

fn main() {
    println!("{}", lint_name!(#[deny(unused)]));
}
