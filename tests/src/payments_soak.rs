//! Sagas in every SDK, beside runs that loop, block, crash and leak, while interpreters, workers and whole hosts are killed
//! and frozen. The judge is the ledger that the charges and refunds keep outside the engine.

use std::{
    collections::BTreeMap,
    fmt, fs,
    ops::Range,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use durable_worker::{Client, Error};
use nix::sys::signal::Signal;
use serde_json::json;
use tokio::{task::JoinSet, time::sleep};

use crate::{
    CHARGES, Language, MISBEHAVIOURS, Mark, Process, World, binary, block_on, family_of, install_payments, kill, order,
    signal,
};

const LEASE: &str = "--lease=6s";
const PAST_THE_LEASE: Duration = Duration::from_secs(8);
const BETWEEN_FAULTS: Duration = Duration::from_millis(1500);
/// How many orders are under way at once.
const WIDTH: usize = 12;

/// In each round, every kind of fault comes once, and a bad run of each kind begins.
#[derive(Clone, Copy, Debug)]
pub struct PaymentsSoak {
    /// Picks the orders and the victims.
    pub seed: u64,
    /// How many rounds.
    pub rounds: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    KillInterpreter,
    FreezeInterpreter,
    KillWorker,
    FreezeHost,
    KillHost,
}

/// A fault, the processes that it hit, and when.
struct Harm {
    fault: Fault,
    processes: Vec<i32>,
    during: Range<f64>,
}

/// An order that has ended.
struct Order {
    id: String,
    how: &'static str,
    /// Neither cancelled nor given too little time.
    is_healthy: bool,
    /// The kind of its failure, if it has one.
    failure: Option<String>,
    during: Range<f64>,
}

/// What happened. All that was checked has held.
#[derive(Debug, Default)]
pub struct PaymentsSoaked {
    /// How many orders were paid.
    pub paid: usize,
    /// How many were refunded.
    pub refunded: usize,
    /// Of those, how many had their charge land after it was told to stop, or had failed.
    pub refunded_after_landing: usize,
    /// Healthy charges that one of the soak's own faults interrupted.
    pub interrupted: usize,
    /// Charges that never ask `holds()`, and landed late as their frozen host woke. The guarantees allow that.
    pub woke_late: usize,
    faults: usize,
}

impl PaymentsSoak {
    /// It panics if a promise is broken.
    pub fn run(self, world: &World) -> PaymentsSoaked {
        install_payments(world, &Language::ALL);
        let (mut hosts, mut random) = ([host(world), host(world)], fastrand::Rng::with_seed(self.seed));
        for host in &hosts {
            host.logs("serving");
        }
        let (client, stop, mut harms) = (world.client(), Arc::new(AtomicBool::new(false)), Vec::new());
        let ordering = place_orders(client, world.folder().into(), random.fork(), stop.clone());
        let ordering = thread::spawn(|| block_on(ordering));
        for round in 0..self.rounds {
            for (index, how) in MISBEHAVIOURS.into_iter().enumerate() {
                let language = Language::ALL[(round + index) % Language::ALL.len()];
                language.start(world, "bad", &format!("bad-{round}-{how}"), json!(how));
            }
            // At first only the bad runs do harm.
            thread::sleep(BETWEEN_FAULTS * 4);
            use Fault::{FreezeHost, FreezeInterpreter, KillHost, KillInterpreter, KillWorker};
            for fault in [FreezeInterpreter, KillInterpreter, KillWorker, FreezeHost, KillHost] {
                harms.push(strike(world, &mut hosts[random.usize(..2)], fault, &mut random));
                thread::sleep(BETWEEN_FAULTS);
            }
            world.durable(&["terminate", &format!("bad-{round}-loops")]);
        }
        stop.store(true, Relaxed);
        let orders = ordering.join().unwrap_or_else(|_| panic!("{self:?} failed"));
        // Whatever could still land has done so by then.
        thread::sleep(BETWEEN_FAULTS);
        assert!(world.durable(&["verify"]).ok().ends_with("keep every promise"));
        judge(&Mark::read_all(world.folder()), &orders, &harms)
    }
}

fn host(world: &World) -> Process {
    world.spawn(&mut world.command(binary("durable-supervisor"), &["--activity=1", LEASE, "--max-deaths=6"]))
}

fn strike(world: &World, host: &mut Process, fault: Fault, random: &mut fastrand::Rng) -> Harm {
    let (family, began) = (family_of(host.pid()), Mark::now());
    let has = |pid: &i32, file: &str, text: &str| {
        fs::read(format!("/proc/{pid}/{file}")).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    let charging = world.marks("charging", "").into_iter().rev().map(|mark| mark.pid);
    let interpreter = charging.filter(|pid| family.contains(pid)).nth(random.usize(..3));
    let mut processes = match fault {
        Fault::KillInterpreter | Fault::FreezeInterpreter => Vec::from_iter(interpreter),
        Fault::KillWorker => {
            host.children().into_iter().find(|pid| has(pid, "cmdline", "--role=activity")).map_or(Vec::new(), family_of)
        }
        Fault::FreezeHost | Fault::KillHost => Vec::new(),
    };
    match fault {
        Fault::KillInterpreter | Fault::KillWorker => processes.iter().take(1).for_each(|&pid| kill(pid)),
        Fault::FreezeInterpreter => {
            processes.iter().for_each(|&pid| signal(pid, Signal::SIGSTOP));
            thread::sleep(BETWEEN_FAULTS);
            processes.iter().for_each(|&pid| signal(pid, Signal::SIGCONT));
        }
        Fault::FreezeHost => {
            processes = host.freeze_all();
            thread::sleep(PAST_THE_LEASE);
            // Interpreters wake before the keepers and workers that would stop them.
            processes.iter().rev().for_each(|&pid| signal(pid, Signal::SIGCONT));
        }
        Fault::KillHost => {
            processes = host.freeze_all();
            host.kill_all();
            *host = self::host(world);
            host.logs("serving");
        }
    }
    Harm { fault, processes, during: began..Mark::now() }
}

async fn place_orders(client: Client, folder: PathBuf, mut random: fastrand::Rng, stop: Arc<AtomicBool>) -> Vec<Order> {
    let (mut running, mut orders) = (JoinSet::new(), Vec::new());
    for number in (0..).take_while(|_| !stop.load(Relaxed)) {
        if running.len() == WIDTH {
            orders.push(running.join_next().await.unwrap().unwrap());
        }
        running.spawn(place_order(client.clone(), folder.clone(), format!("o{number}"), random.fork()));
    }
    orders.extend(running.join_all().await);
    orders
}

async fn place_order(client: Client, folder: PathBuf, id: String, mut random: fastrand::Rng) -> Order {
    let (language, how) = (Language::ALL[random.usize(..3)], CHARGES[random.usize(..CHARGES.len())]);
    let (is_hasty, is_cancelled) = [(true, false), (false, true), (false, false), (false, false)][random.usize(..4)];
    // A few outlast the time that an attempt has to stop.
    let mut input = order(&id, how, if random.u8(..25) == 0 { 4000 } else { random.u64(400..1000) });
    input["hasty"] = is_hasty.into();
    let (workflow, began) = (format!("{}_order", language.name()), Mark::now());
    let run = client.start_by_name(&workflow, &input).id(&id).await.unwrap();
    let cancelling = async {
        while is_cancelled && !Mark::read_all(&folder).iter().any(|mark| mark.label == id) {
            sleep(Duration::from_millis(200)).await;
        }
        if is_cancelled {
            run.cancel().await.ok();
        }
        sleep(Duration::from_secs(240)).await;
    };
    let failure = tokio::select! {
        ended = run.result() => match ended {
            Ok(_) => None,
            Err(Error::Failed(failure)) => Some(failure.kind().into()),
            Err(error) => panic!("order {id}: {error}"),
        },
        () = cancelling => panic!("order {id} is stuck"),
    };
    Order { id, how, is_healthy: !is_hasty && !is_cancelled, failure, during: began..Mark::now() }
}

fn judge(ledger: &[Mark], orders: &[Order], harms: &[Harm]) -> PaymentsSoaked {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for mark in ledger {
        marks.entry((&*mark.label, &*mark.what)).or_default().push(mark);
    }
    let mut soaked = PaymentsSoaked { faults: harms.len(), ..PaymentsSoaked::default() };
    for Order { id, how, is_healthy, failure, during } in orders {
        let [charging, charged, refunded] =
            ["charging", "charged", "refunded"].map(|what| marks.get(&(&**id, what)).map_or(&[][..], Vec::as_slice));
        assert!(charging.len() <= 1 && charged.len() <= 1, "order {id} was charged twice");
        let overlapping = harms.iter().filter(|it| it.during.start < during.end && during.start < it.during.end + 1.0);
        let hit = Vec::from_iter(overlapping.filter(|it| charging.iter().all(|mark| it.processes.contains(&mark.pid))));
        let Some(failure) = failure else {
            assert!(charging.len() == 1 && refunded.is_empty(), "order {id} succeeded, with {charging:?} {refunded:?}");
            soaked.paid += 1;
            continue;
        };
        assert!(charging.is_empty() || !refunded.is_empty(), "order {id} failed with {failure}, and has no refund");
        soaked.refunded += usize::from(!refunded.is_empty());
        if let (Some(charge), Some(refund)) = (charged.first(), refunded.first()) {
            let may_wake_late = *how != "careful" && hit.iter().any(|it| it.fault == Fault::FreezeHost);
            assert!(charge.at < refund.at || may_wake_late, "order {id} ({how}): {charge:?} came after {refund:?}");
            *if charge.at < refund.at { &mut soaked.refunded_after_landing } else { &mut soaked.woke_late } += 1;
        }
        if *is_healthy || failure == "interrupted" {
            let is_explained = failure == "interrupted" && hit.iter().any(|it| it.fault != Fault::FreezeInterpreter);
            assert!(is_explained || !is_healthy, "order {id} failed with {failure}, through no fault of the soak's");
            soaked.interrupted += usize::from(*is_healthy);
        }
    }
    soaked
}

impl fmt::Display for PaymentsSoaked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { paid, refunded, refunded_after_landing, interrupted, woke_late, faults } = self;
        write!(f, "{paid} paid and {refunded} refunded, through {faults} faults, which interrupted {interrupted}; ")?;
        write!(f, "{refunded_after_landing} refunds waited for a charge to land; {woke_late} blind charges woke late")
    }
}
