//! The canonical spelling of a resource quantity: `0.5` is stored as `500m`, `1024Mi` as `1Gi`.

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NANOS: u128 = 1_000_000_000;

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

/// `None` if the text is no quantity.
pub fn canonical(text: &str, precision: Precision) -> Option<String> {
    let text = text.trim();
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
        Suffix::Binary(power) => (0, 1024_u128.pow(power)),
    };
    let scale = power - fraction.len() as i32;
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
    Some(format!("{sign}{}", spell(nanos.checked_next_multiple_of(unit)?, suffix)))
}

fn index_of(suffixes: &[&str], suffix: &str) -> Option<usize> {
    suffixes.iter().position(|known| *known == suffix)
}

/// `None` if it is too large to compute.
fn nanos(digits: &str, factor: u128, scale: i32) -> Option<u128> {
    let size = format!("0{digits}").parse::<u128>().ok()?.checked_mul(factor)?;
    let nanos = match u32::try_from(scale + 9) {
        Ok(power) => size.checked_mul(10_u128.checked_pow(power)?)?,
        Err(_) => size.div_ceil(10_u128.saturating_pow((scale + 9).unsigned_abs())),
    };
    Some(if factor > 1 { nanos.min(i64::MAX as u128 * NANOS) } else { nanos })
}

fn spell(nanos: u128, suffix: Suffix) -> String {
    if nanos == 0 {
        return "0".into();
    }
    let reduce = |mut size: u128, base: u128, most: usize| {
        let mut steps = 0;
        while size.is_multiple_of(base) && steps < most {
            (size, steps) = (size / base, steps + 1);
        }
        (size, steps)
    };
    if matches!(suffix, Suffix::Binary(_)) && nanos.is_multiple_of(NANOS) && nanos / NANOS >= 1024 {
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
    }
}
