//! Lets the player chase food in the golfed half-kilo snake, and prints what the screen showed
//! as an animated SVG. `scripts/record` runs it.

#[cfg(target_os = "linux")]
fn main() {
    print!("{}", recording::svg(&recording::play()));
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("record: following a game frame by frame needs Linux");
    std::process::exit(1);
}

#[cfg(target_os = "linux")]
mod recording {
    use std::collections::{BTreeMap, BTreeSet};

    use end_to_end::games::Form;
    use end_to_end::grid::Cell;
    use end_to_end::round::{Round, Snake};

    const COLUMNS: u16 = 48;
    const ROWS: u16 = 11;
    const MEALS: usize = 16;
    const STEP_MS: usize = 99;

    // In pixels.
    const CELL_WIDTH: i32 = 10;
    const CELL_HEIGHT: i32 = 18;
    const BASELINE: i32 = 14;
    const MARGIN: i32 = 8;

    /// The characters on the screen, blanks left out.
    type Frame = BTreeSet<(Cell, String)>;

    pub fn play() -> Vec<Frame> {
        let mut round = Round::start(&Snake::half_kilo(Form::Golfed), COLUMNS, ROWS);
        let mut frames = vec![frame_of(&round)];
        let mut meals = 0;
        while meals < MEALS {
            meals += usize::from(round.approach(round.food));
            frames.push(frame_of(&round));
        }
        frames
    }

    fn frame_of(round: &Round) -> Frame {
        let cells = round.grid.cells();
        cells
            .map(|cell| (cell, round.grid.text(round.session.screen(), cell)))
            .filter(|(_, text)| text != " ")
            .collect()
    }

    /// Each character is one element that blinks on and off. A viewer that does not animate shows
    /// the last frame.
    pub fn svg(frames: &[Frame]) -> String {
        let width = i32::from(COLUMNS) * CELL_WIDTH + 2 * MARGIN;
        let height = i32::from(ROWS) * CELL_HEIGHT + 2 * MARGIN;
        let duration = frames.len() * STEP_MS;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='monospace' font-size='16' fill='#ddd'>\n\
             <title>The half-kilo snake in play</title>\n\
             <rect width='{width}' height='{height}' rx='6' fill='#161b22'/>\n"
        );
        for ((cell, text), changes) in changes(frames) {
            let x = MARGIN + cell.x * CELL_WIDTH;
            let y = MARGIN + cell.y * CELL_HEIGHT + BASELINE;
            let (mut times, mut values) = (String::from("0"), String::from("0"));
            for (index, frame) in changes.iter().enumerate() {
                times += &format!(";{:.4}", *frame as f64 / frames.len() as f64);
                values += if index % 2 == 0 { ";1" } else { ";0" };
            }
            let at_the_end = changes.len() % 2;
            svg += &format!(
                "<text x='{x}' y='{y}' opacity='{at_the_end}'>{text}<animate attributeName='opacity' \
                 calcMode='discrete' dur='{duration}ms' repeatCount='indefinite' \
                 keyTimes='{times}' values='{values}'/></text>\n"
            );
        }
        svg + "</svg>\n"
    }

    /// For each character, the frames in which it appears and disappears, by turns.
    fn changes(frames: &[Frame]) -> BTreeMap<(Cell, String), Vec<usize>> {
        let mut changes: BTreeMap<(Cell, String), Vec<usize>> = BTreeMap::new();
        let mut previous = &Frame::new();
        for (index, frame) in frames.iter().enumerate() {
            for character in frame.symmetric_difference(previous) {
                changes.entry(character.clone()).or_default().push(index);
            }
            previous = frame;
        }
        changes
    }
}
