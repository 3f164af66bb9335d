//! Brings up to date a row from before `flash_attention`, `requests` and `lengths_vary` were
//! columns. Such rows gave those, and sometimes `micro_batch`, in their notes.

use super::RunRow;
use super::run_settings::MAX_MICRO_BATCH;
use crate::text::records;

impl RunRow {
    /// The columns that an earlier row lacks. They are the last.
    pub const ONCE_IN_NOTES: [&str; 3] = ["flash_attention", "requests", "lengths_vary"];

    /// Moves the settings in the notes to their columns. A cell that is filled stays as it is.
    pub fn migrate(&mut self) {
        let mut notes: Vec<&str> = self.notes.split(';').collect();
        move_note(&mut notes, "fa=", &mut self.flash_attention, |value| match value {
            "0" => Some("no".into()),
            "1" => Some("yes".into()),
            _ => None,
        });
        move_note(&mut notes, "ubatch=", &mut self.micro_batch, |value| {
            let tokens = value.parse::<u32>().ok().filter(|&tokens| tokens > 0)?;
            Some(tokens.min(MAX_MICRO_BATCH).to_string())
        });
        move_note(&mut notes, "requests=", &mut self.requests, |value| {
            Some(value.parse::<u32>().ok()?.max(1).to_string())
        });
        let vary = ["lengths vary", "mixed lengths"].iter().any(|words| self.notes.contains(words));
        if vary && self.lengths_vary.is_empty() {
            self.lengths_vary = "yes".into();
            notes.retain(|note| note.trim() != "lengths vary");
        }
        self.notes = notes.join(";").trim().into();
    }
}

/// Only the first note that starts with `prefix` counts. It stays a note if `read` refuses it.
fn move_note(
    notes: &mut Vec<&str>,
    prefix: &str,
    cell: &mut String,
    read: fn(&str) -> Option<String>,
) {
    if records::unless_blank(cell).is_none()
        && let Some(place) = notes.iter().position(|note| note.trim().starts_with(prefix))
        && let Some(value) = read(&notes[place].trim()[prefix.len()..])
    {
        *cell = value;
        notes.remove(place);
    }
}

#[cfg(test)]
mod tests {
    use crate::catalog::{Arrival, Run};
    use crate::scenario::OwnItems;
    use crate::scenario::saved::Library;
    use crate::testing::{benchmark, draft, open};

    const NOTES: &str = "fa=0; warm; ubatch=64; requests=40; ShareGPT, lengths vary";

    fn in_link(notes: &str, version: u32) -> OwnItems {
        let run =
            "yours,rtx-3090,1,,qwen3-8b,x,q4_0,,f16,llama.cpp,,,decode,direct,0,128,0,4,41,,,";
        open(&format!("#own-run={run},\"{notes}\"&v={version}")).own
    }

    fn in_storage(notes: &str, version: u32) -> OwnItems {
        let run = serde_json::json!({
            "chip": "rtx-3090", "model": "qwen3-8b", "quant": "q4_0", "engine": "llama.cpp",
            "phase": "decode", "answer": "128", "tokens_per_s": "41", "notes": notes,
        });
        let text = serde_json::json!({"version": version, "items": [{"run": run}]}).to_string();
        Library::read([("tokenpace:a".into(), text)]).saved().next().unwrap().items()
    }

    fn facts(own: &OwnItems) -> (bool, Option<u32>, Option<u32>, Arrival) {
        let Run { settings, micro_batch, requests, .. } = own.runs[0].run;
        (settings.flash_attention, micro_batch, requests, settings.arrival)
    }

    fn shared(own: &OwnItems) -> OwnItems {
        OwnItems::from_fragment(&own.to_fragment()).0
    }

    #[test]
    fn an_earlier_runs_notes_become_its_columns() {
        for own in
            [in_link(NOTES, 1), in_link(NOTES, 2), in_storage(NOTES, 2), in_storage(NOTES, 3)]
        {
            assert_eq!(facts(&own), (false, Some(64), Some(40), Arrival::Spread));
            assert_eq!(own.runs[0].row.notes, "warm; ShareGPT, lengths vary");
            assert!(own.to_fragment().ends_with("&v=3"));
            assert_eq!(shared(&own), own);
        }
    }

    #[test]
    fn a_current_runs_notes_say_nothing_even_once_it_is_shared() {
        for own in [in_link(NOTES, 3), in_storage(NOTES, 4)] {
            assert_eq!(facts(&own), (true, None, None, Arrival::InStep));
            assert_eq!(shared(&own), own);
        }
    }

    #[test]
    fn a_note_that_said_nothing_stays_a_note() {
        let notes = "fa=perhaps; fa=0; ubatch=0; requests=many";
        let own = in_link(notes, 1);
        assert_eq!(facts(&own), (true, None, None, Arrival::InStep));
        assert_eq!(own.runs[0].row.notes, notes);
    }

    #[test]
    fn a_pasted_benchmark_fills_the_columns() {
        let row = |name| {
            let runs = draft(&benchmark(name), "machine=h200&model=qwen3-8b").runs().unwrap().runs;
            runs.last().unwrap().row.clone()
        };
        let (served, batched) = (row("vllm.txt"), row("batched-bench.txt"));
        assert!(served.requests.parse::<u32>().is_ok() && !served.notes.contains('='));
        assert_eq!((batched.flash_attention.as_str(), batched.notes.as_str()), ("yes", ""));
    }
}
