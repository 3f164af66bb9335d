//! What others have published about a model's answers, with credit. Nothing here is estimated.

use super::Ranking;
use crate::catalog::{
    Format, FormatLoss, LossMetric, Model, Rating, RatingScale, ScaleKind, Traits,
};
use crate::report::{Figure, Line, Span, sentence};
use crate::search::Ranked;
use crate::text::{figure, listed};
use crate::workload::Work;
use itertools::Itertools;
use std::cmp::Reverse;

/// The model whose losses give a sense of scale for those that have none published.
const FOR_SCALE: &str = "qwen3-8b";

/// The rating, with the model's score on the `coding` scale under it.
pub fn rating(model: &Model, coding: Option<&RatingScale>) -> Figure {
    let score = Rating::main_score(model);
    let code =
        coding.and_then(|scale| scale.score_of(model)).map(|score| format!("code {score:.0}"));
    Figure {
        value: score.map_or(String::new(), |score| format!("{score:.0}")),
        caveat: code.or(score.is_none().then(|| "unrated".into())).unwrap_or_default(),
    }
}

/// For an agent: the one coding benchmark that has the best of the models that run, and the most of them.
pub fn coding_scale(ranking: &Ranking) -> Option<&'static RatingScale> {
    let running = || ranking.models.iter().filter(|ranked| ranked.way.runs());
    let reach = |scale: &&RatingScale| {
        let has = |ranked: &&Ranked| scale.score_of(ranked.way.model()).is_some();
        Some((running().position(|ranked| has(&ranked))?, Reverse(running().filter(has).count())))
    };
    let scales = RatingScale::all()
        .iter()
        .filter(|scale| scale.kind == ScaleKind::Coding && reach(scale).is_some());
    scales.min_by_key(reach).filter(|_| ranking.space.job.workload.conversation.work == Work::Agent)
}

/// What the small figures under the ratings are, where there are any.
pub fn coding_credit(ranking: &Ranking) -> Option<Line> {
    let RatingScale { name, owner, address, licence, .. } = coding_scale(ranking)?;
    Some(sentence!(
        " “Code” is {owner}'s {} ({licence}), out of 100. Few models have it, so it orders nothing.",
        Span::link(name, address)
    ))
}

/// "rated 142", or "unrated".
pub fn rated(model: &Model) -> String {
    Rating::main_score(model).map_or("unrated".into(), |score| format!("rated {score:.0}"))
}

/// Where the ratings are from, and how to read them.
pub fn credit() -> Line {
    let RatingScale { name, owner, date, address, licence, .. } = RatingScale::main();
    let scores = Model::all().iter().filter_map(|model| Rating::main_score(model));
    let (lowest, highest) = scores.minmax().into_option().unwrap_or_default();
    sentence!(
        "Ratings are the {} by {owner}, as of {date} ({licence}), read from a copy. They run from \
         {lowest:.0} to {highest:.0} here, and are of each model before it is quantized. A gap of {} points or less is a tie, and unrated does \
         not mean poor.",
        Span::link(name, address),
        figure::exact(Rating::TIE)
    )
}

/// The model's release, licence, uses and ratings.
pub fn facts(model: &Model) -> Line {
    let mut line = Line::default();
    if let Some(Traits { released, uses, licence, .. }) = Traits::of(model) {
        let known = [
            released.map(|month| format!("released in {month}")),
            (!uses.is_empty()).then(|| format!("made for {}", listed(uses, "and"))),
            licence.as_ref().map(|licence| format!("licence: {licence}")),
        ];
        known.into_iter().flatten().for_each(|fact| line.add_sentence(fact.into()));
    }

    for Rating { scale, score, .. } in Rating::of(model) {
        let source = Span::link(format!("{}'s {}", scale.owner, scale.name), &scale.address);
        let (date, licence) = (scale.date, &scale.licence);
        line.add_sentence(sentence!("it has {score:.0} on {} ({date}, {licence})", source));
    }
    line
}

/// One author's measurements of one model's formats, which alone can be compared.
pub struct Losses(Vec<&'static FormatLoss>);

impl Losses {
    /// The series that covers the most of `formats`.
    pub fn of(model: &Model, formats: &[&'static Format]) -> Option<Self> {
        let series = |author: &String| {
            FormatLoss::of(model).filter(|loss| loss.author == *author).collect::<Vec<_>>()
        };
        let covered = |series: &Vec<&FormatLoss>| {
            series.iter().filter(|it| formats.contains(&it.format)).count()
        };
        let all = FormatLoss::of(model).map(|loss| &loss.author).dedup().map(series);
        all.filter(|series| covered(series) > 0).max_by_key(covered).map(Self)
    }

    pub fn figure(&self, format: &Format) -> Option<Figure> {
        let FormatLoss { metric, value, .. } = self.0.iter().find(|loss| loss.format == format)?;
        let (value, caveat) = match metric {
            LossMetric::SameTopPct => (format!("{value:.0}%"), "same"),
            LossMetric::MmluPro => (format!("{value:.1}%"), "right"),
            LossMetric::Kld => (format!("{value:.3}"), "KLD"),
        };
        Some(Figure { value, caveat: caveat.into() })
    }

    /// What the figures mean, and whose they are.
    pub fn explanation(&self) -> Line {
        let FormatLoss { metric, method, date, .. } = self.0[0];
        let unquantized = self.0.iter().find(|loss| loss.format.layer_bits.0 >= 16.0);
        let meaning = match (metric, unquantized) {
            (LossMetric::SameTopPct, _) => {
                format!("how often a format picks the same next token as a wider one ({method})")
            }
            (LossMetric::Kld, _) => {
                format!(
                    "how far a format's predictions stray, so lower is better (KL divergence; {method})"
                )
            }
            (LossMetric::MmluPro, Some(FormatLoss { value, .. })) => {
                format!("the share of right answers in MMLU-Pro, which is {value:.1}% at 16 bits")
            }
            (LossMetric::MmluPro, None) => "the share of right answers in MMLU-Pro".into(),
        };
        let year = date.split('-').next().unwrap_or(date);
        sentence!("The last figure is {meaning}, as {} measured in {year}.", author(self.0[0]))
    }

    /// For a model that has none.
    pub fn for_scale() -> Line {
        let mut line = Line::from("We know of no published loss for these formats of this model.");
        let shown =
            |loss: &&FormatLoss| ["q2_k", "q4_k_m", "q6_k"].contains(&loss.format.id.as_str());
        let Some(model) = Model::find(FOR_SCALE, &[]) else { return line };
        let losses: Vec<_> = FormatLoss::of(&model).filter(shown).collect();
        let shares =
            losses.iter().map(|loss| format!("{:.0}% at {}", loss.value, loss.format.name));
        if let Some(first) = losses.first() {
            line.add_sentence(sentence!(
                "for scale, {} found that {} agrees with its Q8_0 on the next token {}",
                author(first),
                model.name.clone(),
                listed(shares, "and")
            ));
        }
        line
    }
}

fn author(FormatLoss { author, address, .. }: &FormatLoss) -> Span {
    address.as_ref().map_or(author.as_str().into(), |address| Span::link(author, address))
}
