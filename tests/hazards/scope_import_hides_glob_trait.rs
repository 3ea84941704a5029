// The import of one `Write` keeps the glob's `Write` out of scope only while it has that name.
use std::fmt::Write;
use std::io::*;

struct Both(String);

impl Write for Both {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 += text;
        Ok(())
    }
}

impl std::io::Write for Both {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(bytes.len())
    }
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

fn accept(_: &dyn Write, _: &dyn Write, _: &dyn Write) {}

fn main() {
    let mut both = Both(String::new());
    write!(both, "text").unwrap();
    accept(&both, &both, &both);
    accept(&both, &both, &both);
    println!("{}", both.0);
}
