use crate::report::{Block, json};
use crate::testing::open;
use crate::views::compare::{self, PlanDocument, conversation};
use crate::views::share;

fn answer(link: &str) -> String {
    share::answer(&open(link), None).split_off(1)[0].line().unwrap().text()
}

/// The text of the first row of the answer's table.
fn first_row(link: &str) -> String {
    let blocks = share::answer(&open(link), None).split_off(1);
    let table = blocks.iter().find_map(Block::as_table).unwrap();
    table.rows[0].iter().map(|cell| cell.line.text() + "|").collect()
}

#[test]
fn sram_chips_that_hold_the_model_are_neither_too_small_nor_beaten() {
    for question in ["conversation", "crossover"] {
        let link = format!("plan={question}&model=llama-3.1-8b&chips=cerebras-wse-3");
        assert!(answer(&link).starts_with("Only SRAM chips hold"));
        assert!(answer(&format!("{link},h200")).ends_with("are not ranked."));
        assert!(
            answer(&format!("plan={question}&chips=groq-lpu")).contains("capacity is the limit")
        );
    }
    assert!(
        super::verdict("model=llama-3.1-8b&chips=cerebras-wse-3,h200").ends_with("not ranked.")
    );
    // 7.36 GB less 4.61 of weights and headroom is 21,000 tokens; the fourth turn ends at 21,504.
    assert!(
        first_row("plan=conversation&model=llama-3.1-8b&chips=32x-groq-lpu")
            .contains("memory at turn 4|")
    );
}

#[test]
fn two_sizes_of_one_chip_are_told_apart() {
    let chips = "chips=m4-pro-20c:24,m4-pro-20c:48,m4-pro-20c:64";
    assert!(
        answer(&format!("plan=crossover&{chips}")).contains("M4 Pro 20-core, 64 GB takes over")
    );
    assert!(super::verdict("chips=m4-pro-20c:24,m4-pro-20c:64").contains("64 GB takes about"));
}

#[test]
fn what_a_result_needs_is_in_its_sentence_and_its_table() {
    assert!(
        first_row("plan=needs&model=llama-4-scout&prompt=300k&wait=3000")
            .contains("too few measured runs")
    );
    assert!(
        first_row("plan=conversation&chips=m4-pro-20c:48&turns=2&start=1000")
            .contains("raise the GPU limit")
    );
}

#[test]
fn a_conversation_is_described_and_warned_about_by_its_own_lengths() {
    let short = open("plan=conversation&turns=2&start=1000&prompt=200k");
    assert!(compare::assumptions(&short).contains("2 turns starting from 1,000 tokens"));
    assert_eq!(compare::warnings(&short), [""; 0]);
    assert!(compare::warnings(&open("plan=conversation&start=200k")).concat().contains("131,072"));
    assert!(
        json::text(&PlanDocument::new(&open("plan=conversation&start=200k"), &[]))
            .contains("131,072")
    );
}

#[test]
fn the_search_is_not_warned_about_the_compared_chips() {
    let warnings = |question| share::warnings(&open(&format!("precision=fp8&plan={question}")));
    assert!(warnings("needs").is_empty() && !warnings("crossover").is_empty());
}

#[test]
fn a_conversation_says_what_a_miss_is_taken_to_read() {
    let text = |link| crate::report::prose::plain(&share::answer(&open(link), None).split_off(1));
    assert!(text("plan=conversation&turns=3").contains("read the whole context again"));
    assert!(
        text("plan=conversation&reread=after-start")
            .contains("read all but the first 16,384 tokens again")
    );
}

#[test]
fn an_open_row_leads_to_its_last_turn_in_try_it() {
    let scenario = open("view=plan&turns=3&start=1000&added=100&written=50&chips=h200&chip=h200");
    let (_, action) = conversation::answer(&scenario).detail.unwrap();
    let request = scenario.with(action.changes).compare.request;
    assert_eq!((request.prompt, request.cached, request.answer), (1400, 1300, 50));
}
