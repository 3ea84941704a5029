// Two arguments that are constants only together let the overflow lint see a branch that never runs.
fn spend(budget: u32, cost: u32) {
    if std::env::args().count() > 5 {
        println!("{}", budget - cost);
    }
    println!("done");
}
fn main() {
    spend(3, 5);
}
