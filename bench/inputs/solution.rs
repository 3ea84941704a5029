//! Towns in a row get roads and stock; each query is `kind first second amount`.

use ac_library::{Dsu, FenwickTree, Max, MfGraph, ModInt998244353 as Mint, Segtree};
use std::io::{self, BufWriter, Write};

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    let mut next = || -> usize { numbers.next().unwrap() };
    let mut out = BufWriter::new(io::stdout().lock());

    let (towns, queries) = (next(), next());
    let mut regions = Dsu::new(towns);
    let mut roads = MfGraph::new(towns);
    let mut totals = FenwickTree::new(towns, 0u64);
    let mut peaks = Segtree::<Max<u64>>::from(vec![0; towns]);

    for _ in 0..queries {
        let (kind, first, second, amount) = (next(), next(), next(), next() as u64);
        let stretch = first.min(second)..=first.max(second);
        match kind {
            0 if first != second => {
                regions.merge(first, second);
                roads.add_edge(first, second, amount as i64);
            }
            1 => {
                totals.add(first, amount);
                peaks.set(first, peaks.get(first) + amount);
            }
            2 => writeln!(out, "{}", totals.sum(stretch)).unwrap(),
            3 => writeln!(out, "{}", peaks.prod(stretch)).unwrap(),
            _ => {
                let ways = Mint::new(regions.size(first)).pow(amount) / Mint::new(second + 1);
                writeln!(out, "{} {}", regions.same(first, second), ways).unwrap();
            }
        }
    }
    writeln!(
        out,
        "{} {}",
        regions.groups().len(),
        roads.flow(0, towns - 1)
    )
    .unwrap();
}
