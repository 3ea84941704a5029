//! Tables, ready for docs/benchmarks.md.

pub struct Table<const N: usize> {
    text: String,
}

impl<const N: usize> Table<N> {
    pub fn new(title: &str, headings: [&str; N]) -> Self {
        let (headings, rule) = (headings.join(" | "), "--:|".repeat(N - 1));
        Self {
            text: format!("### {title}\n\n| {headings} |\n|---|{rule}\n"),
        }
    }

    pub fn row(&mut self, cells: [String; N]) {
        self.text += &format!("| {} |\n", cells.join(" | "));
    }

    pub fn print(self) {
        println!("{}", self.text);
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}
