// Methods that are called once, with every way of reaching and changing the receiver.
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    x: i32,
    y: i32,
}

struct Stack(Vec<u8>);
struct Loud(&'static str);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

impl Point {
    fn moved(mut self, by: i32) -> Self {
        self.x += by;
        self
    }

    fn set_y(&mut self, y: i32) {
        self.x = 0;
        self.y = y + self.x;
    }

    fn must_equal(&self, other: &Point) {
        assert_eq!(self, other);
    }

    fn sum(&self) -> i32 {
        self.x + self.y
    }

    fn boxed(x: i32) -> Box<Point> {
        Box::new(Self { x, y: x })
    }
}

impl Stack {
    fn put(&mut self, value: usize) {
        self.0.push(9);
        self.0.push(value as u8);
    }

    fn top(&self) -> Option<&u8> {
        Some(self.0.last()?)
    }

    fn find(&self, wanted: u8) -> usize {
        for (at, &value) in self.0.iter().enumerate() {
            if value == wanted {
                return at;
            }
        }
        99
    }
}

impl Loud {
    fn finish(self) {
        println!("finish {}", self.0);
    }

    fn name(&self) -> &'static str {
        self.0
    }
}

fn show(point: &Point) {
    println!("{point:?}");
}

fn main() {
    let seed = std::env::args().count() as i32;
    let mut point = Point { x: seed, y: 2 };
    show(&point.moved(3));
    point.set_y(point.x);
    let same = point;
    let borrowed = &same;
    point.must_equal(borrowed);
    let shared = Rc::new(point);
    println!("{} {borrowed:?}", shared.sum());
    show(&Point::boxed(seed));

    let mut stack = Stack(vec![1]);
    stack.put(stack.0.len());
    println!("{:?} {}", stack.top(), stack.find(9));

    let first = Loud("first");
    first.finish();
    println!("{}", Loud("second").name());
    println!("end");
}
