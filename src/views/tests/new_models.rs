//! Models that are looped, ternary, unrated, or of a type that no engine is known to implement.

use super::verdict;
use crate::catalog::{Engine, KvFormat, Model};
use crate::estimate::Effect;
use crate::report::{prose, words};
use crate::testing::{assert_near, open, open_buy};
use crate::views::{buy, machine};

const LAYERS: &str = "attention:layers=32:weights=41943040:heads=32:kv=8:key=128:value=128+dense:layers=32:weights=176160768";

/// Llama 3.1 8B's layers, of `model_type` and with more fields in its body.
fn imported(model_type: &str, fields: &str) -> String {
    format!(
        "model=my-m#own-model=my-m,type:{model_type}+body:blocks=32:hidden=4096{fields}+{LAYERS},M&v=1"
    )
}

#[test]
fn the_new_models_have_their_known_sizes() {
    // In billions: the total and the weights that a token passes. Then KiB of cache a token.
    let known = [
        ("inkling-2-mini", 26.04, 4.83, 32.0),
        ("inkling-2-small", 593.7, 17.95, 32.0),
        ("flint", 39.79, 2.52, 28.0),
        ("kolibri-1", 78.10, 3.46, 20.0),
        ("beam-1.0-501b-a23b", 501.27, 22.65, 36.0),
        ("lfm2.5-24b-a2b", 23.97, 2.45, 20.0),
        ("minicpm5-15b-a2.5b", 15.0, 2.5, 28.0),
        ("nemotron-3.5-bolt-74b-a9b", 74.04, 9.0, 8.0),
    ];
    for (id, total, active, cache) in known {
        let shape = &Model::find(id, &[]).unwrap().shape;
        assert_near(shape.total_parameters() / 1e9, total, 0.005, id);
        assert_near(shape.active_parameters() / 1e9, active, 0.005, id);
        assert_eq!(shape.cache_per_token(KvFormat::F16).0, cache * 1024.0, "{id}");
    }
}

#[test]
fn a_loop_takes_the_time_of_its_passes_and_no_more_memory() {
    let [plain, looped] = ["", ":loops=2"].map(|loops| {
        open(&format!("chips=rtx-3060&prompt=64&{}", imported("nanbeige", loops)))
            .outcomes()
            .remove(0)
    });
    assert_eq!(plain.estimate.memory.weights, looped.estimate.memory.weights);
    assert_near(
        looped.timing().unwrap().per_token / plain.timing().unwrap().per_token,
        2.0,
        0.05,
        "a token",
    );
}

#[test]
fn a_guessed_size_is_said_first_and_widens_the_range() {
    let spread = |unsure| {
        let total = open(&format!("chips=rtx-4090&{}", imported("llama", unsure))).outcomes()[0]
            .speed()
            .unwrap()
            .total();
        total.high / total.low
    };
    assert!(spread("") < spread(":unsure=20") && spread(":unsure=20") < spread(":unsure=50"));
    assert!(
        verdict(&imported("llama", ":unsure=50"))
            .starts_with("This model's size is a guess. All seven")
    );
}

#[test]
fn a_type_that_no_engine_has_only_fits_and_one_that_some_have_goes_to_those() {
    assert!(
        verdict(&imported("plover", ""))
            .starts_with("It fits in memory on all seven; engine support unknown.")
    );
    assert_eq!(
        open("model=inkling-2-mini&chips=m4-pro-20c:48").outcomes()[0].engine,
        Engine::LlamaCpp
    );
    for model in Model::all().iter().filter(|model| model.id != "minicpm5-15b-a2.5b") {
        assert!(Engine::LlamaCpp.implements(&model.shape), "{}", model.id);
    }
}

#[test]
fn a_ternary_model_is_its_own_file_at_any_width() {
    for width in [4, 16] {
        let way = open(&format!("model=ternary-bonsai-2-9b&precision={width}&chips=h100-sxm"))
            .outcomes()
            .remove(0);
        assert_near(way.estimate.memory.weights.0 / 1e9, 2.557, 0.15, "its weights");
        assert!(way.command().unwrap().line.contains("prism-ml/Ternary-Bonsai-2-9B-gguf:Q2_0"));
    }
}

#[test]
fn a_model_that_needs_a_fork_says_so_and_is_never_advised() {
    let link = "model=ternary-bonsai-2-27b&chips=rtx-3060";
    assert!(verdict(link).starts_with("It fits in memory; it needs Prism ML's fork of llama.cpp."));
    let way = open(link).outcomes().remove(0);
    assert!(way.speed().unwrap().untested.contains(&Effect::Unsupported));
    assert!(way.command().unwrap().notes.concat().contains("Prism ML's fork"));
    let ranking = machine::ranking(&open("view=machine&machine=rtx-3060"));
    assert!(!ranking.find(way.model()).unwrap().is_sound);
    assert!(
        crate::search::BuySearch::of(buy::buyer(&open_buy("model=ternary-bonsai-2-27b")))
            .pick()
            .is_none()
    );
}

#[test]
fn a_strong_new_model_stands_beside_the_pick() {
    let mine = prose::plain(&machine::report(&open("view=machine&machine=rtx-3090")));
    let bought = prose::plain(&buy::report(&open_buy("budget=3000&work=agent")));
    for said in [mine, bought] {
        assert!(said.contains("New and unrated: Inkling 2 Mini"), "{said}");
    }
}

#[test]
fn the_age_of_each_kind_of_data_is_a_month() {
    let months = regex_lite::Regex::new("from [A-Z][a-z]+ 20[0-9]{2}").unwrap();
    assert_eq!(months.find_iter(&words::age_of_the_data()).count(), 3);
}
