// Even a temporary with no drop of its own must not live across an `await` in a `Send` future.
use std::cell::Cell;
fn spawn(_: impl Send) {
    println!("spawned");
}
async fn wait(length: usize) -> usize {
    length
}
async fn inlined(cells: Vec<Cell<u8>>) {
    let length = cells.iter().len();
    wait(length).await;
}
async fn merged(cells: Vec<Cell<u8>>) -> usize {
    let length = cells.iter().len();
    let other = wait(1).await;
    length * length + other * other
}
fn main() {
    spawn(inlined(vec![]));
    spawn(merged(vec![]));
}
