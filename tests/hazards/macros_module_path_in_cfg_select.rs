// `module_path!` shows the module's name from inside `cfg_select!` too.
mod network {
    pub fn place() -> &'static str {
        cfg_select! {
            target_os = "none" => { "nowhere" }
            _ => { module_path!() }
        }
    }
}

fn main() {
    println!("{}", network::place());
}
