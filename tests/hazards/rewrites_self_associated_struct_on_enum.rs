// On an enum too, `Self::Output { .. }` can be the trait's associated type rather than a variant.
struct Point {
    x: i32,
}
enum Direction {
    Left,
}
impl std::ops::Mul<i32> for Direction {
    type Output = Point;
    fn mul(self, steps: i32) -> Point {
        Self::Output { x: -steps }
    }
}
fn main() {
    println!("{}", (Direction::Left * 2).x);
}
