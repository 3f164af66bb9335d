//! Holds the sample outputs in the docs to what the command line prints.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

#[expect(dead_code, reason = "no sample is JSON")]
mod common;

/// A sample is a `console` block: a command, and some of its lines in order, with `…` for the others.
#[test]
fn each_sample_output_is_what_its_command_prints() {
    let mut samples = 0;
    let files = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    for page in files.filter(|path| path.is_file()).chain(["README.md".into()]) {
        let text = std::fs::read_to_string(&page).unwrap().replace('\r', "");
        for block in text.split("```console\n$ tokenpace ").skip(1) {
            let mut lines = block.lines().take_while(|line| *line != "```");
            let arguments: Vec<_> =
                lines.next().unwrap().split(' ').map(|word| word.trim_matches('\'')).collect();
            let (code, out, error) = common::run(&arguments, "");
            assert_eq!(code, 0, "{error}");
            let mut printed = out.lines().chain(error.lines());
            for line in lines.filter(|line| *line != "…") {
                assert!(
                    printed.any(|own| own.trim_end() == line),
                    "{} has “{line}”, but it prints:\n{out}{error}",
                    page.display()
                );
            }
            samples += 1;
        }
    }
    assert!(samples > 0);
}
