//! Decides which interpreter gets which work, and how many interpreters there should be. The scheduler is pure: the
//! pool starts and stops the processes.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

/// An interpreter that is not needed is removed once it has been idle for this long.
pub(super) const LONGEST_IDLE: Duration = Duration::from_secs(60);
/// No replacement starts while this many interpreters are stuck. So many point to an overloaded host, and not to one
/// bad run.
const MOST_STUCK: usize = 4;
/// How many interpreters start at once. The bound keeps a moment's delay from starting dozens.
const MOST_STARTING: usize = 2;
/// If interpreters have one slot, and an attempt has held a slot for this long, all the missing ones start at once.
const LONG_ATTEMPT: Duration = Duration::from_millis(150);

/// The class of work that an interpreter is kept for. An interpreter stays with its tenant, so that no tenant meets
/// what another has leaked or left running.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::apps) enum Tenant {
    /// Ordinary attempts, or workflows.
    Shared,
    /// The at-most-once attempts of one activity.
    Activity(Arc<str>),
    /// Attempts that are suspected of killing interpreters. Each runs alone in its interpreter.
    Alone,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// How many interpreters are kept for [`Tenant::Shared`].
    pub min: usize,
    pub max: usize,
    /// How many reservations each interpreter can hold at once.
    pub slots: usize,
    /// An interpreter is replaced once it has been reserved this many times.
    pub uses: u32,
    /// Whether reservations hold copies of workflows. Copies can be rebuilt, and are best kept in one interpreter.
    pub holds_copies: bool,
}

pub(super) struct Scheduler<I> {
    pub limits: Limits,
    members: Vec<PoolEntry<I>>,
    /// For each tenant, how many requests for a reservation have waited for too long.
    starved: BTreeMap<Tenant, usize>,
    pub starting: usize,
    pub can_start: bool,
    /// Whether to keep a spare warm. A spare is an interpreter that has no tenant.
    pub wants_spare: bool,
}

pub(super) struct PoolEntry<I> {
    pub interpreter: I,
    /// The interpreter's tenant, or `None` for a spare.
    tenant: Option<Tenant>,
    pub load: usize,
    uses: u32,
    last_used: Instant,
    /// Whether the interpreter has a new tenant, while `load` still counts the former tenant's reservations.
    is_changing_hands: bool,
    /// Whether the interpreter has stopped answering, and so gets no work.
    pub is_stuck: bool,
    /// Whether the interpreter is to be replaced. It serves until its replacement is warm.
    pub is_due_for_recycling: bool,
}

impl<I> PoolEntry<I> {
    fn serves(&self, tenant: &Tenant) -> bool {
        self.tenant.as_ref() == Some(tenant) && !self.is_stuck
    }

    fn is_spare(&self) -> bool {
        self.tenant.is_none() && !self.is_stuck
    }

    fn has_room(&self, slots: usize) -> bool {
        self.load == 0 || self.load < slots && !self.is_changing_hands
    }
}

impl<I> Scheduler<I> {
    pub fn new(limits: Limits) -> Self {
        Self { limits, members: Vec::new(), starved: BTreeMap::new(), starting: 0, can_start: true, wants_spare: false }
    }

    /// Adds a new interpreter. Returns the interpreter that it replaces, if one was due for recycling.
    pub fn add(&mut self, interpreter: I, now: Instant) -> Option<I> {
        let replaced = self.members.iter().position(|it| it.is_due_for_recycling).map(|it| self.members.remove(it));
        self.members.push(PoolEntry {
            interpreter,
            tenant: replaced.as_ref().and_then(|it| it.tenant.clone()),
            load: 0,
            uses: 0,
            last_used: now,
            is_changing_hands: false,
            is_stuck: false,
            is_due_for_recycling: false,
        });
        replaced.map(|it| it.interpreter)
    }

    pub fn retain(&mut self, keeps: impl Fn(&I) -> bool) {
        self.members.retain(|member| keeps(&member.interpreter));
    }

