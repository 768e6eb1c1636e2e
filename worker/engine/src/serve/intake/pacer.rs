//! How much one role takes, and how often it looks. This is pure: events and the time go in, and decisions come out.

use std::time::Duration;

use durable_core::timings;
use durable_protocol::Role;
use tokio::time::Instant;

/// The most resumes and timers that a worker holds, and the most messages in one take.
const MAX_BATCH: usize = 256;
/// How long a peek is put off after a take that showed its lanes to be empty, or to have a backlog.
const SECOND_PEEK: Duration = Duration::from_millis(25);
const MOST_PER_SLOT: usize = 8;
pub(super) const SHORTEST_POLL: Duration = Duration::from_millis(4);

pub(super) struct Pacer {
    role: Role,
    slots: usize,
    /// How many attempts to take at once, if they have lately been so quick that this is more than there are slots.
    prefetch: usize,
    last_took: Instant,
    peeked: Instant,
    /// The lanes of a take that was full. They need no peek.
    backlog: Option<Vec<usize>>,
    /// How many attempts the last take brought, and when, if that left no slot free.
    filled: Option<(usize, Instant)>,
    /// When it last told a sibling of what it had no room for.
    passed_on: Option<Instant>,
}

/// What a worker has on its hands.
#[derive(Clone, Copy)]
pub(super) struct Load {
    /// The role's messages in hand.
    pub held: usize,
    /// Attempts that have a slot.
    pub running: usize,
    /// The most that it may take, for other reasons.
    pub allowed: u64,
}

/// How a take went.
pub(super) struct ClaimReport {
    pub count: usize,
    pub asked: usize,
    /// How many lanes it asked.
    pub lanes: usize,
    /// Those that may have more.
    pub open: Vec<usize>,
    pub bound: Bound,
}

/// What, besides its room, may have kept a take from bringing more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Nothing,
    /// A limit, or the room for commands or for large messages.
    Scarcity,
    /// A worker holds one suspect at a time.
    Poison,
}

/// How a worker that has nothing to do will hear of more.
#[derive(Clone, Copy, Debug)]
pub(super) enum WakeSource {
    /// The database wakes it, and it polls in case a wake-up is lost.
    WakeListener,
    /// The same, where a sibling does that polling, and on a server the listening too.
    WakeListenerAndSibling,
    /// Nothing wakes it for a client's work, or another host's.
    PollOnly,
    /// The same, where a sibling of its role polls more often.
    PollAndSibling,
    /// The same, for a role that seldom has such work; or it has no room, and takes no wake-ups.
    Spare,
}

impl Pacer {
    pub fn new(role: Role, slots: usize, now: Instant) -> Self {
        Self { role, slots, prefetch: 0, last_took: now, peeked: now, backlog: None, filled: None, passed_on: None }
    }

    pub fn room(&self, Load { held, running, allowed }: Load) -> usize {
        let room = match self.role {
            Role::Journal => MAX_BATCH.saturating_sub(held),
            // A finished attempt frees its slot at once, but only so many may wait for their commit.
            Role::Activity => {
                let wanted = if running <= self.slots / 2 { self.slots.max(self.prefetch) } else { self.slots };
                wanted.saturating_sub(running).min((4 * wanted).saturating_sub(held))
            }
        };
        room.min(allowed.min(MAX_BATCH as u64) as usize)
    }

    /// For as soon as there is room, which shows how quickly the last take was worked through.
    pub fn has_room(&mut self, now: Instant) {
        if let Some((count, message)) = self.filled.take() {
            let prefetch = (count as f64 * timings::WORK_PER_CLAIM.div_duration_f64(now - message)) as usize;
            self.prefetch = prefetch.min(2 * count).min(MOST_PER_SLOT * self.slots);
        } else if now - self.last_took > 10 * timings::WORK_PER_CLAIM {
            self.prefetch = 0;
        }
    }

