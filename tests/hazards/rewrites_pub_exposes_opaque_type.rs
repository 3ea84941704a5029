// A type may be no more visible than its associated types, also those under a foreign derive.
mod input {
    pub(crate) struct Reader(pub u8);

    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    pub(crate) struct Record(pub u8);

    impl Iterator for Reader {
        type Item = Record;
        fn next(&mut self) -> Option<Record> {
            self.0 = self.0.checked_sub(1)?;
            Some(Record(self.0))
        }
    }
}

fn main() {
    for record in input::Reader(2) {
        println!("{}", record.0);
    }
}
