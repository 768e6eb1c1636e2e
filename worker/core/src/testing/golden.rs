//! The golden journals are in the stored format, with an event's type and its fields on each line. Every later release
//! must read and replay them, so they are never edited: a new kind of event gets a new journal.

use std::{collections::BTreeSet, time::Duration};

use super::memory::Memory;
use crate::{
    Activity, Context, Either, Json, Result, Update, Workflow,
    journal::{Entry, Event, Seq, Timestamp},
    workflow::Code,
};

const GOLDEN: Workflow<u32, u64> = Workflow::new("golden");
const WORK: Activity<u32, ()> = Activity::new("work");
const CHILD: Workflow<u32, u32> = Workflow::new("child");
const ASK: Update<u32, u32> = Update::new("ask");
const SECOND: Duration = Duration::from_secs(1);

/// Each journal, with its format and one triple for each time that its run began. A triple holds the numbers of the
/// first event, the last event, and the last event that was consumed.
const JOURNALS: [(&str, i64, &[[i64; 3]]); 6] = [
    (include_str!("golden/completed.journal"), 1, &[[1, 17, 13], [18, 29, 27]]),
    (include_str!("golden/cancelled.journal"), 1, &[[1, 9, 6]]),
    (include_str!("golden/terminated.journal"), 1, &[[1, 2, 1]]),
    (include_str!("golden/undone.journal"), 2, &[[1, 12, 11]]),
    (include_str!("golden/hinted.journal"), 3, &[[1, 10, 8]]),
    (include_str!("golden/rewound.journal"), 3, &[[1, 19, 18]]),
];

async fn golden(cx: Context, round: u32) -> Result<u64> {
    let mut base = 0;
    if round == 5 {
        let timer = cx.sleep(SECOND);
        cx.race(timer, cx.call(WORK, &1)).await?;
        return Ok(cx.child(CHILD, &1).await?.into());
    }
    if round == 4 {
        cx.call(WORK, &1).await?;
        let (number, reply) = cx.receive_update(ASK).await?;
        reply.send(&number);
        return Ok(number.into());
    }
    if round == 3 {
        let saga = cx.saga(async |saga| {
            saga.undo_of(cx.call(WORK.no_overlap(), &1), WORK, 11).await?;
            saga.undo_of(cx.call(WORK, &2), WORK, 12).await
        });
        if let Either::Second((number, reply)) = cx.race(saga, cx.receive_update(ASK)).await? {
            reply.send(&number);
        }
        return Ok(0);
    }
    if round == 1 && cx.changed("greet") {
        cx.now();
        cx.record("nothing", || Some(1))?;
        cx.timeout(SECOND, cx.call(WORK, &1)).await?;
        base = cx.any([1, 2].map(|input| cx.child(CHILD, &input))).await?;
    }
    let (number, reply) = cx.receive_update(ASK).await?;
    reply.send(&(base + number));
    if round == 1 {
        return cx.continue_as_new(GOLDEN, &2).await;
    }
    cx.both(cx.call(WORK, &number), cx.sleep(SECOND)).await?;
    Ok(cx.random())
}

fn lines(journal: &str) -> impl Iterator<Item = (&str, &str)> {
    journal.lines().map(|line| line.split_once(' ').unwrap())
}

#[test]
fn every_type_of_event_is_in_a_golden_journal() {
    // serde lists the variants when it is given one that it does not know.
    let complaint = Event::decode("?", "{}").unwrap_err().to_string();
    let types: BTreeSet<_> = complaint.split('`').skip(3).step_by(2).collect();
    assert_eq!(
        JOURNALS.iter().flat_map(|(journal, ..)| lines(journal)).map(|(name, _)| name).collect::<BTreeSet<_>>(),
        types
    );
}

#[test]
fn an_outline_says_what_its_whole_event_does() {
    for (name, fields) in JOURNALS.iter().flat_map(|(journal, ..)| lines(journal)) {
        let outline = crate::journal::EventSummary::new(Seq::FIRST, name, &fields[..fields.len().min(32)]);
        assert!(outline.agrees_with(&Event::decode(name, fields).unwrap()), "{name}");
    }
}

proptest::proptest! {
    #![proptest_config(durable_damage::seeded())]

    #[test]
    fn a_damaged_event_or_message_is_read_or_refused_within_bounds(line: proptest::sample::Index, damage in durable_damage::damage()) {
        let all: Vec<_> = JOURNALS.iter().flat_map(|(journal, ..)| lines(journal)).collect();
        let (name, fields) = *line.get(&all);
        let attempt = format!(r#"{{"attempt":{{"input":{fields},"policy":{{"attempts":3}},"origin":1}}}}"#);
        let append = format!(r#"{{"append":{{"{name}":{fields}}}}}"#);
        for good in [fields, &attempt, &append, r#"{"resume":{"seq":1}}"#] {
            assert!(good == fields || serde_json::from_str::<crate::rules::Body>(good).is_ok());
            let text = String::from_utf8_lossy(&damage.done_to(good.as_bytes())).into_owned();
            let most = durable_damage::peak_allocation(|| {
                crate::journal::EventSummary::new(Seq::FIRST, name, &text);
                Event::decode(name, &text).map(|event| event.encode()).ok();
                serde_json::from_str::<crate::rules::Body>(&text).ok();
            });
            assert!(most < 2048 + 8 * text.len(), "{most} bytes were allocated for {text}");
        }
    }
}

#[test]
fn events_are_written_as_they_were() {
    for (name, fields) in JOURNALS.iter().flat_map(|(journal, ..)| lines(journal)) {
        assert_eq!(Event::decode(name, fields).unwrap().encode(), (name.into(), fields.into()));
    }
}

#[test]
fn a_stub_is_written_as_it_was() {
    let input = format!(r#"{{"b": [1.10, null], "a": "{}"}}"#, "é".repeat(10_000));
    let event = Event::decode(
        "ActivityScheduled",
        &format!(r#"{{"step":1,"name":"work","input":{input},"policy":{{}},"build":"test"}}"#),
    );
    let body = event.unwrap().encode_to_store(3).body;
    let after_fields = body.split_once("\u{1e}").unwrap().1;
    assert_eq!(after_fields, "20088 ee7e0b8a678d097e74e05f7a32066da99a250c5f2ab185fec6d07e83027c934c");
}

#[test]
fn golden_journals_replay_to_the_same_ends() {
    for (journal, format, beginnings) in JOURNALS {
        let mut memory = Memory::new(Code::new(golden), GOLDEN.name(), Json::default());
        memory.head_mut().format = format;
        let entry = |(seq, (name, fields))| Entry {
            seq: Seq(seq),
            at: Timestamp(0),
            event: Event::decode(name, fields).unwrap(),
        };
        memory.entries = (1..).zip(lines(journal)).map(entry).collect();
        for [first, last, consumed] in beginnings.iter().map(|seqs| seqs.map(Seq)) {
            memory.head_mut().consumed = consumed;
            let ending =
                memory.entries[last.0 as usize..].first().unwrap_or(&memory.entries[last.0 as usize - 1]).event.clone();
            let mut journal = memory.journal(first, last);
            if let Event::ExecutionTerminated { .. } = ending {
                assert_eq!(memory.fresh().inspect(journal), Ok(()));
                continue;
            }
            // With all but its ending in the journal, the ending is all that is left to decide.
            journal.entries.retain(|entry| entry.event != ending);
            journal.consumed = consumed.previous();
            assert_eq!(memory.fresh().advance(journal, Timestamp(0)).unwrap().decisions, [ending]);
        }
    }
}
