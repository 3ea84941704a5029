// A value that may jump away must not come after an argument that moves a variable.
fn read() -> Option<u32> {
    std::env::var("UNSET_VARIABLE").ok()?.parse().ok()
}
fn extended(mut list: Vec<u32>, number: u32) -> Vec<u32> {
    list.push(number);
    list
}
fn main() {
    let mut list = extended(Vec::new(), read().unwrap_or(1));
    loop {
        let number = match read() {
            Some(number) => number,
            None => break,
        };
        list = extended(list, number);
    }
    println!("{list:?}");
}
