//! The faults that a scenario injects. The simulated connections also draw random breaks of their own.

use std::{rc::Rc, time::Duration};

use durable_protocol::Down;
use durable_store::simulated::{Break, Cut, Kind};
use fastrand::Rng;
use tokio::{task::spawn_local, time::sleep};
use tracing::info;

use super::{
    host::{Child, GRACE, Host},
    program::Build,
    scenario::World,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Kill,
    /// The supervisor kills a worker, and announces the kill to its workers first.
    ChosenKill,
    Freeze,
    /// A worker drains, and is replaced by one that may have the other build.
    Deploy,
    SupervisorDies,
    HostDies,
    DatabaseCrashes,
    /// The supervisor tells a worker to drop its session's connection.
    ChosenCut,
    HostCutOff,
    ClientCutOff,
    ConnectionBreaks,
}

impl Fault {
    /// Every fault. Those after the first seven need a database server.
    const ALL: [Self; 11] = [
        Self::Kill,
        Self::ChosenKill,
        Self::Freeze,
        Self::Deploy,
        Self::SupervisorDies,
        Self::HostDies,
        Self::DatabaseCrashes,
        Self::ChosenCut,
        Self::HostCutOff,
        Self::ClientCutOff,
        Self::ConnectionBreaks,
    ];

    pub fn possible(kind: Kind) -> &'static [Self] {
        if kind == Kind::File { &Self::ALL[..7] } else { &Self::ALL }
    }

    /// Injects the fault, and returns once it is over.
    pub async fn strike(self, world: Rc<World>, mut random: Rng) {
        let place = random.usize(..world.hosts.borrow().len());
        let host = world.hosts.borrow()[place].clone();
        let Some(child) = random.choice(host.children()) else { return };
        child.process.steps(random.u32(..30)).await;
        // The fault is usually brief, and sometimes outlasts a lease or two.
        let length = world
            .options
            .lease
            .mul_f64(random.choice([0.01, 0.05, 0.2, 0.5, 1.0, 2.5]).unwrap() * (0.5 + random.f64() / 2.0));
        let (length, name) = (Duration::from_millis(length.as_millis() as u64), &child.process.name);
        match self {
            _ if child.process.is_dead() || !Rc::ptr_eq(&host, &world.hosts.borrow()[place]) => {}
            Self::Kill => {
                info!("FAULT: {name} is killed");
                child.process.kill();
            }
            Self::ChosenKill | Self::SupervisorDies if !host.fleet.supervised => {}
            Self::ChosenKill => {
                info!("FAULT: {name} is killed by its supervisor");
                host.kill(&child);
            }
            Self::Freeze => {
                info!("FAULT: {name} freezes for {length:?}");
                child.process.freeze();
                sleep(length).await;
                if random.u8(..4) == 0 {
                    info!("FAULT: {name} is killed for being silent");
                    child.process.kill();
                }
                child.process.thaw();
            }
            Self::Deploy => {
                host.build.set(*random.choice(&world.builds).unwrap());
                deploy(&host, &child).await;
            }
            Self::SupervisorDies => {
                info!("FAULT: the supervisor of {} dies, and another starts", host.name);
                host.stop();
                world.reboot(place, host.route.clone());
            }
            Self::HostDies => {
                info!("FAULT: the host {} dies, and boots again in {length:?}", host.name);
                host.route.cut.set((world.server.kind != Kind::File && random.bool()).then_some(Cut::Silent));
                power_off(&host);
                sleep(length).await;
                world.reboot(place, Default::default());
            }
            Self::DatabaseCrashes => crash(&world, Duration::from_millis(random.u64(..500)), length).await,
            Self::ChosenCut => {
                info!("FAULT: {name} is told to drop its session's connection for {length:?}");
                child.send(Down::Cut(length));
            }
            Self::HostCutOff | Self::ClientCutOff => {
                let (name, route) =
                    if self == Self::HostCutOff { (&*host.name, &host.route) } else { ("users", &world.users_route) };
                let cut = random.choice([Cut::Silent, Cut::Refusing]).unwrap();
                if route.cut.get().is_some() {
                    return;
                }
                info!("FAULT: the link of {name} is cut for {length:?}: {cut:?}");
                route.cut.set(Some(cut));
                let its_wires = world.server.wires().into_iter().filter(|wire| wire.owner.starts_with(name));
                its_wires.filter(|_| cut == Cut::Refusing).for_each(|wire| wire.break_off(Break::Reset));
                sleep(length).await;
                info!("the link of {name} is mended");
                route.cut.set(None);
            }
            Self::ConnectionBreaks => {
                let (how, of_session) =
                    (random.choice([Break::Reset, Break::HalfOpen, Break::Unnoticed]).unwrap(), random.u8(..3) > 0);
                let mut wires = world.server.wires();
                wires.retain(|wire| *wire.owner == **name && wire.session.get().is_some() == of_session);
                info!(
                    "FAULT: a {} connection of {name} breaks: {how:?}",
                    if of_session { "session's" } else { "work" }
                );
                random.choice(wires).inspect(|wire| wire.break_off(how));
            }
        }
    }
}

async fn deploy(host: &Rc<Host>, child: &Rc<Child>) {
    info!("FAULT: {} is told to drain", child.process.name);
    host.replace(child);
    sleep(GRACE).await;
    if !child.process.is_dead() {
        info!("FAULT: {} is killed at the end of its grace", child.process.name);
        host.kill(child);
    }
}

/// Replaces every worker that has the old build.
pub(super) fn finish_deploying(host: &Rc<Host>) {
    host.build.set(Build::New);
    for child in host.children().into_iter().filter(|child| child.build == Build::Old) {
        let host = host.clone();
        spawn_local(async move { deploy(&host, &child).await });
    }
}

fn power_off(host: &Host) {
    host.stop();
    host.children().iter().for_each(|child| child.process.kill());
}

/// Crashes the database, and restarts it after `down`. A file crashes only with its machine, so every worker then dies
/// too.
async fn crash(world: &Rc<World>, warning: Duration, down: Duration) {
    if world.crashing.replace(true) {
        return;
    }
    let is_file = world.server.kind == Kind::File;
    let at_crash = || {
        info!("FAULT: the database {}, and is back in {down:?}", if is_file { "loses power" } else { "crashes" });
        world.every_host().iter().filter(|_| is_file).for_each(|host| power_off(host));
    };
    world.server.crash(warning, at_crash).await;
    sleep(down).await;
    world.server.start();
    let places = 0..world.hosts.borrow().len();
    places.filter(|_| is_file).for_each(|place| world.reboot(place, Default::default()));
    world.crashing.set(false);
}
