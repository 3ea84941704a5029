// An associated type exposes each definition that `cfg` may pick.
#[cfg(unix)]
pub struct Failure;
#[cfg(not(unix))]
pub struct Failure;

mod config {
    pub struct Config;

    impl std::str::FromStr for Config {
        type Err = crate::Failure;
        fn from_str(_: &str) -> Result<Config, Self::Err> {
            Err(crate::Failure)
        }
    }
}

fn main() {
    println!("{}", "".parse::<config::Config>().is_ok());
}
