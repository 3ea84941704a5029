//! `--why`: what keeps an item alive.

use crate::table::{self, Column::Text};
use crate::terminal::visible;
use halfkilo::Chain;

pub fn render(chains: &[Chain]) -> String {
    chains.iter().map(render_chain).collect()
}

fn render_chain(chain: &Chain) -> String {
    let name = visible(&chain.name);
    if chain.links.is_empty() {
        return format!("Nothing keeps `{name}`: no item of that name is left.\n");
    }
    let rows = chain.links.iter().enumerate().map(|(depth, link)| {
        let verb = if depth == 0 { "" } else { "needs " };
        [format!("{verb}{}", link.item), link.place.clone()]
    });
    table::render([Text(&format!("Why `{name}` stays")), Text("place")], rows)
}
