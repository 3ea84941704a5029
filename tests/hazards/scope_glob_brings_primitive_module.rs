// `str`, `f64` and `char` are types without these globs, but the paths below go through the modules.
mod numbers {
    use std::*;

    pub fn pi() -> f64 {
        f64::consts::PI
    }
}

mod texts {
    use core::*;

    pub mod inner {
        use super::*;

        pub fn chars(text: &str) -> str::Chars<'_> {
            text.chars()
        }
    }
}

macro_rules! parsed {
    ($module:ident) => {
        <u8 as $module::FromStr>::from_str("7")
    };
}

mod macros {
    use std::*;

    pub fn seven() -> u8 {
        parsed!(str).unwrap()
    }
}

fn main() {
    println!("{:.2} {} {}", numbers::pi(), texts::inner::chars("ab").count(), macros::seven());
}
