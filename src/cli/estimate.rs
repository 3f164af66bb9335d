//! `tokenpace estimate`, `plan` and `describe`.

use super::{Arguments, Output, disk};
use crate::report::{self, Block, detail::Part, document, explorer, own, plan, prose};
use crate::scenario::{Opened, Scenario};
use crate::text::quoted;
use std::path::Path;

pub fn run(arguments: &Arguments) -> Result<Output, String> {
    let link = arguments.operand.as_deref().unwrap_or_default().to_string_lossy();
    let Opened { mut scenario, mut notices, keys } = Scenario::open(&link);
    if !link.trim().is_empty() && !link.contains(['=', '/', '?', '%']) {
        notices.push(format!(
            "{} has no settings such as model=qwen3-8b, so the defaults are used.",
            quoted(&link)
        ));
    }
    if let Some(path) = &arguments.model_file {
        let (imported, asked) =
            (disk::read_model(path).map_err(|error| error.to_string())?, scenario.workload.format);
        scenario.adopt(&imported);
        if keys.contains(&"precision") && scenario.workload.format != asked {
            let stored = &scenario.workload.format.name;
            notices.push(format!(
                "The file is in {stored}, but the link's precision, {}, is used.",
                asked.name
            ));
            scenario.workload.format = asked;
        }
        notices.extend(imported.warnings.iter().cloned().chain(own::assumed(&imported)));
    }
    let planning = arguments.command == "plan";
    let text = match (arguments.json, planning) {
        (true, true) => format!("{:#}\n", plan::document(&scenario, &notices)),
        (true, false) => format!("{:#}\n", document::document(&scenario, &notices)),
        (false, true) => {
            let heading = Block::Heading(plan::assumptions(&scenario));
            prose::plain(&[vec![heading], plan::report(&scenario)].concat())
        }
        (false, false) => {
            let mut blocks = vec![Block::Heading(report::assumptions(&scenario))];
            blocks.extend(explorer::report(&scenario));
            blocks.extend(Part::ALL.iter().flat_map(|part| part.report(&scenario, None)));
            prose::plain(&blocks)
        }
    };
    notices.extend(if planning { plan::warnings(&scenario) } else { report::warnings(&scenario) });
    Ok(Output { text, notices, exit_code: 0 })
}

pub fn describe(path: &Path) -> Result<Output, String> {
    let imported = disk::read_model(path).map_err(|error| error.to_string())?;
    let (understood, shape) =
        (prose::plain(&own::understood(&imported)), imported.model.shape.to_text());
    Ok(Output { text: format!("{understood}\n{shape}\n"), ..Output::default() })
}
