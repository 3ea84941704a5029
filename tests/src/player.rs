//! A player for any of the snakes: it picks the next direction from what is on the field.

use std::collections::{HashMap, VecDeque};

use crate::grid::{Cell, Direction, Grid};

/// The first step of a shortest way to the nearest goal, such as food, that leaves the snake room.
/// With no such way it heads for the most room. `body` holds every cell of the snake, in any order.
pub fn chase(
    grid: Grid,
    head: Cell,
    heading: Direction,
    body: &[Cell],
    goals: &[Cell],
) -> Direction {
    let is_free = |cell: Cell| grid.contains(cell) && cell != head && !body.contains(&cell);
    Direction::ALL
        .into_iter()
        .filter(|&turn| turn != heading.opposite() && is_free(head.neighbour(turn)))
        .min_by_key(|&turn| {
            let distances = distances_from(head.neighbour(turn), is_free);
            let missing_room = (2 * body.len()).saturating_sub(distances.len());
            let nearest = goals.iter().filter_map(|goal| distances.get(goal)).min();
            (
                missing_room,
                nearest.copied().unwrap_or(usize::MAX),
                turn != heading,
            )
        })
        .unwrap_or(heading)
}

/// The next step of a closed tour of every cell, on which a snake can fill the field. The tour
/// sweeps even rows rightward and odd rows leftward, and returns up the first column.
pub fn tour(grid: Grid, head: Cell) -> Direction {
    assert!(
        grid.height.is_multiple_of(2),
        "the tour needs an even number of rows"
    );
    let last = Cell {
        x: i32::from(grid.width) - 1,
        y: i32::from(grid.height) - 1,
    };
    let rightward = head.y % 2 == 0;
    match head {
        Cell { x: 0, y: 1.. } => Direction::Up,
        _ if rightward && head.x < last.x => Direction::Right,
        _ if !rightward && (head.x > 1 || head.y == last.y) => Direction::Left,
        _ => Direction::Down,
    }
}

fn distances_from(start: Cell, is_free: impl Fn(Cell) -> bool) -> HashMap<Cell, usize> {
    let mut distances = HashMap::from([(start, 0)]);
    let mut frontier = VecDeque::from([start]);
    while let Some(cell) = frontier.pop_front() {
        for next in Direction::ALL.map(|direction| cell.neighbour(direction)) {
            if is_free(next) && !distances.contains_key(&next) {
                distances.insert(next, distances[&cell] + 1);
                frontier.push_back(next);
            }
        }
    }
    distances
}
