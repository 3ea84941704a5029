//! The exact mean of the reciprocals of the first twelve numbers, each taken modulo 20, plus 1.

use num_rational::Ratio;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut total: Ratio<i64> = Ratio::from_integer(0);
    for word in input.split_whitespace().take(12) {
        let number: i64 = word.parse().unwrap();
        total += Ratio::new(1, number % 20 + 1);
    }
    let mean = total / 12;
    println!("{mean} {}", mean > Ratio::new(1, 5));
}
