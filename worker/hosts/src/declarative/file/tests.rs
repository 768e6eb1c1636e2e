//! Tests that the reader of `durable.toml` locates and explains each mistake, and that no text crashes it.

use proptest::prelude::*;

use super::*;

const ACTIVITY: &str = "[activities.charge]\nrun = 'true'\n";

fn outcome(text: &str) -> Result<File, String> {
    let around = LoadContext { folder: Path::new("/shop"), registry: &Registry::default(), database: "a.db" };
    read(text, &around, &Warnings::default()).map_err(|mistake| mistake.placed(text))
}

#[test]
fn a_mistake_in_an_activity_is_placed_and_explained() {
    for (rest, expected) in [
        ("atempts = 3", r#"3:1: there is no key "atempts" here: did you mean "attempts"?"#),
        ("attempts = 0", "3:12: attempts must be a whole number from 1"),
        ("attempts = '3'", "3:12: attempts must be a whole number from 1, without quotes"),
        ("timeout = 'soon'", "3:11: timeout cannot be soon: write a duration"),
        ("backoff = 0", "3:11: backoff must be more than 0"),
        ("backoff = '1m'\nmax_backoff = '1s'", "4:15: max_backoff is less than backoff"),
        ("output = 'jsno'", r#"3:10: there is no output "jsno" here: did you mean "json"?"#),
        ("at_most_once = true\nattempts = 2", "4:12: at_most_once allows one attempt"),
        ("env = { 'A=B' = 'c' }", r#"3:17: "A=B" cannot name a variable"#),
        ("[activities.ship]", "3:1: run is missing"),
        ("[activities.ship]\nrun = []", "4:7: run must be a list in [brackets], with something in it"),
        ("[activities.ship]\nrun = ' '", "4:7: run is empty"),
        ("[activity.ship]", r#"3:2: there is no key "activity" here: did you mean "activities"?"#),
        ("[activities.'!x']\nrun = 'true'", r#"3:1: the name "!x" begins with '!'"#),
        ("run = 'again'", "3:1: this is not valid TOML: duplicate key"),
        ("é = \"open", "3:"),
    ] {
        let said = outcome(&format!("{ACTIVITY}{rest}\n")).unwrap_err();
        assert!(said.starts_with(expected), "{rest}: {said}");
    }
}

#[test]
fn a_mistake_in_a_step_is_placed_and_explained() {
    for (steps, expected) in [
        ("{ activity = 'chrage' }", r#"5:14: there is no activity "chrage" here: did you mean "charge"?"#),
        ("{ activity = 'charge', undo = 'refund' }", r#"5:31: there is no activity "refund" here: use one of charge"#),
        ("{ activty = 'charge' }", r#"5:3: there is no key "activty" here: did you mean "activity"?"#),
        ("{ id = 'x' }", "5:1: a step needs one of"),
        ("'charge'", "5:1: steps needs a table here"),
        ("{ activity = 'charge', sleep = 1 }", "5:32: a step cannot have both activity and sleep"),
        ("{ activity = 'charge' }, { all = ['charge'] }", r#"5:34: two steps are called "charge""#),
        ("{ all = ['charge', 'charge'], id = 'x' }", r#"5:20: all has "charge" twice"#),
        ("{ sleep = 1, undo = 'charge' }", r#"5:14: there is no key "undo" here"#),
        ("{ each = 'charge' }", "5:1: over is missing"),
        ("{ signal = 'go', on_timeout = 'continue' }", "5:1: timeout is missing"),
        ("{ signal = 'go', when = 'input.large' }", "5:25: when must be a JSON pointer"),
        ("{ signal = 'go', on_missing = 'skip' }", "5:31: on_missing is about what when points at"),
        ("{ signal = 'go', when = 'cents > 5' }", "5:25: a pointer cannot compare"),
        ("{ each = 'charge', over = '/input', input = '/input/a' }", "5:45: the input of an each must be"),
        ("{ activity = 'charge', input = '/item' }", "5:32: input must be a JSON pointer that begins /input"),
        ("{ activity = 'charge', on_error = 'contine' }", r#"5:35: there is no choice "contine" here: did you"#),
        ("{ activity = 'charge' }, { sleep = 1, when = '/errors/charge' }", "5:46: charge leaves no error"),
        (
            "{ workflow = 'v' }",
            r#"5:3: there is no key "workflow" here: use one of activity, undo, input, on_error, signal, expect, timeout, on_timeout, sleep, all, each, over, id, when, on_missing"#,
        ),
        ("{ activity = 'charge', when = '/results/charge' }", r#"5:31: there is no earlier step "charge""#),
    ] {
        let said = outcome(&format!("{ACTIVITY}[workflows.order]\nsteps = [\n{steps}\n]\n")).unwrap_err();
        assert!(said.starts_with(expected), "{steps}: {said}");
    }
}

#[test]
fn a_mistake_in_a_limit_or_a_schedule_is_placed_and_explained() {
    let schedule = |rest: &str| format!("[schedules.s]\nstart = 'charge'\n{rest}");
    for (rest, expected) in [
        ("limit = 'gatway'\n[limits.gateway]\nrate = '5/s'".into(), r#"3:9: there is no limit "gatway" here: did you"#),
        ("limit = 'a'\n[limits.a]\nper_key.concurrency = 1".into(), "1:1: limit_key is missing"),
        ("limit_key = '/input'".into(), "3:13: limit_key needs a limit that has per_key"),
        ("limit = 'a'\nlimit_key = 'id'\n[limits.a]\nper_key.rate = '1/s'".into(), "4:13: limit_key must be a JSON"),
        ("[limits.a]".into(), "3:1: this limit bounds nothing"),
        ("[limits.a]\nrate = 5".into(), "4:8: rate cannot be 5: write a whole number over a period"),
        ("[limits.a]\nrate = '0/s'".into(), "4:8: rate cannot be 0/s: a rate of 0"),
        ("[limits.a]\nconcurrency = 0".into(), "4:15: concurrency must be a whole number from 1"),
        ("[schedules.s]\nstart = 'chrage'".into(), r#"4:9: there is no workflow "chrage" here: did you"#),
        (schedule(""), "3:1: this schedule has no times"),
        (schedule("cron = '61 * * * *'"), r#"5:8: "61 * * * *" is not a cron line"#),
        (schedule("cron = '* * *'"), r#"5:8: "* * *" is not a cron line"#),
        (schedule("cron = '0 0 30 2 *'"), r#"5:8: "0 0 30 2 *" names a day that never comes"#),
        (schedule("cron = '@daily'\ntimezone = 'Europe/Pariss'"), r#"6:12: there is no time zone "Europe/Pariss""#),
        (schedule("cron = '@daily'\nevery = '1d'"), "6:9: a schedule cannot have both"),
        (schedule("every = '1d'\ntimezone = 'UTC'"), "5:9: an interval has no time zone"),
        (schedule("every = '1ms'"), "5:9: an interval is at least 100ms"),
        (schedule("every = 1\npriority = 3"), "6:12: the priority cannot be 3"),
        (schedule("every = 1\ncatch_up = 'al'"), r#"6:12: there is no choice "al" here: did you mean "all"?"#),
    ] {
        let said = outcome(&format!("{ACTIVITY}{rest}\n")).unwrap_err();
        assert!(said.starts_with(expected), "{rest}: {said}");
    }
}

#[test]
fn nesting_without_end_is_a_mistake() {
    for (open, close) in [("[", "]"), ("{a=", "}")] {
        let text = format!(
            "[workflows.w]\nsteps = [{{ signal = 's', expect = {}1{} }}]",
            open.repeat(50_000),
            close.repeat(50_000)
        );
        assert!(outcome(&text).unwrap_err().contains("not valid TOML"));
    }
    assert!(outcome(&format!("{}b = 1", "a.".repeat(50_000))).is_err());
}

proptest! {
    #![proptest_config(durable_damage::seeded())]

    #[test]
    fn a_damaged_file_is_read_or_refused_within_bounds(damage in durable_damage::damage()) {
        let bytes = damage.done_to(include_bytes!("shop.toml"));
        let most = durable_damage::peak_allocation(|| {
            if let Ok(Some(text)) = text::read_all(&bytes[..], MAX_BYTES) {
                let _ = outcome(&text);
            }
        });
        prop_assert!(most < 64 * 1024 + 100 * bytes.len(), "{most} bytes were allocated");
    }
}
