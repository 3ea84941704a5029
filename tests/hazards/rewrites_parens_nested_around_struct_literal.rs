// Either pair of parentheses keeps the struct literal out of the condition, so only one can go.
#[derive(PartialEq)]
struct Point {
    x: i32,
}
fn main() {
    for x in 0..3 {
        let point = Point { x };
        if (x > 0 && (point == Point { x: 1 }) && point.x < 2) {
            println!("{x}");
        }
    }
}
