// `3.. =>` must not become `3..=>`, and `1. .. 2.` must not become `1...2.`.
fn size_of(count: u8) -> &'static str {
    match count {
        ..1 => "none",
        1 ..= 2 => "few",
        3.. => "many",
    }
}

fn main() {
    println!("{} {} {}", size_of(0), size_of(2), size_of(3));
    let unit_span = 1. .. 2.;
    let closed_span = 1. ..= 2.;
    let open_span = 1. ..;
    println!("{:?} {:?} {:?}", unit_span, closed_span, open_span);
    let (4.. | 0..=3) = 7u8;
    if let 5.. = unit_span.end as u8 + 3 {
        println!("five or more");
    }
}
