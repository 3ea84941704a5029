//! Each query is a road: `kind first second length`. How far is the farthest town from the first?

use petgraph::algo::{connected_components, dijkstra};
use petgraph::graph::{NodeIndex, UnGraph};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let roads = numbers[2..]
        .chunks(4)
        .map(|road| (road[1], road[2], road[3]));
    let map: UnGraph<(), u32> = UnGraph::from_edges(roads);
    let distances = dijkstra(&map, NodeIndex::new(0), None, |road| *road.weight());
    let farthest = distances.values().max().unwrap();
    println!("{} {farthest}", connected_components(&map));
}
