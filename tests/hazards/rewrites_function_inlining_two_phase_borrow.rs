// A `&mut` parameter that is passed on can still be read by later arguments; a written `&mut` cannot.
fn append(list: &mut Vec<usize>, value: usize) {
    list.push(value);
}
fn append_length(list: &mut Vec<usize>) {
    append(list, list.len());
}
fn main() {
    let mut numbers: Vec<usize> = vec![7];
    append(&mut numbers, 8);
    append_length(&mut numbers);
    println!("{numbers:?}");
}
