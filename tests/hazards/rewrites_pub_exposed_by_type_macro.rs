// An associated type exposes what its macro expands to.
macro_rules! item {
    () => { crate::Record };
}

pub struct Record(u8);

mod input {
    pub struct Reader(pub u8);

    impl Iterator for Reader {
        type Item = item!();
        fn next(&mut self) -> Option<Self::Item> {
            self.0 = self.0.checked_sub(1)?;
            Some(crate::Record(self.0))
        }
    }
}

fn main() {
    for record in input::Reader(2) {
        println!("{}", record.0);
    }
}
