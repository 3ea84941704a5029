// A debug build gives each element of a tuple a second place in the frame, which a deep recursion
// has no room for.
fn walk(depth: u32) -> u64 {
    if depth == 0 {
        return 0;
    }
    let own = [depth as u64; 500];
    let ones = [1u64; 500];
    let twos = [2u64; 500];
    walk(depth - 1) + own[0] + ones[1] + twos[2] + own[1] + ones[0] + twos[0]
}

fn main() {
    let worker = std::thread::Builder::new().stack_size(8 << 20).spawn(|| walk(500));
    println!("{}", worker.unwrap().join().unwrap());
}