    /// The lanes to take from with no peek. `None` says to peek now.
    pub fn backlog(&mut self, now: Instant) -> Option<Vec<usize>> {
        let backlog = self.backlog.take().filter(|_| now - self.peeked < SECOND_PEEK);
        if backlog.is_none() {
            self.peeked = now;
        }
        backlog
    }

    /// Whether to tell a sibling of what there is no room for. Two that kept telling each other would never rest.
    pub fn passes_on(&mut self, now: Instant) -> bool {
        let passes = self.passed_on.is_none_or(|told| now - told > SECOND_PEEK);
        self.passed_on = if passes { Some(now) } else { self.passed_on };
        passes
    }

    /// Gives how long to rest before the next peek, if at all.
    pub fn took(
        &mut self,
        ClaimReport { count, asked, lanes, open, bound }: ClaimReport,
        now: Instant,
    ) -> Option<Duration> {
        self.backlog = (count == asked && bound != Bound::Poison && !open.is_empty()).then_some(open);
        if count > 0 {
            self.last_took = now;
        }
        // Every lane gave less than its share, so all are empty. A peek would only compete with what was just taken.
        ((1..asked / lanes).contains(&count) && bound == Bound::Nothing).then_some(SECOND_PEEK)
    }

    /// For a take of `count` that has left no room.
    pub fn filled(&mut self, count: usize, now: Instant) {
        self.filled = (self.role == Role::Activity).then_some((count, now));
    }

