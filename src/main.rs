//! The `spicy-nim` command.

fn main() -> std::process::ExitCode {
    spicy_nim::cli::run(std::env::args_os()).into()
}
