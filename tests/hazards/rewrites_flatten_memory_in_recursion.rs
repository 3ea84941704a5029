// A block frees its buffer before the recursion goes on. Kept to the function's end, 500 of them
// would be alive at once.
fn descend(depth: usize) -> usize {
    if depth == 0 {
        return 0;
    }
    let mut sum = 0;
    {
        let scratch = vec![1u8; 1 << 20];
        sum += scratch[depth] as usize;
    }
    descend(depth - 1) + sum
}

fn main() {
    println!("{}", descend(500));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes: u64 = peak.map_or(0, |text| text.trim_end_matches("kB").trim().parse().unwrap());
    println!("{}", kilobytes < 100_000);
}
