//! `tokenpace score` on cells as people and spreadsheets write them.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
mod common;

/// Scores a run with some more columns, once for each of `rows`, which have `|` between their cells.
/// Gives the exit code, the predictions and the notices.
fn score(columns: &str, rows: &[&str]) -> (i32, Vec<String>, String) {
    let run = "rtx-3090|qwen3-8b|q4_k_m|llama.cpp|prefill|2048";
    let rows: String = rows.iter().map(|cells| format!("{run}|{cells}\n")).collect();
    let text = format!("chip|model|quant|engine|phase|prompt|{columns}\n{rows}");
    let (code, out, error) = common::run(&["score", "-"], &text);
    let predicted = out.lines().skip(1).map(|line| line.rsplit(',').nth(5).unwrap().into());
    (code, predicted.collect(), error)
}

/// Each of `spellings` gives what the first does, which is not what empty cells give.
#[track_caller]
fn assert_read_alike(columns: &str, spellings: &str) {
    let read = |cells: &str| {
        let (code, predicted, error) = score(columns, &[cells]);
        assert_eq!(code, 0, "{error}");
        (predicted, error)
    };
    let expected = read(spellings.split(" = ").next().unwrap());
    assert_ne!(expected, read(""), "{columns} has no effect");
    for cells in spellings.split(" = ") {
        assert_eq!(read(cells), expected, "{columns}: {cells}");
    }
}

#[test]
fn the_usual_spellings_of_a_date_are_read() {
    assert_read_alike(
        "date",
        "2026-02-05 = 2026/02/05 = 2026.2.5 = 20260205 = 2026-02 = 2026/2 = 02/2026 = 05.02.2026 = \
         5 Feb 2026 = February 5th, 2026 = Thu, 05 Feb 2026 10:00:00 GMT = 05-Feb-26 = Feb 2026 = \
         2026-02-05T10:00:00.5Z = 2/15/2026 3:04 PM = 15/02/26 = 02/02/2026 = 46058 = 2026年2月5日",
    );
}

#[test]
fn a_files_other_cells_settle_one_that_is_ambiguous() {
    let first = |column, rows: &[&str]| score(column, rows).1.remove(0);
    assert_eq!(first("date", &["05/02/2026", "13/02/2026"]), first("date", &["2026-02"]));
    assert_eq!(first("date", &["05/02/2026", "02/13/2026"]), first("date", &["2026-05"]));
    assert_read_alike("weights_gb|tokens_per_s", "8.1250|4100 = 8,125|4100,0 = 8.125|4,100.0");
    assert_read_alike("micro_batch|weights_gb", "1000|5.5 = 1.000|5,5 = 1,000|5.5 = 1000.0|5.5");
}

#[test]
fn units_and_other_spellings_are_read() {
    assert_read_alike(
        "weights_gb|offload_layers|offload_kind",
        "8.6|9|layers = 8,6 GB|9|Layers = 8600MB|9|layers",
    );
    assert_read_alike(
        "Weights (GB)|tokens_per_s",
        "8.589934592|4000 = 8 GiB|4 000 t/s = 8192 MiB|4000 ± 9",
    );
    assert_read_alike("power_cap_w", "200 = 200 W = 2e2");
    assert_read_alike("notes", "fa=0 = FA=off = warm, fa=false");
    assert_read_alike("flags", "old-build = Old_Build = long-ttft; old-build");
    assert_read_alike(
        "chips|split|link",
        "2|tensor|pcie3x8 = 2|Tensor|PCIe 3.0 x8 = 2|tensor|PCIe Gen3 x8",
    );
    assert_eq!(score("backend", &["N/A"]), score("backend", &[""]));
}

#[test]
fn a_cell_that_cannot_be_used_is_named_with_its_line_and_column() {
    let cases = [
        ("date", "05/02/2026", "2026-02-05 or 2026-05-02"),
        ("date", "2026-13-01", "not a date"),
        ("date", "2026-02-30", "not a date"),
        ("date", "Feb-26", "not a date"),
        ("date", "last week", "not a date"),
        ("weights_gb", "about 5", "not a number"),
        ("weights_gb", "5 bits", "unit"),
        ("weights_gb", "500", "cannot hold"),
        ("tokens_per_s", "1,234", "1234 or 1.234"),
        ("tokens_per_s", "1.234", "1234 or 1.234"),
        ("tokens_per_s", "12 5", "not a number"),
        ("depth", "4.000", "4000 or 4.000"),
        ("users", "0", "from 1"),
        ("ttft_ms", "0", "no time"),
        ("power_cap_w", "2", "from 10"),
        ("baseline_tokens_per_s", "fast", "not a number"),
        ("ram_gb", "lots", "not a number"),
        ("backend", "vulcan", "vulkan"),
        ("drafter", "mtp", "head"),
        ("accept", "0.7", "without draft"),
        ("accept_kind", "rate", "drafted"),
        ("offload_kind", "experts", "without offload_layers"),
        ("flags", "old", "old-build"),
        ("link", "pcie4x3", "pcie4x8"),
        ("notes", "ubatch=big", "ubatch"),
    ];
    for (column, cell, cause) in cases {
        let (code, predicted, error) = score(column, &["", cell]);
        let place = format!("line 3: {column} is “{cell}”");
        assert!(code == 2 && error.contains(&place) && error.contains(cause), "{cell}: {error}");
        assert!(!predicted[0].is_empty() && predicted[1].is_empty(), "{cell}");
    }
}

#[test]
fn a_column_that_is_not_read_is_named() {
    let (code, predicted, error) = score("weight_gb", &["5"]);
    assert!(code == 2 && predicted.is_empty() && error.contains("Name it weights_gb"), "{error}");
    let (code, _, error) = score("file size", &["5"]);
    assert!(code == 0 && error.contains("not read: “file size”"), "{error}");
}

#[test]
fn a_decimal_comma_without_quotes_does_not_move_the_cells_unseen() {
    let header = "chip,model,quant,engine,phase,prompt,weights_gb,notes";
    let rows = format!("{header}\nh200,qwen3-8b,4,vllm,prefill,512,5,9,\n");
    let (code, _, error) = common::run(&["score", "-"], &rows);
    assert!(code == 2 && error.contains("line 2: it has more cells"), "{error}");
}

#[test]
fn a_quote_left_open_does_not_swallow_the_next_row_unseen() {
    let (code, out, error) = common::run(
        &["score", "-"],
        "chip,model,quant,engine,phase,prompt,notes\nh200,qwen3-8b,4,vllm,prefill,512,\"oops\n\
         b200,qwen3-8b,4,vllm,prefill,512,fine\n",
    );
    assert!(code == 2 && error.contains("line 2: a cell holds the next row"), "{out}{error}");
}

#[test]
fn a_misspelt_model_is_refused_with_the_nearest() {
    let rows = "chip,model,quant,engine,phase,prompt\nh200,qwen-8b,4,vllm,prefill,512\n";
    let (code, _, error) = common::run(&["score", "-"], rows);
    assert!(code == 2 && error.contains("did you mean qwen3-8b"), "{error}");
}
