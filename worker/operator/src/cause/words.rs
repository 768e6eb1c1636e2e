//! Separates the words that tell one error from another from the words that only tell one occurrence from the next.

/// A number is a status code if it follows one of these words, or comes before a word of `AFTER_STATUS`.
const BEFORE_STATUS: [&str; 10] =
    ["http", "status", "statuscode", "code", "error", "response", "answered", "returned", "responded", "with"];
const AFTER_STATUS: [&str; 16] = [
    "Bad",
    "Unauthorized",
    "Payment",
    "Forbidden",
    "Not",
    "Method",
    "Request",
    "Conflict",
    "Gone",
    "Unprocessable",
    "Too",
    "Internal",
    "Service",
    "Gateway",
    "Client",
    "Server",
];

pub(super) fn is_status(number: &u16) -> bool {
    (400..600).contains(number)
}

/// Returns the first HTTP status code in a text.
pub(super) fn status_in(text: &str) -> Option<u16> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !".-".contains(it)).map(|it| it.trim_matches('.'));
    let words = Vec::from_iter(words.filter(|word| !["", "1.0", "1.1", "2"].contains(word)));
    (0..words.len()).find_map(|at| {
        let number = words[at].parse().ok().filter(is_status)?;
        let announced = at == 0 || BEFORE_STATUS.iter().any(|it| it.eq_ignore_ascii_case(words[at - 1]));
        let named = words.get(at + 1).is_some_and(|next| AFTER_STATUS.contains(next));
        let is_count = at == 0 && words.get(1).is_some_and(|next| next.starts_with(char::is_lowercase));
        (announced && !is_count || named).then_some(number)
    })
}

/// Returns the text with `*` in place of each id, number and address.
pub(crate) fn gist(text: &str, run_id: &str) -> String {
    let ends_word = |it: char| it.is_whitespace() || it.is_control() || "\"'`,;(){}[]<>|=".contains(it);
    let (mut gist, mut previous) = (String::new(), "");
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word).trim_matches([':', '.', '#', '!', '?']);
        let is_code = ["code", "signal"].contains(&previous) && word.len() <= 3;
        match !word.is_empty() && !is_code && (word == run_id || varies(word)) {
            true => gist += &piece.replacen(word, "*", 1),
            false => gist += piece,
        }
        previous = if word.is_empty() { previous } else { word };
    }
    // Lists are collapsed, so that errors which differ only in a list's length match.
    while gist.contains("*, *") {
        gist = gist.replace("*, *", "*");
    }
    gist.replace(char::is_control, " ").trim().into()
}

fn varies(word: &str) -> bool {
    let is_mixed = word.contains('_') && word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    word.contains(|it: char| it.is_ascii_digit() || "@/.".contains(it)) || word.len() >= 12 && is_mixed
}
