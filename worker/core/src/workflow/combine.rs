//! Combinators that wait for several futures. Only the futures that were woken are polled, lowest index first, so the
//! cost of a fan-out is linear in its width.

use std::{
    collections::{BTreeMap, BTreeSet},
    future::poll_fn,
    pin::{Pin, pin},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Poll, Wake, Waker},
    time::Duration,
};

use super::{Context, Result, unawaited::RaceGuard};
use crate::journal::{Failure, kind};

/// Which side of a [race](Context::race) ended first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[deny(missing_docs)]
pub enum Either<A, B> {
    /// The first argument.
    First(A),
    /// The second argument.
    Second(B),
}

#[deny(missing_docs)]
impl Context {
    /// Awaits all of `waits`, and gives their results in the same order. The first failure cancels the rest and is returned.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const RESIZE: Activity<String, String> = Activity::new("resize");
    /// async fn thumbnails(cx: Context, images: Vec<String>) -> Result<Vec<String>> {
    ///     cx.all(images.iter().map(|image| cx.call(RESIZE, image))).await
    /// }
    /// ```
    pub fn all<T, F: Future<Output = Result<T>>>(
        &self,
        waits: impl IntoIterator<Item = F>,
    ) -> impl Future<Output = Result<Vec<T>>> {
        let set = Set::new(waits);
        async {
            let mut results = set.successes(None).await?;
            results.sort_by_key(|(index, _)| *index);
            Ok(results.into_iter().map(|(_, result)| result).collect())
        }
    }

    /// Gives the first success, and cancels the rest. If all fail, it returns the last failure.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const QUOTE: Activity<String, u64> = Activity::new("quote");
    /// async fn quickest(cx: Context, carriers: Vec<String>) -> Result<u64> {
    ///     cx.any(carriers.iter().map(|carrier| cx.call(QUOTE, carrier))).await
    /// }
    /// ```
    pub fn any<T, F: Future<Output = Result<T>>>(
        &self,
        waits: impl IntoIterator<Item = F>,
    ) -> impl Future<Output = Result<T>> {
        let set = Set::new(waits);
        async { Ok(set.successes(Some(1)).await?.remove(0).1) }
    }

    /// Gives the first `count` successes in the order that they came, and cancels the rest. It returns the failure that
    /// puts `count` out of reach, if one does.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const QUOTE: Activity<String, u64> = Activity::new("quote");
    /// async fn three_quotes(cx: Context, carriers: Vec<String>) -> Result<Vec<u64>> {
    ///     cx.some(3, carriers.iter().map(|carrier| cx.call(QUOTE, carrier))).await
    /// }
    /// ```
    pub fn some<T, F: Future<Output = Result<T>>>(
        &self,
        count: usize,
        waits: impl IntoIterator<Item = F>,
    ) -> impl Future<Output = Result<Vec<T>>> {
        let set = Set::new(waits);
        async move { Ok(set.successes(Some(count)).await?.into_iter().map(|(_, result)| result).collect()) }
    }

    /// Like [`all`](Self::all), but for two waits of different types.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const FLIGHT: Activity<u32, String> = Activity::new("flight");
    /// # const HOTEL: Activity<u32, u64> = Activity::new("hotel");
    /// async fn trip(cx: Context, day: u32) -> Result<(String, u64)> {
    ///     cx.both(cx.call(FLIGHT, &day), cx.call(HOTEL, &day)).await
    /// }
    /// ```
    pub async fn both<A, B>(
        &self,
        first: impl Future<Output = Result<A>>,
        second: impl Future<Output = Result<B>>,
    ) -> Result<(A, B)> {
        let (mut first, mut second) = (pin!(first), pin!(second));
        Ok(match self.race(first.as_mut(), second.as_mut()).await? {
            Either::First(a) => (a, second.await?),
            Either::Second(b) => (first.await?, b),
        })
    }

