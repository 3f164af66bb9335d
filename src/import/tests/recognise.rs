use super::{BENCH, CONFIG, GGUF, Memory, assert_refused};
use crate::import::{Content, Input, recognise, recognise_files};
use crate::testing::{BENCHMARKS, benchmark};

fn kind(text: &str) -> &'static str {
    match recognise(text, None).unwrap() {
        Input::Model(_) => "model",
        Input::Runs(_) => "runs",
        Input::Address(_) => "address",
    }
}

#[test]
fn each_kind_of_text_is_told_from_the_others() {
    for (name, _) in BENCHMARKS {
        assert_eq!(kind(&benchmark(name)), "runs", "{name}");
    }
    let quoted: String = CONFIG.lines().map(|line| format!("> {line}\n")).collect();
    assert_eq!([kind(CONFIG), kind(&quoted)], ["model"; 2]);
    for text in ["Qwen/Qwen3-8B\n", "<https://hf.co/Qwen/Qwen3-8B>", "ollama run hf.co/a/b:Q8_0"] {
        assert_eq!(kind(text), "address", "{text}");
    }
    // A word is never sent to the Hub on a guess.
    assert_refused(recognise("password123", None), "not recognised");
    assert_refused(recognise("<!doctype html>\n<html>", None), "HTML page");
    assert_refused(recognise("<html></html>", None), "HTML page");
    assert_refused(recognise("  ", None), "empty");
}

#[test]
fn only_a_benchmarks_results_may_come_in_several_files() {
    let read = |files: &[&[u8]]| {
        let files: Vec<_> = files.iter().map(|bytes| Memory::new(bytes)).collect();
        pollster::block_on(recognise_files(&files)).map(|content| match content {
            Content::Model(imported) => imported.model.name,
            Content::Text { text, .. } => text,
        })
    };
    assert_eq!(read(&[GGUF]).unwrap(), "Tiny Experts");
    assert_eq!(read(&[BENCH.as_bytes(); 2]).unwrap(), format!("{BENCH}\n{BENCH}"));
    assert_refused(read(&[BENCH.as_bytes(), CONFIG.as_bytes()]), "Choose one");
}
