//! Runs the command line, as a script would.

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

/// The exit code, standard output and standard error.
pub fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tokenpace"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(String::from_utf8).map(Result::unwrap);
    (output.status.code().unwrap(), out, error)
}

pub fn json(arguments: &[&str]) -> Value {
    let (code, out, error) = run(&[arguments, &["--json"]].concat(), "");
    assert_eq!(code, 0, "{error}");
    serde_json::from_str(&out).unwrap()
}
