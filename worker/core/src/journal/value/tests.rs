use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fmt::Debug,
    net::IpAddr,
    ops::RangeInclusive,
    sync::Arc,
    time::{Duration, SystemTime},
};

use fastrand::Rng;
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::plain::is_plain;
use crate::journal::{Json, STRICT_FORMAT};

trait Sendable: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Sendable for T {}

macro_rules! types {
    ($($item:item)+) => {$(#[derive(Debug, PartialEq, Serialize, Deserialize)] $item)+};
}

fn send<T: Sendable>(value: &T) -> Result<Json, String> {
    Json::send("input", value, STRICT_FORMAT).map_err(|invalid| invalid.to_string())
}

fn receive<T: Sendable>(json: &str) -> Result<T, String> {
    json.parse::<Json>().unwrap().receive("input", STRICT_FORMAT).map_err(|invalid| invalid.to_string())
}

#[track_caller]
fn passes<T: Sendable>(value: T) {
    let json = send(&value).unwrap();
    assert_eq!(json.as_str(), serde_json::to_string(&value).unwrap());
    assert_eq!(receive(json.as_str()), Ok(value));
}

#[track_caller]
fn is_refused<T: Debug>(outcome: Result<T, String>, cause: &str) {
    let error = outcome.unwrap_err();
    assert!(error.contains(cause), "{error}");
}

fn hundredfold<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    u32::deserialize(deserializer).map(|units| units.wrapping_mul(100))
}

types! {
    struct Holder<T> { held: T }
    struct Wrapper<T>(T);
    struct Price { #[serde(deserialize_with = "hundredfold")] cents: u32 }
    struct OneSided { #[serde(default, rename(serialize = "amount"))] cents: u32 }
    struct Unread { #[serde(skip_deserializing)] cents: u32 }
    struct Skipping { id: u64, #[serde(skip)] note: String }
    struct Sparse<T> { #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")] some: Option<T> }
    struct Flat<T> { id: u8, #[serde(flatten)] rest: Holder<T> }
    enum External<T> { Unit, Newtype(T), Tuple(T, u8), Struct { held: T } }
    #[serde(tag = "type")]
    enum Internal<T> { Unit, Struct { held: T } }
    struct Twin { held: u8 }
    #[serde(untagged)]
    enum Either { First(Twin), Second(Holder<u8>) }
    #[serde(untagged)]
    enum Completion { Approved { by: u8 }, Rejected { by: u8 }, Deferred { by: u8, days: u8 } }
    struct Delete { #[serde(alias = "dir")] path: String, #[serde(default)] dry_run: bool }
}

#[test]
fn ordinary_values_pass_as_the_json_that_they_always_were() {
    types! {
        #[repr(C)]
        struct Padded { a: u8, b: u64, c: u8 }
        struct Empty {}
        struct Encoded { #[serde(with = "uuid::serde::simple")] id: uuid::Uuid, more: u8 }
    }
    passes((Padded { a: 1, b: 2, c: 3 }, Empty {}, Encoded { id: uuid::Uuid::max(), more: 1 }));
    passes((Duration::from_millis(1500), SystemTime::UNIX_EPOCH, IpAddr::from([10, 0, 0, 1])));
    passes(Holder::<(RangeInclusive<u32>, Result<u8, String>)> { held: (1..=3, Err("no".into())) });
    passes(Cow::<str>::Borrowed("text"));
    passes(Holder { held: (u128::MAX, -0.0, f32::MIN_POSITIVE, json!({"a": [1.5, null]})) });
    passes(Holder { held: BTreeMap::from([(2, Wrapper('é')), (10, Wrapper('"'))]) });
    passes(Holder { held: BTreeSet::from([2, 10]) });
    passes((Completion::Approved { by: 1 }, Sparse::<u8> { some: None }, Flat { id: 1, rest: Holder { held: 0.1 } }));
}

#[test]
fn json_passes_unread() {
    types! {
        #[serde(transparent)]
        struct Bare(Json);
    }
    let json = || r#"{"b": 1.10, "a": 1e999}"#.parse::<Json>().unwrap();
    passes(json());
    passes(Holder { held: (json(), Bare(json())) });
}

#[test]
fn a_value_that_would_arrive_as_another_is_refused_with_its_path() {
    is_refused(send(&Holder { held: vec![1.0, f64::NAN] }), "`held[1]` is NaN or infinite");
    is_refused(send(&Some(f32::INFINITY)), "it is NaN or infinite");
    is_refused(send(&Holder { held: Some(None::<u8>) }), "`held` is Some of a null");
    is_refused(send(&[Price { cents: 500 }]), "`[0].cents` is 500, and would be read as 50000");
    is_refused(send(&OneSided { cents: 4900 }), "`amount` is 4900, and would be read as 0");
    is_refused(send(&Unread { cents: 4900 }), "`cents` is 4900, and would be read as 0");
    is_refused(send(&vec![Skipping { id: 1, note: "a".into() }]), "Skipping has a field that serde skips");
    is_refused(send(&Completion::Deferred { by: 1, days: 2 }), "`days` would be lost");
    is_refused(send(&Completion::Rejected { by: 1 }), "it would be read as another variant");
    is_refused(send(&[Either::Second(Holder { held: 1 })]), r#"`[0]` is {"held":1} (Holder), and would be read as"#);
}

#[test]
fn equal_sets_give_equal_json() {
    let set = || (0..20).collect::<HashSet<u8>>();
    let sent = || send(&(set(), Arc::new(set()), Internal::Struct { held: vec![set()] })).unwrap();
    assert_eq!(sent(), sent());
}

#[test]
fn a_misspelt_key_is_refused_while_its_field_would_take_the_default() {
    types! {
        #[serde(tag = "type")]
        enum Command { Delete(Delete) }
        struct Job { #[serde(flatten)] delete: Delete }
        struct Open { #[serde(default)] dry_run: bool, #[serde(flatten)] others: BTreeMap<String, Value> }
    }
    let both = r#"has the unknown key "dryRun", and lacks "dry_run""#;
    let misspelt = r#"{"type": "Delete", "dir": "/", "dryRun": true }"#;
    is_refused(receive::<Delete>(misspelt), both);
    is_refused(receive::<Command>(misspelt), both);
    is_refused(receive::<Job>(misspelt), both);
    is_refused(receive::<Holder<Vec<Delete>>>(&format!(r#"{{"held": [{misspelt}]}}"#)), &format!("`held[0]` {both}"));
    is_refused(receive::<Sparse<u8>>(r#"{"sum": 1}"#), r#"unknown key "sum", and lacks "some""#);

    receive::<Open>(misspelt).unwrap();
    receive::<Unread>(r#"{"other": 1}"#).unwrap();
    receive::<HashMap<IpAddr, u8>>(r#"{"0::1": 1}"#).unwrap();
    for harmless in [r#"{"path": "/"}"#, r#"{"dir": "/"}"#, r#"{"dir": "/", "dry_run": true, "added": 1}"#] {
        receive::<Delete>(harmless).unwrap();
        receive::<Job>(harmless).unwrap();
    }
}

#[test]
fn a_decimal_from_outside_is_exact_or_refused() {
    fn through_a_float<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        f64::deserialize(deserializer).map(|float| float.to_string())
    }
    types! {
        struct Decimal(#[serde(deserialize_with = "through_a_float")] String);
    }
    assert_eq!(receive("1234567890123.450"), Ok(Decimal("1234567890123.45".into())));
    is_refused(receive::<Decimal>("1234567890123456.789"), "send it as a string");
}

#[test]
fn runs_of_earlier_formats_refuse_nothing_new() {
    assert_eq!(Json::send("input", &f64::NAN, STRICT_FORMAT - 1).unwrap().as_str(), "null");
    let misspelt: Json = r#"{"path": "/", "dryRun": true}"#.parse().unwrap();
    assert!(!misspelt.receive::<Delete>("input", STRICT_FORMAT - 1).unwrap().dry_run);
}

#[test]
fn plain_types_skip_the_checks() {
    assert!(is_plain::<(Vec<String>, BTreeMap<u8, [bool; 2]>, Value, Json, &str, ())>());
    assert!(!is_plain::<Vec<f64>>() && !is_plain::<Option<u8>>() && !is_plain::<Vec<Price>>());
}

trait Generated: Sendable {
    /// Sets `lossy` if the value may be one that JSON cannot carry.
    fn generate(rng: &mut Rng, lossy: &mut bool) -> Self;
}

macro_rules! generated {
    ($($type:ty $(where $inner:ident)? => |$rng:ident, $lossy:pat_param| $make:expr;)+) => {$(
        impl$(<$inner: Generated>)? Generated for $type {
            fn generate($rng: &mut Rng, $lossy: &mut bool) -> Self {
                $make
            }
        }
    )+};
}

generated! {
    i64 => |rng, _| rng.i64(..);
    String => |rng, _| (0..rng.u8(..4)).map(|_| rng.char(..)).collect();
    HashSet<u8> => |rng, _| (0..rng.u8(..6)).map(|_| rng.u8(..)).collect();
    f64 => |rng, lossy| {
        let float = if rng.u8(..10) == 0 { f64::NAN } else { f64::from_bits(rng.u64(..)) };
        *lossy |= !float.is_finite();
        float
    };
    Price => |rng, lossy| {
        let cents = rng.u32(..2);
        *lossy |= cents > 0;
        Price { cents }
    };
    Completion => |rng, lossy| {
        // `Rejected` is left out: inside another value, nothing that serde says tells it from `Approved`.
        let is_deferred = rng.bool();
        *lossy |= is_deferred;
        if is_deferred { Completion::Deferred { by: 1, days: 2 } } else { Completion::Approved { by: 1 } }
    };
    Option<T> where T => |rng, lossy| {
        let value = rng.bool().then(|| T::generate(rng, lossy));
        *lossy |= value.as_ref().is_some_and(|inner| json!(inner).is_null());
        value
    };
    Vec<T> where T => |rng, lossy| (0..rng.u8(..3)).map(|_| T::generate(rng, lossy)).collect();
    HashMap<String, T> where T => |rng, lossy| {
        (0..rng.u8(..3)).map(|_| (String::generate(rng, lossy), T::generate(rng, lossy))).collect()
    };
    Flat<T> where T => |rng, lossy| Flat { id: rng.u8(..), rest: Holder { held: T::generate(rng, lossy) } };
    Internal<T> where T => |rng, lossy| {
        if rng.bool() { Internal::Unit } else { Internal::Struct { held: T::generate(rng, lossy) } }
    };
    External<T> where T => |rng, lossy| match rng.u8(..4) {
        0 => External::Unit,
        1 => External::Newtype(T::generate(rng, lossy)),
        2 => External::Tuple(T::generate(rng, lossy), 1),
        _ => External::Struct { held: T::generate(rng, lossy) },
    };
}

fn arrives_equal_or_is_refused<T: Generated>() {
    for seed in 0..40 {
        let mut lossy = false;
        let value = T::generate(&mut Rng::with_seed(seed), &mut lossy);
        match send(&value) {
            Ok(json) => assert_eq!(receive(json.as_str()), Ok(value), "seed {seed}"),
            Err(cause) => assert!(lossy, "seed {seed}: {value:?} should pass: {cause}"),
        }
    }
}

/// Types cannot be generated at run time, so this macro puts each of the types in each of the containers.
macro_rules! in_containers {
    ($check:ident: $($type:ty),+) => {$(
        $check::<$type>();
        $check::<Option<$type>>();
        $check::<Vec<$type>>();
        $check::<HashMap<String, $type>>();
        $check::<Flat<$type>>();
        $check::<Internal<$type>>();
        $check::<External<$type>>();
    )+};
}

#[test]
fn what_is_sent_arrives_equal_or_is_refused_at_the_sender() {
    in_containers!(arrives_equal_or_is_refused: i64, String, f64, HashSet<u8>, Price, Completion);
    in_containers!(arrives_equal_or_is_refused: Option<f64>, External<Option<Completion>>, Vec<Flat<HashSet<u8>>>);
}
