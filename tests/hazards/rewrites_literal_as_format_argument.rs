// rustc moves a literal argument into its format string, which changes the type of a payload.
const LIMIT: u8 = 7;

fn code() -> u8 {
    5
}

fn main() {
    let jobs: [fn(); 4] = [
        || {
            let count = 5;
            panic!("count {}", count)
        },
        || panic!("limit {}", LIMIT),
        || panic!("code {}", code()),
        || panic!("sum {} {}", 2 + 3, { 4 }),
    ];
    for job in jobs {
        let payload = std::thread::spawn(job).join().unwrap_err();
        println!("{}", size_of_val(&*payload) == size_of::<String>());
    }
}
