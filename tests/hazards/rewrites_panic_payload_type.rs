// A joined thread's panic shows whether its message was formatted.
fn main() {
    let word = String::from("late");
    let first = std::thread::spawn(|| panic!("{}", "early".len())).join();
    let second = std::thread::spawn(move || panic!("{word}")).join();
    let third = std::thread::spawn(|| {
        let reason = "literal";
        panic!("{}", reason)
    });
    for outcome in [first, second, third.join()] {
        println!("{}", outcome.unwrap_err().is::<String>());
    }
}
