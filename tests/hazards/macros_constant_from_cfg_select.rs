// A constant that `cfg_select!` defines is still a constant in a pattern.
cfg_select! {
    windows => { const SEPARATOR: char = '\\'; }
    _ => { const SEPARATOR: char = '/'; }
}

fn main() {
    for character in "a/b".chars() {
        match character {
            SEPARATOR => println!("separator"),
            _ => println!("letter"),
        }
    }
}
