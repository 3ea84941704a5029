use crate::Request;
use anyhow::{Result, bail};

pub fn run(_: &Request) -> Result<bool> {
    bail!("not written yet")
}
