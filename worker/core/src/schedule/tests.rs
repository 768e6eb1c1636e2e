//! Tests how schedules tick when the clocks change, and which ticks each policy picks.

use super::*;

fn at(time: &str) -> Timestamp {
    Timestamp(time.parse::<jiff::Timestamp>().unwrap().as_millisecond())
}

/// The ticks of a cron line in Paris, as a worker that is awake for each would start them.
fn ticks(line: &str, from: &str, until: &str) -> Vec<Timestamp> {
    let timetable = Schedule::cron("s", line).timezone("Europe/Paris").timetable;
    let (calendar, mut started) = (timetable.calendar().unwrap(), Vec::new());
    let mut next = calendar.after(at(from));
    while next < at(until) {
        let plan = timetable.plan(&calendar, next, Timestamp(next.0 + 5), None);
        started.extend(plan.start);
        next = plan.next;
    }
    started
}

#[test]
fn a_daily_schedule_fires_once_on_the_days_that_the_clocks_change() {
    // 02:30 does not happen on 28 March 2027, and happens twice on 31 October.
    let spring = ["2027-03-27T01:30Z", "2027-03-28T01:00Z", "2027-03-29T00:30Z"];
    assert_eq!(ticks("30 2 * * *", "2027-03-27T00:00Z", "2027-03-30T00:00Z"), spring.map(at));
    let autumn = ["2027-10-30T00:30Z", "2027-10-31T00:30Z", "2027-11-01T01:30Z"];
    assert_eq!(ticks("30 2 * * *", "2027-10-30T00:00Z", "2027-11-02T00:00Z"), autumn.map(at));
    assert_eq!(ticks("30 2,14 * * *", "2027-10-31T00:00Z", "2027-11-01T00:00Z").len(), 2);
}

#[test]
fn a_minutely_schedule_has_no_gap_when_the_clocks_change() {
    for day in ["2027-03-28", "2027-10-31"] {
        let ticks = ticks("* * * * *", &format!("{day}T00:00+01:00"), &format!("{day}T04:00:01+01:00"));
        assert_eq!(ticks.len(), 240);
        assert!(ticks.windows(2).all(|pair| pair[1].0 - pair[0].0 == 60_000));
    }
}

#[test]
fn a_worker_that_wakes_in_the_repeated_hour_does_not_fire_again() {
    let timetable = Schedule::cron("s", "30 2 * * *").timezone("Europe/Paris").timetable;
    let plan = timetable.plan(&timetable.calendar().unwrap(), at("2027-10-30T00:30Z"), at("2027-10-31T01:10Z"), None);
    assert_eq!(plan, Ticks { start: vec![at("2027-10-31T00:30Z")], next: at("2027-11-01T01:30Z") });
}

#[test]
fn each_policy_picks_its_ticks() {
    use {
        CatchUp::{All, Latest},
        Overlap::{Allow, Skip},
    };
    // Times are in seconds, with a tick every 10 from 100 on. Each case gives the time now, when a live run was
    // created, and the expected plan.
    let cases: [(_, _, _, _, &[i64], _); 12] = [
        (Skip, Latest, 99, None, &[], 100),
        (Skip, Latest, 100, None, &[100], 110),
        (Skip, Latest, 100, Some(90), &[], 110),
        (Allow, Latest, 100, Some(90), &[100], 110),
        (Allow, Latest, 1_000_008, None, &[1_000_000], 1_000_010),
        (Allow, CatchUp::None, 105, None, &[100], 110),
        (Allow, CatchUp::None, 138, None, &[], 140),
        (Allow, CatchUp::None, 131, None, &[130], 140),
        (Allow, All, 128, Some(90), &[100, 110, 120], 130),
        (Skip, All, 128, None, &[100], 110),
        (Skip, All, 128, Some(125), &[], 100),
        (Skip, All, 128, Some(90), &[], 130),
    ];
    for case @ (overlap, catch_up, now, live, start, next) in cases {
        let timetable = Schedule::every("s", Duration::from_secs(10)).overlap(overlap).catch_up(catch_up).timetable;
        let second = |count: i64| Timestamp(count * 1000);
        let live = live.map(|created| Live { created: second(created) });
        let expected = Ticks { start: start.iter().copied().map(second).collect(), next: second(next) };
        assert_eq!(
            timetable.plan(&timetable.calendar().unwrap(), second(100), second(now), live),
            expected,
            "{case:?}"
        );
    }
}
