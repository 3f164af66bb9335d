use super::request;
use crate::report::race::{Stage, stopwatch};
use crate::testing::{open, timing};
use crate::units::Seconds;

#[test]
fn a_lane_is_silent_until_its_first_word_and_then_writes_at_its_pace() {
    let link = "chips=dgx-spark,rtx-5090&answer=400";
    let (race, timing) = (request::race(&open(link)), timing(link));
    assert_eq!(race.absent.as_deref(), Some("Not racing: RTX 5090."));
    assert_eq!(race.length(), timing.total());
    let seen = |clock: Seconds| {
        let progress = race.lanes[0].at(clock);
        (progress.stage, progress.text.split_whitespace().count())
    };
    assert_eq!(seen(timing.ttft() * 0.99), (Stage::Reading, 0));
    // 400 tokens are about 300 words.
    assert_eq!(seen(timing.ttft() + timing.writing() * 0.499), (Stage::Writing, 150));
    assert_eq!(seen(timing.total() * 2.0), (Stage::Done, 300));
}

#[test]
fn the_longest_answer_shows_only_its_end() {
    let race = request::race(&open("model=qwen3.5-4b&chips=h200&answer=1m"));
    assert!((1000..5000).contains(&race.lanes[0].at(race.length()).text.len()));
}

#[test]
fn the_news_is_the_latest_finish() {
    let race = request::race(&open("chips=dgx-spark,h200"));
    assert_eq!(race.news(Seconds(0.0)), "");
    assert!(race.news(race.length() * 0.9).starts_with("H200 SXM finished"));
    assert!(race.news(race.length()).ends_with("2 of 2 done."));
}

#[test]
fn the_stopwatch_counts_tenths() {
    let readings = [0.0, 7.49, 750.0, 7500.0].map(Seconds).map(stopwatch);
    assert_eq!(readings, ["0:00.0", "0:07.4", "12:30.0", "2:05:00.0"]);
}
