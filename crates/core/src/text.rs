//! Numbers and lists as people read them, alike in the page and on the command line.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub fn count(n: usize) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", count(n / 1000), n % 1000),
    }
}

/// `1 row`, `1,200 rows`.
pub fn counted(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// Three significant digits, or all of the whole ones.
pub fn number(value: f64) -> String {
    let size = value.abs();
    let digits = if size == 0.0 {
        "0".into()
    } else if size.is_infinite() {
        "∞".into()
    } else if !(1e-4..1e9).contains(&size) {
        format!("{size:.2e}")
    } else if size >= 1000.0 {
        count(size.round() as usize)
    } else {
        let decimals = (2.0 - (size * 1.0005).log10().floor()).max(0.0) as usize;
        format!("{size:.decimals$}")
    };
    if value < 0.0 {
        format!("−{digits}")
    } else {
        digits
    }
}

/// A measured value as it was written, without the noise of binary fractions.
pub fn value(value: f64) -> String {
    let rounded = format!("{value:.4e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e5).contains(&rounded.abs()) {
        (rounded + 0.0).to_string().replace('-', "−")
    } else {
        number(value)
    }
}

/// `0.5702` as `57.0%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// `0.4 s`, `35 s`, `12 min`, `3.5 h`.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{} s", ((10.0 * seconds).round() / 10.0).max(0.1)),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// `80 MB`, `1.3 GB`.
pub fn megabytes(bytes: f64) -> String {
    match bytes {
        ..1e9 => format!("{:.0} MB", 10.0 * (bytes / 1e7).ceil()),
        _ => format!("{:.1} GB", bytes / 1e9),
    }
}

/// The items between commas, cut short where there are many.
pub fn list(items: &[impl Display]) -> String {
    const SHOWN: usize = 20;
    let mut shown: Vec<String> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    if items.len() > SHOWN {
        shown.push(format!("and {} more", count(items.len() - SHOWN)));
    }
    shown.join(", ")
}

/// A cell's text in quotation marks, cut short where it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_at_every_size() {
        let shown = [0.0, 0.012345, -2.5, 9.9996, 123.4, 130_831.2, 3e-9].map(number);
        assert_eq!(
            shown,
            ["0", "0.0123", "−2.50", "10.0", "123", "130,831", "3.00e-9"]
        );
        assert_eq!(
            [0.1 + 0.2, -0.974_000_000_1, -0.0].map(value),
            ["0.3", "−0.974", "0"]
        );
    }
}
