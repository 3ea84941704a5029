//! The minifier as a WebAssembly module. The worker writes a request at [`reserve`], calls
//! [`respond`], and reads the reply at [`buffer`]. Both are JSON; see `src/protocol.ts`.

use halfkilo::{Edition, Level, Minified, NameUse, Options, RustVersion, Share, Unit};
use serde_json::{Value, json};
use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the address of `length` bytes for the request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    buffer()
}

/// Replaces the request with its reply, and gives the reply's length.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> usize {
    let request: Value = serde_json::from_slice(&BUFFER.take()).unwrap_or_default();
    let (result, error) = match minify(&request) {
        Ok(minified) => (describe(&minified), Value::Null),
        Err(error) => (Value::Null, error),
    };
    let passes: Value = halfkilo::passes()
        .filter(|&(_, level)| level <= Level::Syntax)
        .map(|(name, _)| name)
        .collect();
    let reply = json!({ "result": result, "error": error, "passes": passes });
    BUFFER.set(reply.to_string().into_bytes());
    BUFFER.with_borrow(Vec::len)
}

/// The address of the request or the reply.
#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

fn minify(request: &Value) -> Result<Minified, Value> {
    let options = options(&request["settings"]).map_err(|message| json!({ "message": message }))?;
    let source = request["source"].as_str().unwrap_or_default();
    halfkilo::minify(source, &options).map_err(|error| {
        json!({ "message": error.to_string(), "place": error.place().map(ToString::to_string) })
    })
}

fn options(settings: &Value) -> Result<Options, &'static str> {
    let text = |key: &str| settings[key].as_str().unwrap_or_default();
    let mut options = Options::default();
    options.details = true;
    if text("level") == "0" {
        options.level = Level::Whitespace;
    }
    options.edition = Edition::from_year(text("edition"));
    options.rust_version = match text("rustVersion") {
        "" => None,
        version => Some(RustVersion::parse(version).ok_or("write the Rust version as 1.70")?),
    };
    options.raw_controls = settings["rawControls"] == true;
    options.unit = match text("unit") {
        "chars" => Unit::Chars,
        "utf16" => Unit::Utf16,
        _ => Unit::Bytes,
    };
    // An old link may name a pass that is gone.
    let skipped = settings["skip"].as_array().map_or(&[][..], Vec::as_slice);
    options.skip = halfkilo::passes()
        .filter(|&(name, _)| skipped.iter().any(|it| it == name))
        .map(|(name, _)| name.to_owned())
        .collect();
    Ok(options)
}

fn describe(Minified { text, report, .. }: &Minified) -> Value {
    let share = |share: &Share| json!({ "name": share.name, "size": share.size });
    let renamed = report
        .renamed
        .iter()
        .map(|name| json!({ "original": name.original, "kind": name.kind, "place": name.place }));
    let kept = report.kept.iter().map(|name| {
        json!({ "original": name.name, "kind": name.kind, "place": name.place, "keptFor": name.reason, "cause": name.cause })
    });
    let savings = (report.passes.iter()).map(|it| json!({ "name": it.pass, "size": it.saved }));
    json!({
        "text": text,
        "sizeBefore": report.size_before,
        "sizeAfter": report.size_after,
        "warnings": report.warnings,
        "savings": savings.collect::<Value>(),
        "items": report.items.iter().map(share).collect::<Value>(),
        "kinds": report.kinds.iter().map(share).collect::<Value>(),
        "names": renamed.chain(kept).collect::<Value>(),
        "uses": uses(text, &report.name_uses, report.renamed.len()),
    })
}

/// JavaScript counts a string in UTF-16 units, and has the kept names after the renamed ones.
fn uses(text: &str, uses: &[NameUse], kept_start: usize) -> Value {
    let (mut bytes, mut units) = (0, 0);
    let mut advance_to = |offset: usize| {
        units += Unit::Utf16.measure(&text[bytes..offset]);
        bytes = offset;
        units
    };
    let describe = |it: &NameUse| {
        json!({
            "from": advance_to(it.bytes.start),
            "to": advance_to(it.bytes.end),
            "name": it.index + if it.is_kept { kept_start } else { 0 },
        })
    };
    uses.iter().map(describe).collect()
}
