// Written out, these expansions would lose their hygiene, their grouping and their spacing.
trait Value {
    fn value() -> u32;
    fn unused() -> u32;
}

macro_rules! shadowing {
    ($type:ty, $name:ident) => {
        impl Value for $type {
            fn value() -> u32 {
                let $name = 1;
                let step = 20;
                $name + step
            }
            fn unused() -> u32 {
                u32::MAX
            }
        }
    };
}

macro_rules! tripled {
    ($($type:ty => $value:expr),*) => {$(
        impl Value for $type {
            fn value() -> u32 {
                $value * 3 + <$type>::default().len() as u32
            }
            fn unused() -> u32 {
                u32::MAX
            }
        }
    )*};
}

macro_rules! quoting {
    ($name:ident, $text:expr) => {
        fn $name() -> &'static str {
            stringify!($text * 2)
        }
    };
}

shadowing!(u8, step);
tripled!(Vec<u8> => 1 + 1, String => 2 + 2, Vec<i8> => 5, Vec<bool> => 3 - 1);
quoting!(text, 1 + 1);

fn main() {
    println!("{} {}", u8::value(), text().replace(' ', ""));
    println!("{} {} {}", <Vec<u8>>::value(), String::value(), <Vec<bool>>::value());
}
