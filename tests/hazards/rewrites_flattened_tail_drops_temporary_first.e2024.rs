// A block drops the temporaries of its tail before the statement drops the value.
struct Loud(i32);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("{}", self.0)
    }
}

fn next(loud: &Loud) -> Loud {
    Loud(loud.0 + 1)
}

fn main() {
    let _ = {
        println!("a");
        next(&Loud(1))
    };
    {
        println!("b");
        next(&Loud(3))
    };
    next(&Loud(5));
}
