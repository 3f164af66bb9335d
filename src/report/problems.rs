//! Why a set-up does not start, in one sentence for each cause.

use crate::catalog::Rule;
use crate::estimate::{Deployment, Fit};
use crate::search::Assessment;
use crate::text::figure;

/// The engine's refusals, then any lack of memory. Empty where it starts.
pub fn problems(deployment: &Deployment, fit: Fit) -> Vec<String> {
    let mut problems: Vec<_> =
        deployment.refusals().map(|rule| refusal(deployment, rule)).collect();
    problems.dedup();
    if let Fit::No { shortfall } = fit {
        problems
            .push(format!("It does not fit: the memory is {} short.", figure::memory(shortfall)));
    }
    problems
}

/// Why the engine's rules keep it from starting. Empty where they do not.
pub fn refusal_of(way: &Assessment) -> String {
    way.refusal.map(|rule| refusal(&way.deployment(), rule)).unwrap_or_default()
}

/// A rule's sentence, with its names filled in.
pub fn refusal(deployment: &Deployment, rule: &Rule) -> String {
    let Deployment { config, setup, shape, .. } = deployment;
    let layers = shape.attention.iter().filter(|group| group.value > 0.0);
    let uneven = |count: &f64| count % deployment.linking.width > 0.0;
    let first_uneven = |counts: &mut dyn Iterator<Item = f64>| {
        counts
            .reduce(|kept, next| if uneven(&kept) { kept } else { next })
            .unwrap_or(0.0)
            .to_string()
    };
    let filled = |name: &str| match name {
        "engine" => deployment.engine.name().into(),
        "model" => config.model.name.clone(),
        "format" => config.format.name.clone(),
        "kv" => config.kv.to_string().to_ascii_uppercase(),
        "chip" => {
            let chips = setup.groups().map(|group| &group.chip);
            let mut named = chips.filter(|chip| rule.names_family(chip.family));
            named.next().map_or(deployment.chip, |chip| chip).short_name.clone()
        }
        "chips" => figure::counted(setup.chips(), super::words::unit(deployment.chip.kind)),
        "heads" => first_uneven(&mut layers.clone().map(|group| group.heads)),
        "kv-heads" => first_uneven(&mut layers.clone().map(|group| group.kv_heads)),
        other => format!("{{{other}}}"),
    };
    // Every other piece lay between braces. A user's name is put in once, and not read again.
    let pieces = rule.says.split(['{', '}']).enumerate();
    pieces.map(|(index, piece)| if index % 2 == 1 { filled(piece) } else { piece.into() }).collect()
}
