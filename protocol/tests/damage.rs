//! The decoder, on frames that have been damaged at random.

use durable_damage::{damage, peak_allocation, seeded};
use durable_protocol::{Decoder, Down, Heartbeat, MAX_FRAME, Up, encode, greeting};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_frame_is_read_or_refused_within_bounds(damage in damage()) {
        let heartbeat = Heartbeat { messages: vec![("timer".into(), "handled".into(), 3)], ..Heartbeat::default() };
        let frames = [Up::Heartbeat(heartbeat), Up::Failed { message: "no".into() }, Up::Runs(Default::default())];
        let bytes = [greeting().to_vec(), damage.done_to(&frames.map(|frame| encode(&frame).unwrap()).concat())].concat();
        let most = peak_allocation(|| {
            let (mut up, mut down, mut input) = (Decoder::<Up>::default(), Decoder::<Down>::default(), [&bytes[..]; 2]);
            while let Ok(Some(_)) = up.decode(&mut input[0]) {}
            while let Ok(Some(_)) = down.decode(&mut input[1]) {}
        });
        // serde sets aside up to a mebibyte for a list, on the word of its length alone.
        prop_assert!(most <= 2 * (1 << 20) + 2 * MAX_FRAME, "{most} bytes were allocated");
    }
}
