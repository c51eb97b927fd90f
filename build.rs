//! Lets an MPI build find its library where `LD_RUN_PATH` says. GNU ld does so itself, but lld does not.

fn main() {
    println!("cargo::rerun-if-env-changed=LD_RUN_PATH");
    if cfg!(feature = "mpi")
        && let Ok(directories) = std::env::var("LD_RUN_PATH")
    {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{directories}");
    }
}