    /// Gives whichever of two waits ends first, with success or failure, and cancels the other.
    ///
    /// ```
    /// # use durable_core::{Context, Either, Result, Signal};
    /// # const PAID: Signal<u64> = Signal::new("paid");
    /// # const WITHDRAWN: Signal<()> = Signal::new("withdrawn");
    /// async fn invoice(cx: Context, (): ()) -> Result<u64> {
    ///     match cx.race(cx.receive(PAID), cx.receive(WITHDRAWN)).await? {
    ///         Either::First(cents) => Ok(cents),
    ///         Either::Second(()) => Ok(0),
    ///     }
    /// }
    /// ```
    pub async fn race<A, B>(
        &self,
        first: impl Future<Output = Result<A>>,
        second: impl Future<Output = Result<B>>,
    ) -> Result<Either<A, B>> {
        // The guard is declared first, so that it is dropped after the loser.
        let _guard;
        let (mut first, mut second) = (pin!(first), pin!(second));
        let outcome = poll_fn(|task| match first.as_mut().poll(task) {
            Poll::Ready(outcome) => Poll::Ready(outcome.map(Either::First)),
            Poll::Pending => second.as_mut().poll(task).map_ok(Either::Second),
        })
        .await;
        _guard = RaceGuard::new(&self.state);
        outcome
    }

    /// Gives `None`, and cancels the wait, if it has not ended within `limit`.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use durable_core::{Context, Result, Signal};
    /// # const APPROVE: Signal<bool> = Signal::new("approve");
    /// async fn review(cx: Context, (): ()) -> Result<bool> {
    ///     Ok(cx.timeout(Duration::from_secs(3 * 86_400), cx.receive(APPROVE)).await? == Some(true))
    /// }
    /// ```
    pub fn timeout<T>(
        &self,
        limit: Duration,
        wait: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<Option<T>>> {
        let timer = self.sleep(limit);
        async {
            Ok(match self.race(wait, timer).await? {
                Either::First(result) => Some(result),
                Either::Second(()) => None,
            })
        }
    }
}

/// A set of futures, each with its own waker. Dropping the set drops the remaining futures in order.
pub struct Set<F> {
    futures: BTreeMap<usize, (Pin<Box<F>>, Waker)>,
    woken: Arc<Woken>,
}

#[derive(Default)]
struct Woken(Mutex<(BTreeSet<usize>, Option<Waker>)>);

impl Woken {
    fn lock(&self) -> MutexGuard<'_, (BTreeSet<usize>, Option<Waker>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct BranchWaker(usize, Arc<Woken>);

impl Wake for BranchWaker {
    fn wake(self: Arc<Self>) {
        let parent = {
            let mut woken = self.1.lock();
            woken.0.insert(self.0);
            woken.1.clone()
        };
        parent.into_iter().for_each(Waker::wake);
    }
}

impl<T, F: Future<Output = Result<T>>> Set<F> {
    pub fn new(futures: impl IntoIterator<Item = F>) -> Self {
        let mut set = Self { futures: BTreeMap::new(), woken: Arc::default() };
        futures.into_iter().enumerate().for_each(|(index, future)| set.insert(index, future));
        set
    }

    pub fn insert(&mut self, index: usize, future: F) {
        self.futures.insert(index, (Box::pin(future), Arc::new(BranchWaker(index, self.woken.clone())).into()));
        self.woken.lock().0.insert(index);
    }

    pub fn remove(&mut self, index: usize) {
        self.futures.remove(&index);
    }

    /// Waits for `count` successes, or for all the futures to succeed if `count` is `None`.
    async fn successes(mut self, count: Option<usize>) -> Result<Vec<(usize, T)>> {
        let (given, count) = (self.futures.len(), count.unwrap_or(self.futures.len()));
        let too_few = || Failure::new(kind::ERROR, format_args!("{count} results were asked of {given} waits"));
        let mut spare = given.checked_sub(count).ok_or_else(too_few)?;
        let mut results = Vec::with_capacity(count);
        while results.len() < count {
            match poll_fn(|task| self.poll_next(task.waker())).await {
                (index, Ok(result)) => results.push((index, result)),
                (_, Err(failure)) if spare == 0 => return Err(failure),
                (_, Err(_)) => spare -= 1,
            }
        }
        Ok(results)
    }

    pub fn poll_next(&mut self, parent: &Waker) -> Poll<(usize, Result<T>)> {
        self.woken.lock().1 = Some(parent.clone());
        loop {
            let Some(index) = self.woken.lock().0.pop_first() else { return Poll::Pending };
            if let Some((future, waker)) = self.futures.get_mut(&index)
                && let Poll::Ready(outcome) = future.as_mut().poll(&mut std::task::Context::from_waker(waker))
            {
                self.remove(index);
                return Poll::Ready((index, outcome));
            }
        }
    }
}
