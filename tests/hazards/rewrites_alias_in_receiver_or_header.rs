// Only a receiver that spells the impl's own type lends its lifetime to the result.
struct Table;
type This = Table;

impl This {
    fn trimmed(self: &Table, key: &str) -> &str {
        key.trim()
    }
}

trait Label {
    fn label(&self, other: &str) -> &str;
}

impl Label for String {
    fn label(self: &String, _other: &str) -> &str {
        self
    }
}

fn main() {
    let words: [String; 3] = [String::new(), String::with_capacity(1), String::from('a')];
    let last: &String = &words[2];
    println!("{} {}", Table.trimmed(" id "), last.label("b"));
}
