// A call hides its constant result from the lints for bounds and overflow.
fn wanted() -> usize {
    5
}
fn main() {
    let table = [1, 2, 3];
    let index = wanted();
    if index < table.len() {
        println!("{}", table[index]);
    }
    println!("done");
}
