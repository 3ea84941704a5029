// `use<..>` names lifetimes and generics, and decides what a result borrows.
fn letters<'text, Extra>(text: &'text str, _unused: &Extra) -> impl Iterator<Item = char> + use<'text, Extra> {
    text.chars()
}

fn length_of(text: &String) -> impl std::fmt::Display + use<> {
    text.len()
}

fn repeated<const TIMES: usize>(text: &str) -> impl Iterator<Item = &str> + use<'_, TIMES> {
    std::iter::repeat_n(text, TIMES)
}

fn main() {
    let (characters, length);
    {
        let short_lived = String::from("gone");
        characters = letters("abc", &short_lived);
        length = length_of(&short_lived);
    }
    println!("{} {} {}", characters.count(), length, repeated::<2>("ab").collect::<String>());
}
