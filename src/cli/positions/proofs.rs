//! The flag that gives the oracle a proof which was made earlier.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;

use crate::error::{Error, Result};
use crate::solve::Oracle;
use crate::study::Prover;

#[derive(Args)]
pub struct ProofArgs {
    /// Check a certificate of `prove shift`, and then answer from it; may be repeated
    #[arg(long, value_name = "F", help_heading = None::<&str>)]
    proof: Vec<PathBuf>,
}

impl ProofArgs {
    pub fn give_to(&self, oracle: Oracle) -> Result<Oracle> {
        self.proof.iter().try_fold(oracle, |oracle, path| {
            let file = File::open(path).map_err(|cause| Error::input(format!("cannot read it: {cause}")));
            let proof = file.and_then(|file| Prover::new().max_steps(u64::MAX).check_certificate(file));
            proof.and_then(|proof| oracle.proof(&proof)).map_err(|error| error.at(path))
        })
    }
}
