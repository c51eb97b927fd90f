//! The commands `completions` and `man`, both drawn from the definition of the command line.

use clap::Subcommand;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::cli::output::TextOut;
use crate::cli::status::Status;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Print a script that makes a shell complete commands and flags
    #[command(after_help = "Examples:
  spicy-nim completions bash > ~/.local/share/bash-completion/completions/spicy-nim
  spicy-nim completions fish > ~/.config/fish/completions/spicy-nim.fish")]
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
    /// Print the man page, which covers every command
    #[command(after_help = "Examples:
  spicy-nim man | man -l -
  spicy-nim man > ~/.local/share/man/man1/spicy-nim.1")]
    Man,
}

impl Command {
    pub fn run(self, mut program: clap::Command) -> Result<Status> {
        let text = match self {
            Self::Completions { shell } => {
                // Into memory, because clap_complete panics when a write fails.
                let name = program.get_name().to_owned();
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut program, name, &mut script);
                // Its bash script spells a name with a hyphen in two ways, and then completes no flag.
                String::from_utf8_lossy(&script).replace("spicy__subcmd__nim", "spicy__nim")
            }
            Self::Man => man_page(&program),
        };
        let mut out = TextOut::new();
        out.write(text)?;
        out.flush().map(|()| Status::Done)
    }
}

/// One page with a section a command, where clap_mangen alone would make a page of each.
fn man_page(program: &clap::Command) -> String {
    let man = Man::new(program.clone().disable_help_subcommand(true));
    let head = [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ];
    let mut page = render(&man, &head) + &Roff::new().control("SH", ["OVERVIEW"]).to_roff();
    page += &after_help(program);
    for command in program.get_subcommands() {
        let name = format!("{} {}", program.get_name(), command.get_name());
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        page += &Roff::new().control("SH", [&*name.to_uppercase()]).text([roman(about)]).to_roff();
        let man = Man::new(command.clone().bin_name(name).disable_help_flag(true));
        page += &render(&man, &[Man::render_synopsis_section, Man::render_options_section])
            .replace("\n.SH ", "\n.SS ");
        page += &after_help(command);
    }
    page
}

type Section = fn(&Man, &mut dyn std::io::Write) -> std::io::Result<()>;

fn render(man: &Man, sections: &[Section]) -> String {
    let mut roff = Vec::new();
    for section in sections {
        section(man, &mut roff).expect("writing to memory does not fail");
    }
    String::from_utf8_lossy(&roff).into_owned()
}

/// The end of a command's help, line for line: filled as a paragraph, its examples would run together.
fn after_help(command: &clap::Command) -> String {
    let mut roff = Roff::new();
    roff.control("PP", []).control("nf", []);
    for line in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines() {
        roff.text([roman(line)]);
    }
    roff.control("fi", []).render()
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::cli::Cli;

    /// The command lines shown in a help text, without what the shell does to their output.
    fn examples(help: &str) -> Vec<Vec<String>> {
        let (_, examples) = help.split_once("\nExample").unwrap_or_default();
        let lines = examples.lines().filter_map(|line| line.find("spicy-nim ").map(|at| &line[at..]));
        let words = lines.map(|line| shlex::split(line).expect("its quotes are closed"));
        let own = |word: &String| !["|", ">", "<"].contains(&word.as_str());
        words.map(|words| words.into_iter().take_while(own).collect()).collect()
    }

    #[test]
    fn the_help_of_every_command_shows_an_example_of_it_that_parses() {
        let program = Cli::command().term_width(0);
        for command in program.get_subcommands().chain([&program]) {
            let name = command.get_name();
            let examples = examples(&command.clone().term_width(0).render_long_help().to_string());
            assert!(examples.iter().flatten().any(|word| word == name), "`{name}` shows no example");
            for example in examples {
                if let Err(error) = Cli::try_parse_from(&example) {
                    panic!("{example:?}: {error}");
                }
            }
        }
    }
}
