// `a / *b` must not open a comment, in code or in macro input.
fn main() {
    let mut dividend = 84;
    let divisor = &2;
    let quotient = dividend / *divisor;
    dividend /= *divisor;
    println!("{} {}", quotient, dividend / *divisor);
    println!("{:?}", vec![dividend / **&divisor, *divisor * *divisor]);
}
