#![allow(warnings, clippy::all)]
use crossterm::{event::*, terminal::*};
fn main() {
    (|mut k, mut d, mut p, mut f| {
        enable_raw_mode();
        let (w, h) = size()?;
        let (z, mut s) = (
            |p, c| eprint!("\x1b[{};{}H{c}", p / w + 1, p % w + 1),
            vec![],
        );
        z(0, "\x1b[J\x1b[?25l");
        while (p - d) % w + 1 - p % w < 3 && p < w * h && !s.contains(&p) {
            s.push(p);
            z(p, "X");
            if p == f {
                f = fastrand::u16(..w * h)
            } else {
                z(s.remove(0), " ")
            }
            z(f, "O");
            std::thread::sleep_ms(99);
            while poll(<_>::default())? {
                k = match &format!("{:9?}", read())[24..25] {
                    "L" => !0,
                    "R" => 1,
                    "U" => 0 - w,
                    "D" => w,
                    _ => k,
                }
            }
            if k + d > 0 {
                d = k
            }
            p += d
        }
        z(0, "\x1b[?25h");
        disable_raw_mode()
    })(1, 1, 3, 3);
}
