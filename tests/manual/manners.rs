//! Colour, closed pipes, completions and the man page, for every command.

use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use itertools::Itertools;

use crate::{PROGRAM, SETTINGS, command};

/// A quick use of each command, in an order that works.
const USES: &[&str] = &[
    "generate --max-total 30",
    "stats",
    "info",
    "verify --deep",
    "compact --to small",
    "lookup 2,9/6,4",
    "moves 2,8/6,4",
    "explain 2,8/6,4 2,7/6,4",
    "play",
    #[cfg(feature = "serve")]
    "serve --port 0",
    "complete 2,?/6,4",
    "list --max-total 8",
    "check true --max-total 8",
    "prove shift 1",
    "kernel --position 1/2",
    "completions bash",
    "man",
];

fn stdout(line: &str) -> String {
    let output = command(PROGRAM, Path::new(".")).args(line.split(' ')).output().unwrap();
    assert!(output.status.success(), "{line}");
    String::from_utf8(output.stdout).unwrap()
}

fn command_names() -> impl Iterator<Item = &'static str> {
    USES.iter().map(|line| line.split(' ').next().unwrap())
}

/// All that a terminal would be sent, by stdout and stderr.
fn on_terminal(line: &str, dir: &Path, no_color: bool) -> String {
    let (mut terminal, device) = pty_process::blocking::open().unwrap();
    terminal.resize(pty_process::Size::new(24, 100)).unwrap();
    let mut program = pty_process::blocking::Command::new(PROGRAM).args(line.split(' ')).current_dir(dir);
    program = SETTINGS.iter().fold(program, |program, name| program.env_remove(name));
    program = program.env("TERM", "xterm").envs(no_color.then_some(("NO_COLOR", "1")));
    // With stdin elsewhere `play` ends at once.
    let mut child = program.stdin(Stdio::null()).spawn(device).unwrap();
    let mut sent = Vec::new();
    // Linux reports the end of a terminal's output as an error.
    let _ = terminal.read_to_end(&mut sent);
    child.wait().unwrap();
    String::from_utf8(sent).unwrap()
}

/// Whether the text sets a colour or a style, which `ESC [ numbers m` does. Moving the cursor is neither.
fn is_styled(text: &str) -> bool {
    let number = |c: char| c.is_ascii_digit() || c == ';';
    text.split("\x1b[").skip(1).any(|code| code.trim_start_matches(number).starts_with('m'))
}

#[test]
fn these_tests_use_every_command() {
    let help = stdout("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let listed = listed.map(|line| line.split_whitespace().next().unwrap());
    assert_eq!(listed.sorted().collect_vec(), command_names().chain(["help"]).sorted().collect_vec());
}

#[test]
fn colour_needs_a_terminal_and_no_color_unset() {
    let dir = tempfile::tempdir().unwrap();
    for line in ["play", "explain 2,8/6,4", "--help", "--no-such-flag"] {
        assert!(is_styled(&on_terminal(line, dir.path(), false)), "{line}");
    }
    assert!(!is_styled(&stdout("explain 2,8/6,4")));
    let ending = USES.iter().filter(|line| !line.starts_with("serve"));
    for line in ending.chain(&["--help", "--no-such-flag", "lookup x"]) {
        let sent = on_terminal(line, dir.path(), true);
        assert!(!sent.is_empty() && !is_styled(&sent), "{line}: {sent:?}");
    }
}

#[test]
fn the_progress_bar_has_no_colour() {
    let dir = tempfile::tempdir().unwrap();
    let sent = on_terminal("generate --max-total 30", dir.path(), false);
    assert!(sent.contains('░') && !is_styled(&sent), "{sent:?}");
}

#[test]
fn a_closed_pipe_ends_every_command_in_silence() {
    for format in ["text", "csv", "jsonl"] {
        let dir = tempfile::tempdir().unwrap();
        for line in USES.iter().filter(|&&line| format == "text" || line != "play") {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut program = command(PROGRAM, dir.path());
            let output = program.args(line.split(' ')).args(["--format", format]).stdout(writer).output();
            let output = output.unwrap();
            let error = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(1), "{line} as {format}: {error}");
            let is_progress = |line: &str| line.ends_with(" left");
            assert!(error.lines().all(is_progress), "{line} as {format}: {error}");
        }
    }
}

#[test]
fn a_terminal_never_gets_the_control_characters_of_a_name() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("path"), "a\x1b]0;x\x07\u{9b},b\nb,c\n").unwrap();
    std::fs::write(dir.path().join("cycle"), "a\x1b],b\nb,a\x1b]\n").unwrap();
    for (flags, shown) in [
        ("path", "Grundy value"),
        ("cycle", "cycle"),
        ("path --dot -", "control character"),
        ("path --dot /dev/stdout", "control character"),
        ("path --format csv", "control character"),
        ("path --format jsonl", "control character"),
    ] {
        let sent = on_terminal(&format!("kernel {flags}"), dir.path(), true);
        assert!(sent.contains(shown) && !sent.contains(['\x1b', '\x07', '\u{9b}']), "{flags}: {sent:?}");
    }
}

#[test]
fn a_tilde_that_the_shell_left_is_the_home_directory() {
    let [dir, home] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for line in [
        "generate --max-total 8 --table=~/t",
        "compact --to=~/small",
        "kernel --position 1/2 --dot=~/game.dot",
        "kernel ~/game.dot",
    ] {
        let mut program = command(PROGRAM, dir.path());
        program.args(line.split(' ')).env("HOME", home.path()).env("SPICY_NIM_TABLE", "~/t");
        assert!(program.output().unwrap().status.success(), "{line}");
    }
    assert_eq!([&dir, &home].map(|dir| dir.path().read_dir().unwrap().count()), [0, 3]);
}

#[test]
fn bash_completes_commands_and_flags() {
    for (typed, completed) in
        [("expl", "explain"), ("generate --max-t", "--max-total"), ("play --game fo", "fort-boyard")]
    {
        let script = format!(
            r#"eval "$(spicy-nim completions bash)"
            COMP_WORDS=(spicy-nim {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            function=$(complete -p spicy-nim | sed 's/.*-F //; s/ .*//')
            $function spicy-nim "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let output = command("bash", Path::new(".")).args(["-c", &script]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), completed);
    }
}

#[test]
fn the_man_page_has_every_command_with_its_example() {
    let page = stdout("man").replace("\\-", "-");
    for name in command_names() {
        assert!(page.contains(&format!(".SH \"SPICY-NIM {}\"", name.to_uppercase())), "{name}");
        assert!(page.contains(&format!("  spicy-nim {name}")), "{name}");
    }
}
