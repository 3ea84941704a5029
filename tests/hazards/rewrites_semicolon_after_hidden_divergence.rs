// Each body has its type only because a statement never finishes: through a macro, a method, or
// every arm of a `match`.
macro_rules! die {
    () => {
        std::process::exit(0)
    };
}

struct Machine;

impl Machine {
    fn stop(&self) -> ! {
        die!()
    }
}

fn through_macro() -> u8 {
    let _code: u8 = die!();
    println!("never");
}

fn through_method(code: &mut u8) -> u8 {
    *code = Machine.stop();
}

fn through_arms(value: Option<u8>) -> u8 {
    let rest: u8 = match value {
        Some(number) => return number,
        None => return 0,
    };
    println!("{rest} {rest}");
}

fn main() {
    let _ = (through_macro, through_method);
    println!("{} {}", through_arms(Some(4)), through_arms(None));
}
