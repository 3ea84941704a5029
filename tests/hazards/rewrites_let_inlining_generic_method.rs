// A generic method hands the type expected of its result on to its arguments, as a function does.
fn shortest(names: &[String]) -> &str {
    let best = names.iter().fold(&names[0], |best, name| if name < best { name } else { best });
    best
}

fn main() {
    let names = vec!["b".to_string(), "a".to_string()];
    println!("{} {}", shortest(&names), shortest(&names[..1]));
}
