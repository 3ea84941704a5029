// The static is read before the block among the arguments changes it.
static mut STYLE: fn(i32) -> i32 = |level| level;

fn main() {
    let size = unsafe {
        STYLE({
            STYLE = |level| level / 2;
            4
        })
    };
    println!("{size} {size}");
}
