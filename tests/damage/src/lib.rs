//! For the property tests of decoders: random damage to a good input, and a gauge of the memory that a call takes.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

/// Places, each with how many bytes to take out there and what to put in.
#[derive(Clone, Debug)]
pub struct Damage(Vec<(Index, usize, Vec<u8>)>);

/// One to three edits, some of which insert the punctuation of JSON and TOML.
pub fn damage() -> impl Strategy<Value = Damage> {
    let tokens =
        ["\"", "'", "[", "]", "{", "}", ",", "=", ":", "\n", "\\u", "null", "-1", "1e999", "99999999999999999999"];
    let token = (prop::sample::select(tokens.to_vec()), prop_oneof![4 => Just(1), 1 => 1..500usize]);
    let inserted =
        prop_oneof![prop::collection::vec(any::<u8>(), 0..4), token.prop_map(|(it, times)| it.repeat(times).into())];
    prop::collection::vec((any::<Index>(), 0..12usize, inserted), 1..4).prop_map(Damage)
}

/// Makes a property test take the same course each time.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 1000, failure_persistence: None, ..Default::default() }
}

impl Damage {
    /// A damaged copy.
    pub fn done_to(&self, good: &[u8]) -> Vec<u8> {
        let mut bytes = good.to_vec();
        for (place, removed, inserted) in &self.0 {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted.iter().copied());
        }
        bytes
    }
}

thread_local! {
    /// What this thread has allocated and not freed, and the most that that has been.
    static GAUGE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

/// The most bytes that `call` had allocated at once.
pub fn peak_allocation(call: impl FnOnce()) -> usize {
    GAUGE.set((0, 0));
    call();
    GAUGE.get().1 as usize
}

struct Gauged;

#[global_allocator]
static ALLOCATOR: Gauged = Gauged;

// SAFETY: each call goes to the system's allocator unchanged, and the gauge allocates nothing.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Gauged {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (now, most) = GAUGE.get();
        GAUGE.set((now + layout.size() as isize, most.max(now + layout.size() as isize)));
        // SAFETY: the caller's promises are those that the system's allocator asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (now, most) = GAUGE.get();
        GAUGE.set((now - layout.size() as isize, most));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}
