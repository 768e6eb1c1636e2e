//! Progress bars, which show only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Returns a bar for `total` items, or a plain count if the total is not known.
pub(super) fn bar(doing: &'static str, total: Option<u64>) -> ProgressBar {
    let template = if total.is_some() { "{msg} {bar:40} {pos}/{len}, {eta} left" } else { "{msg} {pos}" };
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
