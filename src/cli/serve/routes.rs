//! The routes, and what guards them all.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::IntoResponse;
use axum::routing::get;

use super::page::{FILES, media_type};
use super::queues::Queues;
use crate::explore::Response;

const SAFEGUARDS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // The same address may next serve another table, or another release.
    (header::CACHE_CONTROL, "no-cache"),
];

pub fn router(queues: Queues, is_private: bool) -> Router {
    let mut router = Router::new().route("/api/{topic}", get(answer)).with_state(Arc::new(queues));
    for &(name, text) in FILES {
        let file = get(move || async move { ([(header::CONTENT_TYPE, media_type(name))], text) });
        if name == "index.html" {
            router = router.route("/", file.clone());
        }
        router = router.route(&format!("/{name}"), file);
    }
    router
        .fallback(async || Response::refusal(404, "there is no such page"))
        .method_not_allowed_fallback(async || Response::refusal(405, "every request is a GET"))
        .layer(from_fn_with_state(is_private, guard))
}

impl IntoResponse for Response {
    fn into_response(self) -> axum::response::Response {
        let status = StatusCode::from_u16(self.status).expect("the explorer gives only real statuses");
        (status, [(header::CONTENT_TYPE, "application/json")], self.json).into_response()
    }
}

async fn answer(State(queues): State<Arc<Queues>>, uri: Uri) -> Response {
    queues.respond(uri.path().trim_start_matches("/api/"), uri.query().unwrap_or_default()).await
}

async fn guard(State(is_private): State<bool>, request: Request, next: Next) -> axum::response::Response {
    let mut response = if is_private && !names_this_machine(request.headers()) {
        Response::refusal(403, "this server answers only to localhost; --host opens it to others")
            .into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().extend(SAFEGUARDS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Another site can point its own name at this machine, and its pages could then read the answers.
fn names_this_machine(headers: &HeaderMap) -> bool {
    let authority = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
