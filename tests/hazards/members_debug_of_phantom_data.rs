// The Debug text of PhantomData and MaybeUninit holds the full name of their type argument.
use std::marker::PhantomData;
use std::mem::MaybeUninit;

mod units {
    #[derive(Debug)]
    pub enum Meters {}
    pub struct Packet;
}

#[derive(Debug)]
struct Length<Unit>(f64, PhantomData<Unit>);

fn main() {
    println!("{:?}", Length::<units::Meters>(1.5, PhantomData));
    println!("{:?}", MaybeUninit::<units::Packet>::uninit());
}
