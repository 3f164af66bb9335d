//! A damaged output is refused, or gives only speeds that the whole one has.

use super::{BENCH, assert_refused};
use crate::import::bench::{Test, read};
use crate::testing::{BENCHMARKS, benchmark, seeded};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Whether the text was read. A lost line may take a depth or a setting with it, but nothing else.
fn assert_not_misread(whole: &str, damaged: &str) -> bool {
    let figures =
        |test: &Test| (test.phase, test.prompt, test.answer, test.users, test.tokens_per_s);
    let Ok(bench) = read(damaged) else { return false };
    let known: Vec<_> = read(whole).unwrap().all_tests().map(figures).collect();
    for test in bench.all_tests() {
        assert!(known.contains(&figures(test)), "{:?} from\n{damaged}", figures(test));
    }
    true
}

/// Cut from their label, the sums that end a benchmark's log are a server's timing lines.
fn without_sums(name: &str) -> String {
    benchmark(name).split_inclusive('\n').filter(|line| !line.starts_with("llama_perf")).collect()
}

#[test]
fn a_benchmarks_sums_are_not_taken_for_a_request() {
    assert_refused(read(&benchmark("batched-bench.txt").replace("PP", "")), "header row");
}

#[test]
fn an_output_that_is_cut_off_anywhere_is_not_misread() {
    for (name, _) in BENCHMARKS {
        let text = without_sums(name);
        let cuts = text.char_indices().flat_map(|(at, _)| [&text[..at], &text[at..]]);
        // LM Studio's line begins with its speed, and has nothing to check that by.
        let starts_in_speed = |part: &&str| {
            name == "lm-studio.txt"
                && part.len() < text.len()
                && part.contains("tok/sec")
                && text.ends_with(part)
        };
        let cuts = cuts.filter(|part| !starts_in_speed(part));
        let read = cuts.filter(|part| assert_not_misread(&text, part)).count();
        assert!(read > 0 && read < 2 * text.len(), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn lines_that_are_lost_repeated_moved_or_joined_are_not_misread(
        (name, _) in select(&BENCHMARKS[..]),
        edits in proptest::collection::vec((0..5, any::<Index>(), any::<Index>()), 1..4),
    ) {
        let text = without_sums(name);
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        for (kind, from, to) in edits {
            let (from, to) = (from.index(lines.len()), to.index(lines.len()));
            match kind {
                0 => lines[from].clear(),
                1 => lines.insert(from, lines[from].clone()),
                2 => lines.insert(to, "warn: 3 | 4 = 12 tokens: retrying (2)".into()),
                3 => lines.swap(from, to),
                _ => {
                    let moved = std::mem::take(&mut lines[to]);
                    lines[from] += &format!(" {moved}");
                }
            }
        }
        assert_not_misread(&text, &lines.join("\n"));
    }
}

#[test]
fn a_speed_that_its_own_tokens_and_time_contradict_is_refused() {
    let cases = [
        ("batched-bench.txt", "140.00 |", "Line 8"),
        ("llama-server.txt", "140.00 tokens", "Line 6"),
        ("ollama.txt", "56.00 tokens", "Line 12"),
        ("vllm.txt", "2275.56", "Line 5"),
        ("vllm.json", "153.11", "Result 1"),
        ("sglang.txt", "893.33", "Line 7"),
        ("sweep-bench.txt", "125.00", "Line 5"),
        ("koboldcpp.txt", "40.00T/s", "Line 3"),
        ("koboldcpp.txt", "1400.56T/s", "Line 3"),
        ("server-page.txt", "52.8", "Line 1"),
    ];
    for (name, speed, place) in cases {
        let text = benchmark(name).replace(speed, &format!("9{speed}"));
        assert_refused(read(&text), &format!("{place}: its speed is 9"));
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_the_cause() {
    assert_refused(read("hello"), "No runs");
    assert_refused(read(&BENCH.replace("100.00 ± 0.50", "fast")), "Line 7: t/s is “fast”");
    assert_refused(read(&BENCH.replace(" 99 ", " many ")), "n_gpu_layers is “many”");
    assert_refused(read(&BENCH.repeat(25)), "48 runs");
    assert_refused(
        read(&BENCH.replace("pp512", "pp8").replace("tg128", "pp9").repeat(100)),
        "48 runs",
    );
    assert_refused(read(&"x".repeat(5 << 20)), "4 MB");
}
