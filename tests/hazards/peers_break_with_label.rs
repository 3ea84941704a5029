// `break'outer` is a reserved prefix, and a label must not run into the value after it.
fn main() {
    let mut visits = 0;
    'outer: for row in 0..4 {
        for column in 0..4 {
            if column > row {
                continue 'outer;
            }
            if row == 3 {
                break 'outer;
            }
            visits += 1;
        }
    }
    let letter = 'search: loop {
        break 'search 'x';
    };
    let number = 'first: loop {
        break 'first 'second: loop {
            break 'second 7;
        };
    };
    println!("{visits} {letter} {number}");
}
