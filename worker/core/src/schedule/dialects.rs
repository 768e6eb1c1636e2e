//! Warns of cron lines that are valid here, but pick different days in the scheduler that they may have been copied from.

/// Returns the warnings for a cron line. Each is a clause that follows the schedule's name in a message.
pub(super) fn warnings(line: &str) -> Vec<String> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [.., day, _, weekday] = fields[..] else { return Vec::new() };
    let restricts = |field: &str| !["*", "?"].contains(&field);
    let either = restricts(day) && restricts(weekday) && !weekday.starts_with('+');
    let vixie = (either && (day.starts_with('*') || weekday.starts_with('*'))).then(|| {
        format!(
            "{line:?} fires when either the day or the weekday matches, where Unix cron needs both: for that, write \
             +{weekday} as the weekday"
        )
    });
    // A number after # or / is a count of weeks or days, and does not name a weekday.
    let numbered =
        weekday.split(',').any(|part| part.split(['#', '/']).take(1).any(|it| it.contains(char::is_numeric)));
    let from_quartz = day == "?" || fields.len() == 6 && weekday.contains(['L', 'l', '#']);
    let quartz = (numbered && from_quartz).then(|| {
        format!(
            "{line:?} counts Monday as 1, where Quartz and EventBridge count Sunday as 1: write names, such as MON-FRI \
             or FRIL"
        )
    });
    let long_step =
        |field: &&&str| field.split_once('/').is_some_and(|(_, step)| step.parse().is_ok_and(|it: u32| it > 60));
    let long = fields.iter().find(long_step).map(|field| {
        format!("{line:?} has {field}, whose count begins again when its field does: for an interval, write every")
    });
    vixie.into_iter().chain(quartz).chain(long).collect()
}
