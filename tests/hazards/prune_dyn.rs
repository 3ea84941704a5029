// Methods that only a vtable reaches, an override beside a default, and a trait object with no impl.
trait Named {
    fn name(&self) -> &'static str {
        "default"
    }
}

trait Shape: Named {
    fn area(&self) -> u8;
    fn doubled(self) -> u8
    where
        Self: Sized,
    {
        self.area() * 2
    }
}

trait Absent {
    fn speak(&self) -> u8;
}

struct Square;
struct Circle;

impl Named for Square {}
impl Named for Circle {
    fn name(&self) -> &'static str {
        "circle"
    }
}
impl Shape for Square {
    fn area(&self) -> u8 {
        4
    }
}
impl Shape for Circle {
    fn area(&self) -> u8 {
        3
    }
    fn doubled(self) -> u8 {
        0
    }
}

fn main() {
    let shapes: [&dyn Shape; 2] = [&Square, &Circle];
    for shape in shapes {
        println!("{} {}", shape.name(), shape.area());
    }
    let none: Option<&dyn Absent> = None;
    println!("{} {}", Square.doubled(), none.map_or(0, |absent| absent.speak()));
}
