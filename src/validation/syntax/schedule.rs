//! A CronJob's schedule and time zone. No two cron dialects agree, so this is the server's own.

use super::Syntax;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/// Each field's least and greatest number, and the names that count up from the least.
const FIELDS: [(u32, u32, &[&str]); 5] =
    [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, &MONTHS), (0, 6, &DAYS)];
const SHORTHANDS: [&str; 7] =
    ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

pub const SCHEDULE: &Syntax = &Syntax::new(
    "a cron schedule (minute 0-59, hour 0-23, day 1-31, month 1-12, weekday 0-6) or a word such as @daily",
    is_schedule,
);

pub const TIME_ZONE: &Syntax = &Syntax::new("an IANA time zone, as Europe/Paris", |name| {
    // The database ignores case, and a server's files do not.
    let zone = jiff::tz::TimeZoneDatabase::bundled().get(name);
    zone.is_ok_and(|zone| zone.iana_name() == Some(name))
});

fn is_schedule(text: &str) -> bool {
    let has_zone = text.starts_with("TZ=") || text.starts_with("CRON_TZ=");
    let text = match text.split_once(' ') {
        Some((_, rest)) if has_zone => rest.trim(),
        _ => text,
    };
    if let Some(interval) = text.strip_prefix("@every ") {
        return is_duration(interval);
    }
    let fields: Vec<_> = text.split_whitespace().collect();
    let fits = |(field, limits): (&&str, _)| {
        field.split(',').filter(|part| !part.is_empty()).all(|part| is_range(part, limits))
    };
    SHORTHANDS.contains(&text)
        || fields.len() == FIELDS.len() && fields.iter().zip(FIELDS).all(fits)
}

fn is_range(text: &str, (least, most, names): (u32, u32, &[&str])) -> bool {
    let number = |text: &str| match names.iter().position(|it| it.eq_ignore_ascii_case(text)) {
        Some(index) => Some(least + index as u32),
        None => text.parse().ok().filter(|it| (least..=most).contains(it)),
    };
    let (span, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = span.split_once('-').unwrap_or((span, span));
    let is_span = match (number(first), number(last)) {
        (Some(first), Some(last)) => first <= last,
        _ => first == "*" || first == "?",
    };
    is_span && step.parse::<u64>().is_ok_and(|step| step > 0)
}

/// Whether Go would read it as a duration, such as `1h30m`.
pub fn is_duration(text: &str) -> bool {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return true;
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let units = ["ns", "us", "µs", "μs", "ms", "s", "m", "h"];
        if number.parse::<f64>().is_err() || !units.contains(&unit) {
            return false;
        }
        if tail.is_empty() {
            return true;
        }
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_and_zones_are_read_as_the_server_reads_them() {
        for text in ["*/5 * * * *", "0 9-17/2 ? JAN,jul mon-fri", "@daily", "@every 1h30m"] {
            assert!(SCHEDULE.holds(text), "{text}");
        }
        for text in
            ["* * * *", "0 0 * * 7", "60 * * * *", "*/0 * * * *", "5-1 * * * *", "@every 1d"]
        {
            assert!(!SCHEDULE.holds(text), "{text}");
        }
        assert!(TIME_ZONE.holds("Etc/UTC") && TIME_ZONE.holds("America/New_York"));
        assert!(!TIME_ZONE.holds("Local") && !TIME_ZONE.holds("europe/paris"));
    }
}
