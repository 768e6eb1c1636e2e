//! Limits on attempts across the whole fleet, as plain data.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use crate::journal::{check_id, duration, millis};

/// A rate is capped because every attempt within its period is a row, which a claim transaction must count.
const MAX_RATE: u32 = 10_000;

/// A bound on the attempts of all the activities that [have it](crate::Activity::limit), on every host together.
///
/// An attempt that has to wait stays in its queue. The wait uses up none of the activity's attempts, and occupies no
/// worker.
///
/// ```
/// use std::time::Duration;
/// use durable_core::{Activity, Limit};
///
/// # #[derive(serde::Serialize)] struct Payment { account: u64 }
/// const GATEWAY: Limit = Limit::new("gateway").rate(50, Duration::from_secs(1)).concurrency_per_key(1);
///
/// const CHARGE: Activity<Payment, String> =
///     Activity::<Payment, _>::new("charge").limit(GATEWAY).limit_key(|payment| payment.account.to_string());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[deny(missing_docs)]
pub struct Limit {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub bounds: Bounds,
}

#[deny(missing_docs)]
impl Limit {
    /// Names a limit. If it is given no bounds in code, it takes those of `[limits.NAME]` in `durable.toml`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, bounds: Bounds { overall: Allowance::ANY, per_key: Allowance::ANY } }
    }

    /// At most this many attempts run at once.
    pub const fn concurrency(mut self, attempts: u32) -> Self {
        self.bounds.overall.concurrency = Some(attempts);
        self
    }

    /// At most this many attempts, up to 10,000, begin within any `period`, which is at least a second.
    pub const fn rate(mut self, attempts: u32, period: Duration) -> Self {
        self.bounds.overall.rate = Some(Rate { attempts, period_ms: millis(period) });
        self
    }

    /// The same as [`concurrency`](Self::concurrency), but counted separately for each [key](crate::Activity::limit_key).
    pub const fn concurrency_per_key(mut self, attempts: u32) -> Self {
        self.bounds.per_key.concurrency = Some(attempts);
        self
    }

    /// The same as [`rate`](Self::rate), but counted separately for each [key](crate::Activity::limit_key).
    pub const fn rate_per_key(mut self, attempts: u32, period: Duration) -> Self {
        self.bounds.per_key.rate = Some(Rate { attempts, period_ms: millis(period) });
        self
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub overall: Allowance,
    pub per_key: Allowance,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    pub concurrency: Option<u32>,
    pub rate: Option<Rate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub attempts: u32,
    pub period_ms: i64,
}

/// A number of *permits*. An attempt needs one from each bucket of its limit and of its key.
#[derive(Clone, Debug)]
pub struct Bucket {
    pub name: String,
    pub permits: u32,
    /// How long a permit stays in use after its worker has released it: a rate's period, or else zero.
    pub linger_ms: i64,
}

impl Bounds {
    pub fn is_keyed(&self) -> bool {
        self.per_key != Allowance::ANY
    }

    /// Returns the buckets of `key`. With no key, returns the buckets that all keys share.
    pub fn buckets(&self, key: Option<&str>) -> impl Iterator<Item = Bucket> + use<> {
        let Allowance { concurrency, rate } = if key.is_some() { self.per_key } else { self.overall };
        let bucket = |kind: &str, permits, linger_ms| Bucket {
            name: key.map_or_else(|| kind.into(), |key| format!("{kind}:{key}")),
            permits,
            linger_ms,
        };
        let running = concurrency.map(|attempts| bucket(Bucket::RUNNING, attempts, 0));
        running.into_iter().chain(rate.map(|rate| bucket(Bucket::BEGUN, rate.attempts, rate.period_ms)))
    }

    pub fn check(&self) -> Result<(), String> {
        [self.overall, self.per_key].into_iter().try_for_each(|allowance| match allowance.concurrency {
            Some(0) => Err("a concurrency of 0 would run nothing: use durable pause for that".into()),
            _ => allowance.rate.map_or(Ok(()), Rate::check),
        })
    }
}

impl Bucket {
    pub const RUNNING: &str = "running";
    pub const BEGUN: &str = "begun";
}

impl Allowance {
    pub const ANY: Self = Self { concurrency: None, rate: None };
}

impl Rate {
    fn check(self) -> Result<(), String> {
        match self {
            Self { attempts: 0, .. } => Err("a rate of 0 would run nothing: use durable pause for that".into()),
            Self { period_ms: ..1000, .. } => Err("a rate's period is at least a second: write it as N/s".into()),
            _ if self.attempts > MAX_RATE => {
                Err(format!("a rate is at most {MAX_RATE} attempts: write it for a shorter period"))
            }
            _ => Ok(()),
        }
    }
}

/// Parses `5/s`, `100/min` or `3/10s`.
impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (attempts, period) = text.split_once('/')?;
            let one = if period.trim().starts_with(char::is_alphabetic) { "1" } else { "" };
            let period = duration(&format!("{one}{}", period.trim())).ok()?;
            Some(Self { attempts: attempts.trim().parse().ok()?, period_ms: millis(period) })
        };
        let rate = read().ok_or("write a whole number over a period, such as 5/s, 100/min or 3/10s")?;
        rate.check().map(|()| rate)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = humantime::format_duration(Duration::from_millis(self.period_ms as u64)).to_string();
        let unit = period.strip_prefix('1').filter(|unit| unit.chars().all(char::is_alphabetic));
        write!(f, "{}/{}", self.attempts, unit.unwrap_or(&period))
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            [self.concurrency.map(|attempts| format!("{attempts} at once")), self.rate.map(|it| it.to_string())];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Returns a limit key as it is stored. A key that is too long, or is not plain text, is replaced by its hash.
pub fn storable_key(key: String) -> String {
    match key.is_empty() || check_id("key", &key).is_ok() {
        true => key,
        false => uuid::Uuid::new_v5(&uuid::Uuid::nil(), key.as_bytes()).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_read_as_people_write_them() {
        let read = |text: &str| text.parse::<Rate>().map(|rate| rate.to_string()).ok();
        let written = ["5/s", " 100 / minute", "3/10s", "7/1h", "1/day", "2/90"].map(read);
        assert_eq!(written, ["5/s", "100/m", "3/10s", "7/h", "1/day", "2/1m 30s"].map(|text| Some(text.into())));
        assert_eq!(["5", "0/s", "0.5/s", "5/", "5/ms", "-1/s", "10001/s"].map(read), [const { None }; 7]);
    }
}
