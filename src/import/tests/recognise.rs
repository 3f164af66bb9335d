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

#[test]
fn the_export_of_a_full_browser_is_read_whole() {
    use crate::import::{Content, MAX_TEXT_BYTES, by_hand, recognise_files};
    use crate::scenario::saved::{Backup, Library, Saved};
    let chip = |index| by_hand::chip(&format!("Box {index}"), "24", "900", "70", "geforce");
    let chips: Vec<_> = (0..15_000).map(|index| Saved::Chip(chip(index).unwrap().into())).collect();
    let export = Library { entries: Library::default().keep(&chips).added }.to_backup();
    assert!(export.len() as u64 > MAX_TEXT_BYTES);
    let mut files = [super::Memory::new(export.as_bytes())];
    let Ok(Content::Text { text, .. }) = pollster::block_on(recognise_files(&files)) else {
        panic!("the export was refused")
    };
    assert!(Backup::read(&text).unwrap().unwrap().saved == chips);
    files[0].size = 1 << 30;
    let refusal = pollster::block_on(recognise_files(&files)).err().unwrap().to_string();
    assert!(refusal.contains("over 64 MB"), "{refusal}");
}
