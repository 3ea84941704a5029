// Only a predicate that needs `test` marks test code; the letters alone do not.
#![allow(unexpected_cfgs)]

#[cfg(feature = "fastest")]
fn speed() -> &'static str { "fastest" }
#[cfg(not(feature = "fastest"))]
fn speed() -> &'static str { "steady" }

#[cfg(test)]
fn mode() -> &'static str { "testing" }
#[cfg(not(test))]
fn mode() -> &'static str { "running" }

#[cfg(any(test, debug_assertions))]
fn checks() -> &'static str { "checked" }

#[cfg(not(any(feature = "test", latest)))]
mod tests {
    pub fn test() -> &'static str { "no test" }
}

#[cfg_attr(not(test), derive(Debug))]
struct Contest;

fn main() {
    println!("{} {} {} {} {:?} {}", speed(), mode(), checks(), tests::test(), Contest, cfg!(test));
}
