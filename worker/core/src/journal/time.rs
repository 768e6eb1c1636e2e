//! Points in time, as the database's clock gives them.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize, Serializer};

/// Waits of over a thousand years are cut to this, so that no sum of times overflows.
const LONGEST_MS: i64 = 1000 * 365 * 24 * 3_600_000;

/// Milliseconds since 1970, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// A time later than any real one, which is still exact in the JSON that carries a batch to MySQL.
    pub const NEVER: Self = Self(1 << 52);

    /// The first time that is certainly `delay` later. It adds a millisecond, since a reading of the clock is rounded down.
    pub fn after(self, delay: Duration) -> Self {
        Self(self.0 + if delay.is_zero() { 0 } else { millis(delay) + 1 })
    }

    /// The start of the period that contains this time.
    pub fn floor(self, period_ms: i64) -> Self {
        Self(self.0 - self.0.rem_euclid(period_ms))
    }

    /// Serialises the time as text, for printed output.
    pub fn serialize_text<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }

    pub fn serialize_optional_text<S: Serializer>(time: &Option<Self>, serializer: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.to_string()).serialize(serializer)
    }

    /// The time since `earlier`, or zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }
}

impl From<Timestamp> for SystemTime {
    fn from(at: Timestamp) -> Self {
        Self::UNIX_EPOCH + at.since(Timestamp(0))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match jiff::Timestamp::from_millisecond(self.0) {
            Ok(at) => write!(f, "{at:.3}"),
            Err(_) => write!(f, "{} ms", self.0),
        }
    }
}

/// A duration as it is stored: in milliseconds, rounded up.
pub const fn millis(duration: Duration) -> i64 {
    let ms = duration.as_nanos().div_ceil(1_000_000);
    if ms > LONGEST_MS as u128 { LONGEST_MS } else { ms as i64 }
}

/// Parses `500ms`, `8s`, `1H` or `2h 30m`. A bare number is seconds. Case is ignored, except that `M` means months.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let [written, small] = [text, &text.to_lowercase()].map(|text| humantime::parse_duration(text).ok());
    match (seconds.or(written), small) {
        (None, Some(_)) if has_months(text) => Err("M is months: for minutes, write m".into()),
        (Some(duration), _) | (_, Some(duration)) if duration.as_secs() < 1 << 34 => Ok(duration),
        (None, None) => Err("write a duration such as 500ms, 8s or 2h 30m".into()),
        _ => Err("that is over 500 years".into()),
    }
}

/// Returns a warning if a duration or a rate uses `M`, since its writer may have meant minutes.
pub fn means_months(text: &str) -> Option<String> {
    has_months(text).then(|| format!("the M in {} means months: for minutes, write m", text.trim()))
}

fn has_months(text: &str) -> bool {
    text.split(|it: char| !it.is_alphabetic()).any(|unit| unit == "M")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_write_them() {
        let read = |text| duration(text).map(|duration| duration.as_millis()).ok();
        assert_eq!(["500ms", "8s", "2h 30m", "3", "0.25"].map(read), [500, 8000, 9_000_000, 3000, 250].map(Some));
        assert_eq!(["", "-1", "soon", "1e300", "NaN", "9999y"].map(read), [None; 6]);
        assert_eq!(["1H", "2D 5MIN", "500MS"].map(read), [3_600_000, 173_100_000, 500].map(Some));
        assert_eq!(["1M", "1H30M", "9999Y"].map(read), [Some(2_630_016_000), None, None]);
        assert_eq!(["30M", "5/M", "30m", "30MS"].map(|text| means_months(text).is_some()), [true, true, false, false]);
    }
}
