// `local_inner_macros` makes each call in the body mean `$crate::name!`, whatever the caller has.
#[macro_export(local_inner_macros)]
macro_rules! outer {
    () => { helper!() };
}

#[macro_export]
macro_rules! helper {
    () => { 1 };
}

fn main() {
    macro_rules! helper {
        () => { 2 };
    }
    println!("{} {}", outer!(), helper!());
}
