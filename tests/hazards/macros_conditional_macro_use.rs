// Under `cfg_attr`, a module's macros may or may not shadow the earlier ones.
macro_rules! pick {
    () => { 1 };
}

#[cfg_attr(target_os = "none", macro_use)]
mod embedded {
    macro_rules! pick {
        () => { 2 };
    }
}

fn main() {
    println!("{}", pick!());
}
