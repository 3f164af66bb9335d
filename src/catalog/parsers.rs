//! The parsers with which vLLM and SGLang find tool calls and thinking in what a model writes.

use super::Model;
use super::data::shipped;
use itertools::Itertools;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Parsers {
    pub model: String,
    pub vllm_tools: Option<String>,
    pub vllm_reasoning: Option<String>,
    pub sglang_tools: Option<String>,
    pub sglang_reasoning: Option<String>,
}

impl Parsers {
    pub fn all() -> &'static [Self] {
        shipped!(Parsers, "parsers.csv")
    }

    /// A user's model takes those of the catalog's models of its architecture, if they all agree.
    pub fn of(model: &Model) -> Option<&'static Self> {
        let listed = |model: &Model| Self::all().iter().find(|parsers| parsers.model == model.id);
        if !model.is_own() {
            return listed(model);
        }
        let relatives =
            Model::all().iter().filter(|it| it.shape.architecture == model.shape.architecture);
        let parsers: Vec<&Self> = relatives.map(|it| listed(it)).collect::<Option<_>>()?;
        let agree = parsers.iter().map(|it| (&it.vllm_tools, &it.vllm_reasoning)).all_equal();
        parsers.first().copied().filter(|_| agree)
    }
}