    pub fn find(&mut self, is_it: impl Fn(&I) -> bool) -> Option<&mut PoolEntry<I>> {
        self.members.iter_mut().find(|member| is_it(&member.interpreter))
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Whether no interpreter can be given work at present.
    pub fn is_cold(&self) -> bool {
        self.members.iter().all(|member| member.is_stuck)
    }

    pub fn count_starved(&mut self, tenant: &Tenant, change: isize) {
        let count = self.starved.entry(tenant.clone()).or_default();
        *count = count.saturating_add_signed(change);
        self.starved.retain(|_, count| *count > 0);
    }

    /// Reserves room in an interpreter. The reservation lasts until the caller lowers that entry's `load`.
    pub fn reservation(&mut self, tenant: &Tenant, now: Instant) -> Option<&I> {
        let index = self.own(tenant).or_else(|| self.acquire(tenant))?;
        let member = &mut self.members[index];
        (member.load, member.uses) = (member.load + 1, member.uses.saturating_add(1));
        (member.last_used, member.is_changing_hands) = (now, false);
        member.is_due_for_recycling |= member.uses >= self.limits.uses;
        Some(&member.interpreter)
    }

    fn slots(&self, tenant: &Tenant) -> usize {
        if *tenant == Tenant::Alone { 1 } else { self.limits.slots }
    }

    /// Picks one of the tenant's own interpreters that has room. The oldest wins a tie, so that interpreters which are
    /// not needed fall idle.
    fn own(&self, tenant: &Tenant) -> Option<usize> {
        let members = self.members.iter().enumerate();
        let with_room = members.filter(|(_, it)| it.serves(tenant) && it.has_room(self.slots(tenant)));
        with_room.min_by_key(|(_, it)| if self.limits.holds_copies { 0 } else { it.load }).map(|(index, _)| index)
    }

    /// Gives a tenant a spare, or another tenant's interpreter if no more can start. Returns the interpreter's index if
    /// it has room at once.
    fn acquire(&mut self, tenant: &Tenant) -> Option<usize> {
        let is_starved = self.starved.contains_key(tenant);
        let mut own = self.members.iter().filter(|it| it.serves(tenant)).peekable();
        // A tenant that has an interpreter gets another only when starved, since quick attempts can take turns.
        if own.peek().is_some() && (!is_starved || own.any(|it| it.is_changing_hands && it.load > 0)) {
            return None;
        }
        let can_grow = self.starting > 0 || self.can_start && self.members.len() < self.limits.max;
        let can_yield = |it: &PoolEntry<I>| match it.load {
            0 => true,
            _ => is_starved && self.limits.slots > 1 && !it.is_changing_hands,
        };
        let others = self.members.iter().enumerate().filter(|(_, it)| !it.is_stuck && !it.serves(tenant));
        let available = others.filter(|(_, it)| it.is_spare() || !can_grow && can_yield(it));
        let (index, _) = available.min_by_key(|(_, it)| (!it.is_spare(), it.load, it.last_used))?;
        let member = &mut self.members[index];
        (member.tenant, member.is_changing_hands) = (Some(tenant.clone()), true);
        (member.load == 0).then_some(index)
    }

    fn count(&self, such: impl Fn(&PoolEntry<I>) -> bool) -> usize {
        self.members.iter().filter(|member| such(member)).count()
    }

    /// Removes one interpreter that has long been idle, and is not needed.
    pub fn remove_idle(&mut self, now: Instant) -> Option<I> {
        let is_idle = |it: &PoolEntry<I>| {
            (it.load == 0 || self.limits.holds_copies) && !it.is_stuck && now - it.last_used > LONGEST_IDLE
        };
        let is_needed = |member: &PoolEntry<I>| match member.tenant {
            Some(Tenant::Shared) => self.count(|it| it.serves(&Tenant::Shared)) <= self.limits.min,
            Some(_) => false,
            None => self.count(PoolEntry::is_spare) <= usize::from(self.wants_spare),
        };
        let index = self.members.iter().rposition(|it| is_idle(it) && !is_needed(it))?;
        Some(self.members.remove(index).interpreter)
    }

    /// Assigns spares to [`Tenant::Shared`] until it has its minimum. Returns how many more interpreters to start.
    pub fn balance(&mut self, now: Instant) -> usize {
        let mut shared = self.limits.min.saturating_sub(self.count(|it| it.serves(&Tenant::Shared)));
        while shared > 0
            && let Some(spare) = self.members.iter_mut().find(|it| it.is_spare())
        {
            (spare.tenant, shared) = (Some(Tenant::Shared), shared - 1);
        }
        let mut others = 0;
        for (tenant, &waiting) in self.starved.iter().filter(|(tenant, _)| self.own(tenant).is_none()) {
            let wanted = waiting.div_ceil(self.slots(tenant));
            if *tenant == Tenant::Shared { shared = shared.max(wanted) } else { others += wanted }
        }
        let lacking = (shared + others.max(self.wants_spare.into())).saturating_sub(self.count(PoolEntry::is_spare));
        let room = match self.count(|it| it.is_stuck) {
            MOST_STUCK.. => 0,
            // A stuck interpreter with no work is about to be killed, so it does not count towards the maximum.
            _ => self.limits.max.saturating_sub(self.count(|it| !it.is_stuck || it.load > 0)),
        };
        let wanted = lacking.min(room) + self.count(|it| it.is_due_for_recycling);
        let is_long = |member: &PoolEntry<I>| member.load > 0 && now - member.last_used > LONG_ATTEMPT;
        let all_at_once = self.limits.slots == 1 && self.members.iter().any(is_long);
        let at_once = if all_at_once { usize::MAX } else { MOST_STARTING.max(self.limits.min) };
        if self.can_start { wanted.min(at_once).saturating_sub(self.starting) } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scheduler(max: usize, slots: usize, members: u32) -> Scheduler<u32> {
        let mut scheduler = Scheduler::new(Limits { min: 1, max, slots, uses: u32::MAX, holds_copies: false });
        (0..members).for_each(|number| assert_eq!(scheduler.add(number, Instant::now()), None));
        assert_eq!(scheduler.balance(Instant::now()), 0);
        scheduler
    }

    fn reservation(scheduler: &mut Scheduler<u32>, tenant: &Tenant) -> Option<u32> {
        scheduler.reservation(tenant, Instant::now()).copied()
    }

    #[test]
    fn an_at_most_once_activity_shares_with_no_other_even_when_idle() {
        let (mut scheduler, charge) = (scheduler(8, usize::MAX, 2), Tenant::Activity("charge".into()));
        let refund = Tenant::Activity("refund".into());
        assert_eq!([&charge, &charge, &refund].map(|it| reservation(&mut scheduler, it)), [Some(1), Some(1), None]);
        scheduler.count_starved(&refund, 5);
        assert_eq!((reservation(&mut scheduler, &refund), scheduler.balance(Instant::now())), (None, 1));
        assert_eq!(reservation(&mut scheduler, &Tenant::Shared), Some(0));
    }

    #[test]
    fn at_the_maximum_tenants_take_turns_and_never_share() {
        let (mut scheduler, charge) = (scheduler(1, usize::MAX, 1), Tenant::Activity("charge".into()));
        assert_eq!([&Tenant::Shared, &charge].map(|it| reservation(&mut scheduler, it)), [Some(0), None]);
        scheduler.count_starved(&charge, 1);
        scheduler.count_starved(&Tenant::Shared, 1);
        assert_eq!([&charge, &Tenant::Shared, &charge].map(|it| reservation(&mut scheduler, it)), [None; 3]);
        scheduler.find(|_| true).unwrap().load = 0;
        assert_eq!([&charge, &Tenant::Shared].map(|it| reservation(&mut scheduler, it)), [Some(0), None]);
    }

    #[test]
    fn a_stuck_interpreter_gets_a_successor_unless_many_are_stuck() {
        let mut scheduler = scheduler(32, usize::MAX, 1);
        for number in 0..MOST_STUCK as u32 {
            assert_eq!(reservation(&mut scheduler, &Tenant::Shared), Some(number));
            scheduler.find(|it| *it == number).unwrap().is_stuck = true;
            assert!(scheduler.is_cold());
            assert_eq!(scheduler.balance(Instant::now()), usize::from(number + 1 < MOST_STUCK as u32));
            scheduler.add(number + 1, Instant::now());
        }
    }

    #[test]
    fn only_the_minimum_and_the_spare_outlast_a_quiet_spell() {
        let mut scheduler = scheduler(8, usize::MAX, 4);
        scheduler.wants_spare = true;
        assert_eq!(reservation(&mut scheduler, &Tenant::Alone), Some(1));
        scheduler.find(|it| *it == 1).unwrap().load = 0;
        let later = Instant::now() + LONGEST_IDLE * 2;
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| scheduler.remove_idle(later))), [3, 1]);
    }
}
