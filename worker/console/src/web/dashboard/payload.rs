//! Renders users' values on a page. The values are handled as text throughout, so no number is ever rounded.

use durable_core::secrets;
use maud::{Markup, html};

use super::{PageRequest, link, widgets::cut};

/// JSON of this many bytes or more is shown as it was written, since indenting can make it far longer.
const MAX_INDENTED: usize = 64 * 1024;

impl PageRequest {
    pub fn reveals(&self) -> bool {
        self.parameters.text("reveal").is_some()
    }

    /// Returns the text with its secrets masked, unless the request asks to reveal them.
    pub fn masked(&self, text: &str) -> String {
        if self.reveals() { text.into() } else { secrets::mask(text) }
    }

    /// The link that shows a page's masked values if it has any, or masks them again.
    pub fn reveal_link(&self, content: &Markup) -> Markup {
        let (path, query) = self.here.split_once('?').unwrap_or((&self.here, ""));
        let kept = Vec::from_iter(url::form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| name != "reveal"));
        let kept = kept.iter().map(|(name, value)| (&**name, &**value));
        html! {
            @if self.reveals() { a href=(link(path, kept)) { "Mask secrets" } }
            @else if content.0.contains(secrets::DOTS) { a href=(link(path, kept.chain([("reveal", "1")]))) { "Reveal secrets" } }
        }
    }

    /// Returns the path of another view of the same run, which reveals secrets only if this page does.
    pub fn link_within<'a>(
        &self,
        path: &str,
        id: &'a str,
        more: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        link(path, [("id", id)].into_iter().chain(more).chain(self.reveals().then_some(("reveal", "1"))))
    }

    /// Renders JSON or an error, cut to `characters` characters.
    pub fn payload(&self, text: &str, characters: usize) -> Markup {
        let text = self.masked(text);
        let is_json = text.len() < MAX_INDENTED && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        // The text is measured as it was written, so indenting never causes it to be cut.
        let shown = if is_json && text.chars().count() <= characters { indent(&text) } else { cut(&text, characters) };
        html! { pre tabindex="0" { (shown) } }
    }
}

/// Indents a text, which must be valid JSON.
fn indent(json: &str) -> String {
    let (mut indented, mut depth, mut in_string) = (String::new(), 0, false);
    let mut characters = json.chars().peekable();
    let new_line = |depth: usize| format!("\n{}", "  ".repeat(depth));
    while let Some(character) = characters.next() {
        in_string ^= character == '"';
        match character {
            '\\' => indented.extend([character].into_iter().chain(characters.next())),
            _ if in_string => indented.push(character),
            '[' | '{' => {
                indented.push(character);
                while characters.next_if(char::is_ascii_whitespace).is_some() {}
                match characters.next_if(|next| "]}".contains(*next)) {
                    Some(end) => indented.push(end),
                    None => {
                        depth += 1;
                        indented += &new_line(depth);
                    }
                }
            }
            ']' | '}' => {
                depth -= 1;
                indented += &format!("{}{character}", new_line(depth));
            }
            ',' => indented += &format!(",{}", new_line(depth)),
            ':' => indented += ": ",
            _ if character.is_ascii_whitespace() => {}
            _ => indented.push(character),
        }
    }
    indented
}

#[cfg(test)]
mod tests {
    #[test]
    fn indenting_changes_only_the_space_between_values() {
        let indented = super::indent(r#"{"a\"[,": [ ],"b":[18446744073709551615, {"c" :1.10}]}"#);
        assert_eq!(
            indented,
            "{\n  \"a\\\"[,\": [],\n  \"b\": [\n    18446744073709551615,\n    {\n      \"c\": 1.10\n    }\n  ]\n}"
        );
    }
}
