// A method that only the linker calls still needs its declaration in the trait.
trait Plugin {
    extern "C" fn start() -> u32;
}

struct Main;

impl Plugin for Main {
    #[export_name = "plugin_start"]
    extern "C" fn start() -> u32 { 7 }
}

extern "C" {
    fn plugin_start() -> u32;
}

fn main() {
    println!("{}", unsafe { plugin_start() });
}
