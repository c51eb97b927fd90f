//! The `serve` command: the explorer's page and its questions, over HTTP.

mod connections;
mod page;
mod queues;
mod routes;
mod table;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use clap::Args;
use tokio::net::TcpListener;

use crate::cli::args::Global;
use crate::cli::output::TextOut;
use crate::cli::status::{Status, note};
use crate::error::{Error, ErrorKind, Result};
use crate::explore::FollowedTable;
use queues::Queues;

/// Play and explore in a browser
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim serve --open
  spicy-nim serve --port 0 --table my-table")]
pub struct Serve {
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "P", default_value_t = 7464)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "H", default_value = "127.0.0.1")]
    host: String,
    /// Show the page in the default browser
    #[arg(long)]
    open: bool,
}

impl Serve {
    pub fn run(self, global: &Global) -> Result<Status> {
        // A table that is misnamed or damaged is told at once, as by every command.
        global.optional_table()?;
        let queues = Queues::new(Some(Arc::new(FollowedTable::new(global.clone()))));
        // One thread does the networking. Questions are answered on others, as the queues allow.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| self.failure(cause))?;
        runtime.block_on(async {
            let host = self.host.trim_matches(['[', ']']);
            let listener = TcpListener::bind((host, self.port)).await.map_err(|cause| self.failure(cause))?;
            let address = listener.local_addr().map_err(|cause| self.failure(cause))?;
            self.announce(address)?;
            connections::accept(listener, routes::router(queues, address.ip().is_loopback())).await
        })
    }

    fn announce(&self, mut address: SocketAddr) -> Result<()> {
        let is_public = !address.ip().is_loopback();
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let (url, mut out) = (format!("http://{address}/"), TextOut::new());
        out.line(format_args!("The explorer is at {url}"))?;
        out.flush()?;
        note(if is_public {
            "Other machines can reach it too. Ctrl-C stops it."
        } else {
            "Ctrl-C stops it."
        });
        if self.open
            && let Err(cause) = open::that_detached(&url)
        {
            note(format_args!("spicy-nim: cannot start a browser: {cause}"));
        }
        Ok(())
    }

    fn failure(&self, cause: io::Error) -> Error {
        let Self { host, port, .. } = self;
        match cause.kind() {
            io::ErrorKind::AddrInUse => Error::new(ErrorKind::Io, format!("port {port} of {host} is in use"))
                .advise("choose another with --port, or let --port 0 find a free one"),
            _ => Error::new(ErrorKind::Io, format!("cannot listen on port {port} of {host}: {cause}")),
        }
    }
}
