// A type may be no more visible than its associated types, also where a glob makes their names unsure.
struct Failure;

mod config {
    use super::*;
    use std::cmp::Ordering::*;

    pub(crate) struct Config;

    impl std::str::FromStr for Config {
        type Err = Failure;
        fn from_str(text: &str) -> Result<Config, Failure> {
            if text.len().cmp(&1) == Less { Err(Failure) } else { Ok(Config) }
        }
    }
}

fn main() {
    println!("{}", "".parse::<config::Config>().is_ok());
}
