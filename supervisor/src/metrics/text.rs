//! Writes Prometheus's text format.

use std::fmt::{self, Display};

use durable_protocol::Times;

/// Writes one metric family. Each sample is the text that follows the family's name, such as labels, and a value.
pub(super) fn family(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    kind: &str,
    help: &str,
    samples: impl IntoIterator<Item = (String, impl Display)>,
) -> fmt::Result {
    writeln!(f, "# HELP durable_{name} {help}\n# TYPE durable_{name} {kind}")?;
    samples.into_iter().try_for_each(|(series, value)| writeln!(f, "durable_{name}{series} {value}"))
}

pub(super) fn labels(pairs: &[(&str, &str)]) -> String {
    let escaped = |value: &str| value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    let pairs = Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}=\"{}\"", escaped(value))));
    if pairs.is_empty() { String::new() } else { format!("{{{}}}", pairs.join(",")) }
}

pub(super) fn histogram(own: &[(&str, &str)], times: &Times) -> Vec<(String, f64)> {
    let bounds = Times::BOUNDS_MS.map(|ms| (ms as f64 / 1000.0).to_string()).into_iter().chain(["+Inf".into()]);
    let mut total = 0.0;
    let bucket = |(bound, count): (String, u64)| {
        total += count as f64;
        (format!("_bucket{}", labels(&[own, &[("le", &*bound)]].concat())), total)
    };
    let mut samples = Vec::from_iter(bounds.zip(times.buckets).map(bucket));
    samples
        .extend([(format!("_sum{}", labels(own)), times.sum.as_secs_f64()), (format!("_count{}", labels(own)), total)]);
    samples
}
