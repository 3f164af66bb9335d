use super::*;
use crate::estimate::PromptCache;
use crate::testing::assert_near;

fn session(work: Work, model: &str) -> Session {
    Session::new(Conversation::of(work), &Model::find(model, &[]).unwrap(), Request::single(0, 0))
}

fn tokens_read(session: Session) -> Vec<f64> {
    (0..session.conversation.turns).map(|index| session.turn(index).fresh()).collect()
}

#[test]
fn a_model_that_does_not_think_reads_each_message_once() {
    let chat = session(Work::Chat, "llama-3.1-8b");
    assert_eq!((tokens_read(chat), chat.peak_tokens()), (vec![300.0; 4], 3000));
}

#[test]
fn dropped_thinking_makes_the_last_answer_be_read_again_and_kept_thinking_fills_the_context() {
    let (drops, keeps) = (session(Work::Chat, "qwen3-8b"), session(Work::Chat, "qwen3.8-27b"));
    assert_eq!((tokens_read(drops), drops.peak_tokens()), (vec![300.0, 750.0, 750.0, 750.0], 4500));
    assert_eq!((tokens_read(keeps), keeps.peak_tokens()), (vec![300.0; 4], 9000));
}

#[test]
fn an_agent_gets_nearly_all_of_its_input_from_the_cache() {
    let agent = session(Work::Agent, "qwen3-coder-30b-a3b");
    let sent: f64 = (0..27).map(|index| f64::from(agent.turn(index).prompt)).sum();
    // TraceLab measured 95.7%.
    assert_near(
        1.0 - tokens_read(agent).iter().sum::<f64>() / sent,
        0.957,
        0.01,
        "the cached share",
    );
}

#[test]
fn a_loop_of_tool_calls_is_read_again_as_far_back_as_the_engine_can_go() {
    let agent = session(Work::Agent, "qwen3.5-9b");
    assert_eq!([8, 9].map(|index| agent.turn(index).fresh()), [1200.0, 9.0 * 1450.0]);
    let forgetful = agent.with_cache(PromptCache { keeps_last: true, turns_back: 1 });
    assert_eq!([8, 9].map(|index| forgetful.turn(index).cached > 0), [true, false]);
}

#[test]
fn thinking_is_switched_off_only_where_the_model_allows() {
    let least = Conversation { thinking: Some(0), ..Conversation::of(Work::Chat) };
    let tokens = |id| least.thinking_of(&Model::find(id, &[]).unwrap());
    assert_eq!(["qwen3-8b", "gpt-oss-20b", "deepseek-r1", "phi-4"].map(tokens), [0, 375, 1500, 0]);
}

#[test]
fn with_a_fixed_request_time_the_load_is_binomial() {
    // 199 others, each busy a tenth of the time: the mean is 19.9, and 27 is the 95th percentile.
    let load = Load::of(200, Seconds(90.0), |_| Some(Seconds(10.0)));
    assert_near(load.mean, 20.9, 1e-6, "the mean");
    assert_eq!(load.peak, 28);
}

#[test]
fn a_machine_that_cannot_keep_up_has_nearly_everyone_waiting() {
    // It finishes a request a second, so only 60 people can be in their minute's pause.
    let load = Load::of(200, Seconds(60.0), |users| (users == 1).then_some(Seconds(1.0)));
    assert_near(load.mean, 140.0, 0.001, "the mean");
}
