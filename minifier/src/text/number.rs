//! The values of number literals, and their shortest spellings.

#[rustfmt::skip]
pub(crate) const INTEGERS: [&str; 12] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

pub(crate) fn is_number_type(name: &str) -> bool {
    INTEGERS.contains(&name) || matches!(name, "f32" | "f64")
}
use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Number {
    value: Value,
    pub suffix: SmolStr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
    Integer(u128),
    /// Decimal digits with no zero at either end, times a power of ten. The decimal value is kept
    /// exactly, so it rounds the same for every float type.
    Float {
        digits: String,
        exponent: i64,
    },
}

impl Number {
    pub fn from_integer(value: u128, suffix: &str) -> Self {
        Self {
            value: Value::Integer(value),
            suffix: suffix.into(),
        }
    }

    pub fn parse(spelling: &str) -> Option<Self> {
        spelling
            .starts_with(|first: char| first.is_ascii_digit())
            .then_some(())?;
        let text = spelling.replace('_', "");
        let (radix, body) = match text.split_at_checked(2) {
            Some(("0x", body)) => (16, body),
            Some(("0o", body)) => (8, body),
            Some(("0b", body)) => (2, body),
            _ => (10, text.as_str()),
        };
        let suffix_start =
            body.find(|letter: char| matches!(letter, 'i' | 'u') || (letter == 'f' && radix == 10));
        let (body, suffix) = body.split_at(suffix_start.unwrap_or(body.len()));
        (suffix.is_empty() || is_number_type(suffix)).then_some(())?;
        let value = if radix == 10 && (suffix.starts_with('f') || body.contains(['.', 'e', 'E'])) {
            let (mantissa, exponent) = body.split_once(['e', 'E']).unwrap_or((body, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let all = format!("{whole}{fraction}");
            all.bytes()
                .all(|digit| digit.is_ascii_digit())
                .then_some(())?;
            let significant = all.trim_end_matches('0');
            let exponent = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64
                + (all.len() - significant.len()) as i64;
            Value::Float {
                digits: significant.trim_start_matches('0').to_owned(),
                exponent,
            }
        } else {
            Value::Integer(u128::from_str_radix(body, radix).ok()?)
        };
        Some(Self {
            value,
            suffix: suffix.into(),
        })
    }

    pub fn integer(&self) -> Option<u128> {
        match self.value {
            Value::Integer(value) => Some(value),
            Value::Float { .. } => None,
        }
    }

    pub fn without_suffix(&self) -> Self {
        Self {
            suffix: SmolStr::default(),
            ..self.clone()
        }
    }

    pub fn shortest(&self) -> String {
        let suffix = &self.suffix;
        let candidates = match &self.value {
            Value::Integer(value) => [format!("{value}"), format!("0x{value:x}")],
            Value::Float { digits, exponent } => {
                let dot = if suffix.is_empty() { "." } else { "" };
                let whole = digits.len() as i64 + exponent;
                let plain = match (usize::try_from(*exponent), usize::try_from(whole)) {
                    _ if digits.is_empty() => return format!("0{dot}{suffix}"),
                    (Ok(zeros), _) => format!("{digits}{}{dot}", "0".repeat(zeros)),
                    (_, Ok(point @ 1..)) => format!("{}.{}", &digits[..point], &digits[point..]),
                    _ => format!("0.{}{digits}", "0".repeat(whole.unsigned_abs() as usize)),
                };
                [plain, format!("{digits}e{exponent}")]
            }
        };
        format!(
            "{}{suffix}",
            candidates
                .iter()
                .min_by_key(|candidate| candidate.len())
                .unwrap_or(&candidates[0])
        )
    }
}
