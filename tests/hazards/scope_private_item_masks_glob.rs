// A private item that nothing uses still stops a glob from passing on a name of the same spelling.
#[derive(Debug)]
pub enum Metric { Unit }
#[derive(Debug)]
pub enum Imperial { Unit, Pound }
mod partly_imperial {
    pub use crate::Imperial::*;
    #[allow(dead_code)]
    struct Unit;
}
use partly_imperial::*;
use Metric::*;
fn main() {
    println!("{:?} {:?} {:?} {:?}", Unit, Unit, Pound, Pound);
}
