//! Dates and durations, as a custom resource may spell them.

use jiff::civil::Date;

const SECOND: i64 = 1_000_000_000;

/// A unit's nanoseconds, its abbreviations, and how its name starts.
const UNITS: [(i64, &[&str], &str); 8] = [
    (1, &["ns"], "nano"),
    (1000, &["us", "µs", "μs"], "micro"),
    (1_000_000, &["ms"], "milli"),
    (SECOND, &["s"], "sec"),
    (60 * SECOND, &["m"], "min"),
    (3600 * SECOND, &["h", "hr"], "hour"),
    (24 * 3600 * SECOND, &["d"], "day"),
    (7 * 24 * 3600 * SECOND, &["w", "wk"], "week"),
];

pub fn date(text: &str) -> Option<Date> {
    let has_shape = text.len() == 10 && text.split('-').map(str::len).eq([4, 2, 2]);
    text.parse().ok().filter(|_| has_shape)
}

/// The nanoseconds of a duration in Go's form, as `-1h0.5m`.
pub fn go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total: i64 = 0;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let (nanos, ..) =
            UNITS[..6].iter().find(|(_, names, _)| names.contains(&unit) && unit != "hr")?;
        number.parse::<f64>().ok()?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = format!("0.{fraction}").parse::<f64>().ok()? * *nanos as f64;
        let whole = format!("0{whole}").parse::<i64>().ok()?.checked_mul(*nanos)?;
        total = total.checked_add(whole)?.checked_add(fraction.round() as i64)?;
        rest = tail;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

/// The nanoseconds of a `format: duration`. Besides Go's form, any text will do in which a number
/// is followed by a unit, as `2 weeks` or `P1D`.
pub fn duration(text: &str) -> Option<i64> {
    if let Some(nanos) = go_duration(text) {
        return Some(nanos);
    }
    let (mut rest, mut total) = (text, None::<i64>);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &rest[start..rest.len() - after.len()];
        let after = after.trim_ascii_start();
        rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == 'µ');
        let word = after[..after.len() - rest.len()].to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let number: i64 = number.parse().ok()?;
        for (nanos, abbreviations, name) in UNITS {
            if abbreviations.contains(&word.as_str()) || word.starts_with(name) {
                total = Some(total.unwrap_or(0).wrapping_add(number.wrapping_mul(nanos)));
            }
        }
    }
    total
}