    /// How long to wait for word of work before looking anyway.
    pub fn poll_interval(&self, wake_source: WakeSource, now: Instant) -> Duration {
        match wake_source {
            WakeSource::WakeListener => timings::LONGEST_POLL,
            WakeSource::WakeListenerAndSibling => timings::BACKUP_POLL,
            WakeSource::PollOnly => ((now - self.last_took) / 8).clamp(SHORTEST_POLL, timings::POLL_WITHOUT_NOTIFY),
            WakeSource::PollAndSibling => {
                ((now - self.last_took) / 8).clamp(timings::POLL_WITHOUT_NOTIFY, timings::LONGEST_POLL)
            }
            WakeSource::Spare => timings::POLL_WITHOUT_NOTIFY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An event, with the decision that it must get. Times are in milliseconds.
    enum Case {
        After(u64),
        Room { held: usize, running: usize, allowed: u64, is: usize },
        HasRoom,
        Filled(usize),
        ClaimReport { count: usize, asked: usize, lanes: usize, bound: Bound, rests: Option<u64> },
        Peeks(bool),
        PassesOn(bool),
        Polls(WakeSource, u64),
    }
    use Case::*;

    const fn room(held: usize, running: usize, is: usize) -> Case {
        Room { held, running, allowed: u64::MAX, is }
    }

    const fn took(count: usize, asked: usize, rests: Option<u64>) -> Case {
        Case::ClaimReport { count, asked, lanes: 1, bound: Bound::Nothing, rests }
    }

    #[track_caller]
    fn check(role: Role, lines: &[Case]) {
        let (mut now, ms) = (Instant::now(), Duration::from_millis);
        let mut pacer = Pacer::new(role, 8, now);
        for (index, line) in lines.iter().enumerate() {
            match *line {
                After(wait) => now += ms(wait),
                Room { held, running, allowed, is } => {
                    assert_eq!(pacer.room(Load { held, running, allowed }), is, "line {index}");
                }
                HasRoom => pacer.has_room(now),
                Filled(count) => pacer.filled(count, now),
                Case::ClaimReport { count, asked, lanes, bound, rests } => {
                    let took = super::ClaimReport { count, asked, lanes, open: vec![0], bound };
                    assert_eq!(pacer.took(took, now), rests.map(ms), "line {index}");
                }
                Peeks(peeks) => assert_eq!(pacer.backlog(now).is_none(), peeks, "line {index}"),
                PassesOn(passes) => assert_eq!(pacer.passes_on(now), passes, "line {index}"),
                Polls(wake_source, interval) => {
                    assert_eq!(pacer.poll_interval(wake_source, now), ms(interval), "line {index}")
                }
            }
        }
    }

    #[test]
    fn room_is_what_is_free_within_every_bound() {
        let only = |allowed, is| Room { held: 0, running: 0, allowed, is };
        check(
            Role::Activity,
            &[room(0, 0, 8), room(5, 5, 3), room(8, 8, 0), room(30, 0, 2), room(32, 0, 0), only(3, 3)],
        );
        check(Role::Journal, &[room(0, 8, 256), room(250, 0, 6), room(256, 0, 0), only(0, 0)]);
    }

    #[test]
    fn quick_attempts_are_taken_ahead_twice_as_many_each_time_up_to_eight_a_slot() {
        let round = |count, next| [Filled(count), After(1), HasRoom, room(0, 0, next)];
        let rounds = [round(8, 16), round(16, 32), round(32, 64), round(64, 64)];
        check(Role::Activity, rounds.as_flattened());
    }

    #[test]
    fn taking_ahead_stops_when_attempts_are_slow_or_few_or_the_slots_are_busy() {
        let after = |rest: [Case; 3]| Vec::from_iter([Filled(8), After(1), HasRoom].into_iter().chain(rest));
        check(Role::Activity, &after([room(4, 4, 12), room(5, 5, 3), room(8, 8, 0)]));
        check(Role::Activity, &after([After(300), HasRoom, room(0, 0, 16)]));
        check(Role::Activity, &after([After(401), HasRoom, room(0, 0, 8)]));
        check(Role::Activity, &[Filled(16), After(64), HasRoom, room(0, 0, 10)]);
        check(Role::Activity, &[Filled(16), After(200), HasRoom, room(0, 0, 8)]);
    }

    #[test]
    fn a_full_claim_needs_no_peek_for_a_while() {
        let full = || took(8, 8, None);
        check(Role::Activity, &[Peeks(true), full(), After(20), Peeks(false), full(), After(5), Peeks(true)]);
        check(Role::Activity, &[Peeks(true), took(7, 8, Some(25)), Peeks(true)]);
        let poison = Case::ClaimReport { count: 1, asked: 1, lanes: 1, bound: Bound::Poison, rests: None };
        check(Role::Activity, &[Peeks(true), poison, Peeks(true)]);
    }

    #[test]
    fn only_a_take_that_surely_emptied_its_lanes_is_followed_by_a_rest() {
        let of_two = |count, bound, rests| Case::ClaimReport { count, asked: 8, lanes: 2, bound, rests };
        let lines = [
            of_two(3, Bound::Nothing, Some(25)),
            of_two(4, Bound::Nothing, None),
            of_two(0, Bound::Nothing, None),
            of_two(3, Bound::Scarcity, None),
        ];
        check(Role::Journal, &lines);
    }

    #[test]
    fn word_is_passed_on_at_most_once_in_a_while() {
        check(Role::Activity, &[PassesOn(true), After(25), PassesOn(false), After(1), PassesOn(true), PassesOn(false)]);
    }

    #[test]
    fn with_no_bell_polls_thin_out_as_work_stays_away() {
        let polls = |interval| Polls(WakeSource::PollOnly, interval);
        check(Role::Journal, &[polls(4), After(400), polls(50), After(4000), polls(100), took(1, 1, None), polls(4)]);
        let polls = |interval| Polls(WakeSource::PollAndSibling, interval);
        check(Role::Activity, &[polls(100), After(1600), polls(200), After(9000), polls(450)]);
        check(
            Role::Journal,
            &[
                Polls(WakeSource::WakeListener, 450),
                Polls(WakeSource::WakeListenerAndSibling, 3000),
                Polls(WakeSource::Spare, 100),
            ],
        );
    }
}
