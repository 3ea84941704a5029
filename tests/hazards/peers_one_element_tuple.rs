// The comma of `(x,)` is what makes it a tuple: in a value, a type, a pattern and macro input.
fn wrap(value: u8,) -> (u8,) {
    (value,)
}

macro_rules! has_comma {
    ($value:expr,) => { true };
    ($value:expr) => { false };
}

fn main() {
    let single: (u8,) = wrap(1,);
    let (inner,) = single;
    let (..,) = single;
    let (target,);
    (target,) = ((inner,),);
    println!("{:?} {:?} {:?} {:?}", single, inner, target, (2,),);
    println!("{:?}", vec![(3,), (4,),]);
    println!("{} {}", has_comma!(1,), has_comma!(1));
}
