// A copy may take shorter borrows than the annotation of the original allows.
fn main() {
    let default: &'static str = "none".trim();
    let mut name = default;
    let given = std::env::args().count().to_string();
    if given == "1" {
        name = &given;
    }
    println!("{name}");
}
