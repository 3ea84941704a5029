// `Read::bytes` owns its reader, so the end of the block is what drops that.
use std::io::{Read, Result};
struct Source;
impl Read for Source {
    fn read(&mut self, _: &mut [u8]) -> Result<usize> {
        Ok(0)
    }
}
impl Drop for Source {
    fn drop(&mut self) {
        println!("closed");
    }
}
fn main() {
    {
        let mut input = Source.bytes();
        println!("{}", input.next().is_none());
    }
    println!("end");
}
