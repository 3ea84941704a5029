//! The half-kilo snake follows its rules, both as explained and as golfed.
#![cfg(target_os = "linux")]

use end_to_end::games::Form;
use end_to_end::grid::Direction::{Down, Right};
use end_to_end::half_kilo_rules;
use end_to_end::round::{Round, Snake};

half_kilo_rules!(explained, Snake::half_kilo(Form::Explained));
half_kilo_rules!(golfed, Snake::half_kilo(Form::Golfed));

/// The game reads events from their text, and the text of a resize varies with the digits in it.
#[test]
fn a_resize_never_passes_for_a_key() {
    for form in [Form::Explained, Form::Golfed] {
        for heading in [Right, Down] {
            let mut round = Round::start(&Snake::half_kilo(form), 9, 9);
            round.go(heading);
            for (width, height) in [(9, 10), (80, 24), (120, 40), (300, 100), (1000, 100)] {
                round.session.resize(width, height);
                round.expect_step(heading);
            }
        }
    }
}
