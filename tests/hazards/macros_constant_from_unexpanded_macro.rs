// A macro whose call is not followed may define a constant that its input does not name.
mod limits {
    macro_rules! define { () => { const LIMIT: u8 = 3; }; }
    pub(crate) use define;
}

mod names {
    macro_rules! define { () => { const NAME: &str = "limit"; }; }
    pub(crate) use define;
}

limits::define!();
names::define!();

fn main() {
    for number in 2..4 {
        match number {
            LIMIT => println!("{}", NAME),
            _ => println!("below"),
        }
    }
}
