//! All that `tokenpace calibrate` learns from the measured runs, and the file that holds it.

use super::constants::{Constants, Definition, Factor, scopes};
use super::deployment::Deployment;
use super::level::Ratios;
use super::{Class, Evidence};
use crate::catalog::{Engine, Family, Phase};
use crate::text::figure::rounded;
use crate::text::number;
use crate::text::records::{Record, Records};
use std::sync::{LazyLock, Mutex};

#[derive(Default)]
pub struct Calibration {
    pub factors: Vec<Factor>,
    /// In the order of their signatures.
    pub levels: Vec<Ratios>,
    /// The half-width of the 80% range, as a logarithm, by class and evidence.
    pub widths: [[f64; 3]; 4],
    /// For each family, engine and phase with current runs: how far those runs lie from the fit.
    pub scatter: Vec<(String, f64)>,
    /// The ids of the effects that some run has.
    pub tested: Vec<String>,
    resolved: Mutex<Vec<(&'static str, Engine, bool, Constants)>>,
}

impl Calibration {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Calibration> = LazyLock::new(|| {
            Calibration::from_text(include_str!("../../assets/data/fitted/calibration.csv"))
        });
        &SHIPPED
    }

    pub fn with_factors(factors: Vec<Factor>) -> Self {
        Self { factors, ..Self::default() }
    }

    pub fn constants(&self, family: &'static Family, engine: Engine, old_build: bool) -> Constants {
        let resolve = || Constants::resolve(&self.factors, &scopes(family, engine, old_build));
        let Ok(mut resolved) = self.resolved.lock() else { return resolve() };
        let key = (family.id.as_str(), engine, old_build);
        if let Some(known) = resolved.iter().find(|known| (known.0, known.1, known.2) == key) {
            return known.3;
        }
        let constants = resolve();
        resolved.push((key.0, engine, old_build, constants));
        constants
    }

    pub fn levels_of(&self, signature: &str) -> &[Ratios] {
        let from = &self.levels[self.levels.partition_point(|it| *it.signature < *signature)..];
        &from[..from.iter().take_while(|it| it.signature == signature).count()]
    }

    /// The key under which a deployment's neighbours are listed in `scatter`.
    pub fn neighbourhood(deployment: &Deployment, phase: Phase) -> String {
        [&deployment.chip.family.design, deployment.engine.runtime().id(), phase.id()].join(" ")
    }

    pub fn from_text(text: &str) -> Self {
        let mut calibration = Self::default();
        for row in Records::shipped(text).iter() {
            calibration.read(row);
        }
        calibration
    }

    fn read(&mut self, row: Record) -> Option<()> {
        let (name, scope) = (row.text("name"), row.text("scope"));
        match row.text("kind") {
            "factor" => self.factors.push(Factor {
                constant: Definition::all().iter().position(|it| it.name == name)?,
                scope: scope.into(),
                value: row.number("value")?,
            }),
            "width" => {
                let class = Class::ALL.iter().position(|class| class.id() == name)?;
                let evidence = Evidence::ALL.iter().position(|it| it.id() == scope)?;
                self.widths[class][evidence] = row.number("value")?;
            }
            "scatter" => self.scatter.push((name.into(), row.number("value")?)),
            "tested" => self.tested.push(name.into()),
            "level" => {
                let mut words = scope.split(' ');
                self.levels.push(Ratios {
                    signature: name.into(),
                    phase: Phase::find(words.next()?)?,
                    many_users: words.next()? == "many",
                    bits: number::plain(words.next()?)?,
                    ratios: row.text("value").split(' ').filter_map(number::plain).collect(),
                });
            }
            _ => {}
        }
        Some(())
    }

    pub fn to_text(&self) -> String {
        let mut lines = vec!["kind,name,scope,value".to_owned()];
        for Factor { constant, scope, value } in &self.factors {
            let name = &Definition::all()[*constant].name;
            lines.push(format!("factor,{name},{scope},{}", rounded(*value, 4)));
        }
        for (class, widths) in Class::ALL.iter().zip(self.widths) {
            for (evidence, width) in Evidence::ALL.iter().zip(widths) {
                lines.push(format!("width,{},{},{}", class.id(), evidence.id(), rounded(width, 3)));
            }
        }
        let scatter =
            |(name, width): &(String, f64)| format!("scatter,{name},,{}", rounded(*width, 3));
        lines.extend(self.scatter.iter().map(scatter));
        lines.extend(self.tested.iter().map(|id| format!("tested,{id},,")));
        for level in &self.levels {
            let users = if level.many_users { "many" } else { "one" };
            let ratios: Vec<_> =
                level.ratios.iter().map(|it| rounded(*it, 4).to_string()).collect();
            let (phase, ratios) = (level.phase.id(), ratios.join(" "));
            lines
                .push(format!("level,{},{phase} {users} {},{ratios}", level.signature, level.bits));
        }
        lines.join("\n") + "\n"
    }
}
