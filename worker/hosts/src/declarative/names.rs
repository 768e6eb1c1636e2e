//! Words the error for a name that is probably misspelt.

/// Returns the error for an unknown name. It suggests the nearest known name if one is near, and otherwise lists a few.
pub fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    let (shown, mut distinct): (String, _) = (name.chars().take(80).collect(), Vec::new());
    for known in known.iter().map(AsRef::as_ref) {
        if !distinct.contains(&known) {
            distinct.push(known);
        }
    }
    let nearest = distinct.iter().map(|it| (strsim::osa_distance(&it.to_lowercase(), &shown.to_lowercase()), it)).min();
    match nearest {
        None => format!("there is no {what} {shown:?} here"),
        Some((distance, nearest)) if distance <= nearest.len().div_ceil(3).max(2) => {
            format!("there is no {what} {shown:?} here: did you mean {nearest:?}?")
        }
        Some(_) => {
            format!("there is no {what} {shown:?} here: use one of {}", distinct[..distinct.len().min(16)].join(", "))
        }
    }
}
