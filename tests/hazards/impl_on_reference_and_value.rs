// The reference and the value each have the trait, so the `&` decides which impl runs.
use std::ops::Index;

struct Row;
type Lent<'a> = &'a Row;

impl Index<u8> for Row {
    type Output = str;
    fn index(&self, _: u8) -> &str {
        "value"
    }
}

impl Index<u8> for Lent<'_> {
    type Output = str;
    fn index(&self, _: u8) -> &str {
        "reference"
    }
}

impl std::fmt::Debug for &Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("row")
    }
}

fn first(row: &Row) {
    println!("{}", &row[0]);
}

fn main() {
    let row: Row = Row;
    first(&row);
    println!("{} {:?}", &row[0], &row);
}
