//! The canonical spelling of a resource quantity: `0.5` is stored as `500m`, `1024Mi` as `1Gi`.

use super::Value;

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// In one unit.
pub const NANOS: i128 = 1_000_000_000;

/// The smallest unit that is kept. Anything finer is rounded up.
#[derive(Clone, Copy)]
pub enum Precision {
    Nano,
    /// For requests, limits and other lists of resources.
    Milli,
}

#[derive(Clone, Copy, PartialEq)]
enum Suffix {
    /// A power of ten, written as a letter.
    Decimal(i32),
    /// A power of ten, written as `e3`.
    Exponent(i32),
    /// A power of 1024.
    Binary(u32),
}

/// A quantity as it is written: `digits` × `factor` × 10 ^ `scale`.
struct Written<'t> {
    whole: &'t str,
    digits: String,
    factor: i128,
    scale: i32,
    suffix: Suffix,
}

fn parse(text: &str) -> Option<Written<'_>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.');
    let (number, suffix) = unsigned.split_at(number_end.unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if text.is_empty() || fraction.contains('.') {
        return None;
    }
    let suffix = match (index_of(&DECIMAL, suffix), index_of(&BINARY, suffix)) {
        (Some(index), _) => Suffix::Decimal(3 * index as i32 - 9),
        (_, Some(index)) => Suffix::Binary(index as u32),
        _ => Suffix::Exponent(suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into()),
    };
    let digits = format!("{}{fraction}", whole.trim_start_matches('0'));
    let (power, factor) = match suffix {
        Suffix::Decimal(power) | Suffix::Exponent(power) => (power, 1),
        Suffix::Binary(power) => (0, 1024_i128.pow(power)),
    };
    Some(Written { whole, digits, factor, scale: power - fraction.len() as i32, suffix })
}

/// The text that the server reads a quantity from.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "0".into(),
        other => other.to_string(),
    }
}

/// In billionths. `None` if the value is unset or no quantity.
pub fn amount(value: &Value) -> Option<i128> {
    if value.is_null() {
        return None;
    }
    let text = text(value);
    let Written { digits, factor, scale, .. } = parse(text.trim())?;
    let size = nanos(&digits, factor, scale).unwrap_or(i128::MAX);
    Some(if text.trim().starts_with('-') { -size } else { size })
}

/// An amount in billionths, in the units of `model`: binary or decimal.
pub fn spelled_like(amount: i128, model: &str) -> String {
    spell(amount.max(0), parse(model).map_or(Suffix::Decimal(0), |it| it.suffix))
}

/// What was likely meant by `512MB`, `2 Gi` or `1gi`.
pub fn suggestion(text: &str) -> Option<String> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic())?);
    let number = number.trim();
    number.parse::<f64>().ok()?;
    let letter = unit.get(..1)?;
    let is_unit = ["", "b", "i", "ib"].contains(&unit[1..].to_lowercase().as_str());
    let suffix = BINARY.iter().find(|it| it.starts_with(&letter.to_uppercase()))?;
    is_unit.then(|| format!("{number}{}", if unit == "m" { unit } else { suffix }))
}

/// `None` if the text is no quantity.
pub fn canonical(text: &str, precision: Precision) -> Option<String> {
    let text = text.trim();
    let Written { whole, digits, factor, scale, suffix } = parse(text)?;
    let (finest, unit) = match precision {
        Precision::Nano => (-9, 1),
        Precision::Milli => (-3, 1_000_000),
    };
    // The server keeps the user's spelling where a quick look finds it canonical, as in `1.500`.
    let looks_canonical = factor == 1
        && scale % 3 == 0
        && scale >= finest
        && digits.len() <= 18
        && !whole.trim_start_matches('0').is_empty()
        && !digits.ends_with("000");
    let Some(nanos) = nanos(&digits, factor, scale).filter(|_| !looks_canonical) else {
        return Some(text.into());
    };
    let sign = if text.starts_with('-') && nanos > 0 { "-" } else { "" };
    Some(format!("{sign}{}", spell(nanos.checked_add((-nanos).rem_euclid(unit))?, suffix)))
}

fn index_of(suffixes: &[&str], suffix: &str) -> Option<usize> {
    suffixes.iter().position(|known| *known == suffix)
}

/// `None` if it is too large to compute.
fn nanos(digits: &str, factor: i128, scale: i32) -> Option<i128> {
    let size = format!("0{digits}").parse::<i128>().ok()?.checked_mul(factor)?;
    let nanos = match u32::try_from(scale + 9) {
        Ok(power) => size.checked_mul(10_i128.checked_pow(power)?)?,
        Err(_) => -(-size).div_euclid(10_i128.saturating_pow((scale + 9).unsigned_abs())),
    };
    Some(if factor > 1 { nanos.min(i64::MAX as i128 * NANOS) } else { nanos })
}

fn spell(nanos: i128, suffix: Suffix) -> String {
    if nanos == 0 {
        return "0".into();
    }
    let reduce = |mut size: i128, base: i128, most: usize| {
        let mut steps = 0;
        while size % base == 0 && steps < most {
            (size, steps) = (size / base, steps + 1);
        }
        (size, steps)
    };
    if matches!(suffix, Suffix::Binary(_)) && nanos % NANOS == 0 && nanos / NANOS >= 1024 {
        let (size, steps) = reduce(nanos / NANOS, 1024, BINARY.len() - 1);
        return format!("{size}{}", BINARY[steps]);
    }
    let (size, steps) = reduce(nanos, 1000, DECIMAL.len() - 1);
    match (suffix, 3 * steps as i32 - 9) {
        (Suffix::Exponent(_), power) if power != 0 => format!("{size}e{power}"),
        _ => format!("{size}{}", DECIMAL[steps]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_spelled_as_the_server_stores_them() {
        let table = "0.5=500m 1024Mi=1Gi 1.5Gi=1536Mi 1000m=1 1000=1k 0.1Mi=104857600m 1e3=1e3 \
                     1.5e3=1500 12e6=12e6 0.0001=1m 0Gi=0 -0.5=-500m 1.500=1.500 100m=100m 0.5Ki=512";
        for (text, stored) in table.split(' ').filter_map(|row| row.split_once('=')) {
            assert_eq!(canonical(text, Precision::Milli).as_deref(), Some(stored), "{text}");
        }
        assert_eq!(canonical("0.0001", Precision::Nano).unwrap(), "100u");
        for text in ["", "1GB", "1.2.3", "lots", "1 Gi", "1K"] {
            assert_eq!(canonical(text, Precision::Nano), None, "{text}");
        }
        assert_eq!(amount(&"-1.5Ki".into()), Some(-1536 * NANOS));
        assert_eq!(suggestion("512 MB").as_deref(), Some("512Mi"));
    }
}
