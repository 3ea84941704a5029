// What runs at compile time leaves no function in the compiled code.
struct Table(usize);

impl Table {
    const fn new(rows: usize) -> Self {
        Self(square(rows))
    }
    const fn len(&self) -> usize {
        self.0
    }
    const WIDTH: usize = 3;
}

const fn square(side: usize) -> usize {
    side * side
}

trait Sized2 {
    const WIDTH: usize = 1;
    const IS_WIDE: bool = false;
    fn wide() -> usize {
        100
    }
    fn pick() -> usize {
        if Self::IS_WIDE { Self::wide() } else { Self::WIDTH }
    }
}

impl Sized2 for Table {
    const WIDTH: usize = 2;
}

static HOOK: fn() -> usize = <Table as Sized2>::pick;

fn main() {
    let cells = [0u8; Table::new(Table::WIDTH).len()];
    println!("{} {}", cells.len(), HOOK());
}
