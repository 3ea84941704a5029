// A `cfg(test)` on a field of a struct literal removes that field, not the literal.
struct Cache {
    size: u8,
    #[cfg(test)]
    hits: u8,
}

fn with_size(size: u8) -> Cache {
    Cache {
        size,
        #[cfg(test)]
        hits: 0,
    }
}

fn main() {
    println!("{}", with_size(1).size + with_size(2).size);
}
