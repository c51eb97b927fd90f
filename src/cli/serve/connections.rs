//! Accepting connections. `axum::serve` would limit neither their number nor the time to send a request.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: usize = 512;
/// To send a request's headers. No body is ever read.
const REQUEST_TIME: Duration = Duration::from_secs(10);
const REQUEST_BYTES: usize = 128 << 10;
/// A connection takes requests for this long, and then has as long again for its last answer. So a client that
/// never reads cannot keep its place.
const LIFETIME: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(50);

pub async fn accept(listener: TcpListener, router: Router) -> ! {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIME).max_buf_size(REQUEST_BYTES);
    loop {
        let place = Arc::clone(&places).acquire_owned().await;
        // A client may have left already, or files may be short for a moment. Neither is the server's end.
        let Ok((stream, _)) = listener.accept().await else {
            sleep(RETRY).await;
            continue;
        };
        // A long answer takes several writes, and the last must not wait for the client to acknowledge the others.
        let _ = stream.set_nodelay(true);
        let connection =
            http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            let mut connection = pin!(connection);
            if timeout(LIFETIME, &mut connection).await.is_err() {
                connection.as_mut().graceful_shutdown();
                let _ = timeout(LIFETIME, connection).await;
            }
            drop(place);
        });
    }
}
