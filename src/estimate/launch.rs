//! An engine's rules, applied to one deployment.

use super::deployment::Deployment;
use crate::catalog::{Attention, ChipKind, Condition, Consequence, Engine, Rule, Subject};

/// What the engine's rules come to.
#[derive(Clone, Copy)]
pub struct Launch {
    /// The first rule that keeps it from starting, whatever the memory.
    pub refusal: Option<&'static Rule>,
    pub is_last_resort: bool,
    pub keeps_windows: bool,
    pub has_own_head: bool,
    pub runs_remote_code: bool,
    pub always_loads_projector: bool,
    /// The most requests that run at once. Any more wait their turn.
    pub max_running: u32,
    /// The engine's own prompt tokens a pass.
    pub micro_batch: u32,
}

impl Launch {
    pub fn usual(engine: Engine) -> Self {
        Self {
            refusal: None,
            is_last_resort: false,
            keeps_windows: true,
            has_own_head: false,
            runs_remote_code: false,
            always_loads_projector: false,
            max_running: engine.facts().max_running,
            micro_batch: engine.facts().micro_batch,
        }
    }
}

impl Deployment<'_> {
    /// Where two rules give a figure, the later one counts.
    pub(super) fn follow_rules(&self) -> Launch {
        let mut launch = Launch { is_last_resort: !self.knows_the_type(), ..self.launch };

        for rule in self.rules() {
            match rule.then {
                Consequence::Refuse => launch.refusal = launch.refusal.or(Some(rule)),
                Consequence::LastResort => launch.is_last_resort = true,
                Consequence::NoWindow => launch.keeps_windows = false,
                Consequence::OwnHead => launch.has_own_head = true,
                Consequence::RemoteCode => launch.runs_remote_code = true,
                Consequence::LoadsProjector => launch.always_loads_projector = true,
                Consequence::Running(requests) => launch.max_running = requests,
                Consequence::MicroBatch(tokens) => launch.micro_batch = tokens,
            }
        }
        launch
    }

    pub fn knows_the_type(&self) -> bool {
        self.engine.backend(self.chip).implements(self.shape)
    }

    /// Whether the engine, as its makers release it, is known to load the file.
    pub fn is_supported(&self) -> bool {
        self.knows_the_type() && self.file_format().fork.is_none()
    }

    /// Whether no rule keeps the engine from starting it.
    pub fn is_allowed(&self) -> bool {
        self.launch.refusal.is_none()
    }

    pub fn refusals(&self) -> impl Iterator<Item = &'static Rule> {
        self.rules().filter(|rule| rule.then == Consequence::Refuse)
    }

    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        let holds = |condition: &Condition| self.meets(condition) != condition.is_negated;
        Rule::all()
            .iter()
            .filter(move |rule| rule.engine == self.engine && rule.when.0.iter().all(holds))
    }

    fn meets(&self, condition: &Condition) -> bool {
        let Self { config, shape, setup, linking, .. } = self;
        let any_layer = |has: fn(&Attention) -> bool| shape.attention.iter().any(has);
        // The engines divide the heads of attention proper, and copy an indexer's.
        let any_heads = |has: fn(&Attention, f64) -> bool| {
            let mut groups = shape.attention.iter().filter(|group| group.value > 0.0);
            groups.any(|group| has(group, linking.width))
        };
        let mut chips = setup.groups().map(|group| &group.chip);
        match condition.subject {
            Subject::Type => condition.names(&shape.architecture),
            Subject::Typed => !shape.architecture.is_empty(),
            Subject::Latent => any_layer(|group| group.latent),
            Subject::Sparse => any_layer(|group| group.top > 0.0),
            Subject::Windows => any_layer(|group| group.window > 0.0),
            Subject::Recurrent => shape.recurrent.layers > 0.0,
            Subject::Ternary => shape.ternary_file().is_some(),
            Subject::HeadsNotIn => {
                shape.attention.iter().any(|group| group.key % condition.count() > 0.0)
            }
            Subject::Format => config.format.is_among(&condition.values),
            Subject::Mxfp4 => shape.is_mxfp4_in(config.format),
            Subject::Kv => condition.names(config.kv.into()),
            Subject::Drafter => {
                config.speculation.is_on() && condition.names(config.speculation.drafter.into())
            }
            Subject::Images => config.takes_images(),
            Subject::Platform => chips.any(|chip| condition.names(chip.family.platform.into())),
            Subject::Family => chips.any(|chip| condition.names(&chip.family.id)),
            Subject::Datacenter => self.chip.kind == ChipKind::Datacenter,
            Subject::FromGib => setup.largest_group().memory_gib >= condition.count(),
            Subject::FromChips => f64::from(setup.chips()) >= condition.count(),
            Subject::Unlike => setup.is_mixed(),
            Subject::Vendors => chips.any(|chip| chip.family.platform != self.chip.family.platform),
            Subject::Machines => setup.machines() > 1,
            Subject::Split => self.split().is_some_and(|split| condition.names(split.into())),
            Subject::Stages => linking.stages > 1.0,
            Subject::IdleStages => linking.stages > shape.blocks,
            Subject::UnevenHeads => {
                linking.width.fract() > 0.0 || any_heads(|group, chips| group.heads % chips > 0.0)
            }
            Subject::UnevenKv => any_heads(|group, chips| group.kv_heads % chips > 0.0),
            Subject::WholeKvCopies => !any_heads(|group, chips| {
                group.kv_heads % chips > 0.0 && chips % group.kv_heads > 0.0
            }),
        }
    }
}
