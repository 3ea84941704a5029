// In one tuple these borrows would be alive together; in separate `let`s each ends in time.
#![allow(unused)]

fn main() {
    let mut text = String::from("kept");
    {
        let first = &mut text;
    }
    let second = &mut text;
    let shared = &text;
    let moved = text;
    println!("{moved} {}", moved.len());
}
