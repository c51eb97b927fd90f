//! Sharing the machine among questions whose cost is not known beforehand.
//!
//! Each is first tried in the quick queue, which stops it after a moment. Only then does it join the slow queue, so
//! a light question never waits for a heavy one to end. The places in the queues bound the memory: a question has a
//! solver of its own, with that solver's limits, and nothing of it is kept afterwards.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::explore::{Explorer, FollowedTable, Response};
use crate::interrupt::Interrupt;

const QUICK_PLACES: usize = 4;
const QUICK_TIME: Duration = Duration::from_millis(200);
const SLOW_PLACES: usize = 2;
const SLOW_TIME: Duration = Duration::from_secs(20);
/// How long a question may wait for a place in a queue.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Queues {
    table: Option<Arc<FollowedTable>>,
    quick: Queue,
    slow: Queue,
}

struct Queue {
    places: Arc<Semaphore>,
    time: Duration,
}

/// Stops the work when its request is dropped, as it is when the visitor cancels or leaves.
struct StopOnDrop(Interrupt);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl Queues {
    pub fn new(table: Option<Arc<FollowedTable>>) -> Self {
        let queue = |places, time| Queue { places: Arc::new(Semaphore::new(places)), time };
        Self { table, quick: queue(QUICK_PLACES, QUICK_TIME), slow: queue(SLOW_PLACES, SLOW_TIME) }
    }

    pub async fn respond(&self, topic: &str, query: &str) -> Response {
        let work = || {
            let table = self.table.clone();
            let topic = topic.to_owned();
            let query = query.to_owned();
            move |interrupt| Explorer::new(table, interrupt).respond(&topic, &query)
        };
        match self.quick.run(work()).await {
            Ok(response) => response,
            Err(_) => self.slow.run(work()).await.unwrap_or_else(|cut_short| cut_short),
        }
    }
}

impl Queue {
    /// Fails, with what the work had found by then, if its time ran out.
    async fn run(
        &self,
        work: impl FnOnce(Interrupt) -> Response + Send + 'static,
    ) -> Result<Response, Response> {
        let Ok(Ok(place)) = timeout(PATIENCE, Arc::clone(&self.places).acquire_owned()).await else {
            return Ok(Response::refusal(
                503,
                "the server is busy with other questions; try again in a moment",
            ));
        };
        let stop = StopOnDrop(Interrupt::new());
        let interrupt = stop.0.clone();
        let mut job = tokio::task::spawn_blocking(move || {
            // The place is taken until the work ends, even if nobody waits for it.
            let _place = place;
            work(interrupt)
        });
        let failed = |_| Response::refusal(500, "the server failed on this question");
        match timeout(self.time, &mut job).await {
            Ok(response) => Ok(response.unwrap_or_else(failed)),
            Err(_) => {
                drop(stop);
                Err(job.await.unwrap_or_else(failed))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run<T>(work: impl Future<Output = T>) -> T {
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(work)
    }

    #[test]
    fn a_question_that_outlasts_both_queues_is_unknown() {
        let mut queues = Queues::new(None);
        (queues.quick.time, queues.slow.time) = (Duration::from_millis(1), Duration::from_millis(1));
        let Response { status, json } = run(queues.respond("position", "position=14,15,16;14,13|12,11"));
        assert!(status == 200 && json.contains("longer than the server allows"), "{json}");
        assert!(!json.contains(r#""outcome":"P""#) && !json.contains(r#""outcome":"N""#));
    }

    #[test]
    fn dropping_a_request_stops_its_work_and_frees_its_place() {
        let queue = Queue { places: Arc::new(Semaphore::new(1)), time: Duration::MAX };
        let endless = |interrupt: Interrupt| loop {
            if let Err(error) = interrupt.check() {
                return error.into();
            }
        };
        run(async {
            assert!(timeout(Duration::from_millis(5), queue.run(endless)).await.is_err());
            assert!(
                queue.run(|_| Response::refusal(404, "")).await.is_ok_and(|response| response.status == 404)
            );
        });
    }
}
