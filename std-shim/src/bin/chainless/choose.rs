//! Which message to show, with a note on standard error of each that is used or left out.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use crate::message::{Message, Run};
use crate::source::Source;

/// A summary that could join a pool.
struct Candidate {
    origin: String,
    run: Run,
    message: Message,
}

/// The latest message of one source, or the pool of the latest summaries of several.
///
/// With `pool_within`, every run in a source joins the pool, and not only its last.
pub fn latest(mut sources: Vec<Source>, pool_within: bool) -> Result<Message> {
    if !pool_within {
        sources.iter().for_each(note_other_runs);
        if let [Source { name, messages }] = &mut sources[..] {
            let (place, message) = messages.pop().context("no message")?;
            eprintln!("{name}, {place}: showing {}", message.title());
            return Ok(message);
        }
    }
    let mut summaries = Vec::new();
    for source in sources {
        let mut found = candidates(source)?;
        summaries.extend(found.split_off(if pool_within { 0 } else { found.len() - 1 }));
    }
    pool(summaries)
}

fn note_other_runs(Source { name, messages }: &Source) {
    let runs = messages.iter().filter_map(|(_, message)| message.run()?.fingerprints);
    let runs = runs.collect::<HashSet<_>>().len();
    if runs > 1 {
        eprintln!(
            "{name} has summaries of {runs} runs, and only the last counts. \
             If they are from different devices on the same data, pass --pool"
        );
    }
}

/// A source's summaries, of which there must be one or more.
fn candidates(Source { name, messages }: Source) -> Result<Vec<Candidate>> {
    let newer = messages.iter().rev().take_while(|(_, message)| message.run().is_none()).count();
    ensure!(
        newer < messages.len(),
        "{name} has only estimate frames, which hold too little to pool: send a Summary's snapshot"
    );
    if newer > 0 {
        eprintln!(
            "{name}: passed over {newer} later estimate frames, which cannot be pooled. \
             Its summary is older, and may be of older data"
        );
    }
    let found = messages.into_iter().filter_map(|(place, message)| {
        Some(Candidate { origin: format!("{name}, {place}"), run: message.run()?, message })
    });
    Ok(found.collect())
}

/// Pools the longest summary of each run. The shorter ones hold the same draws.
fn pool(mut summaries: Vec<Candidate>) -> Result<Message> {
    summaries.sort_by_key(|summary| std::cmp::Reverse(summary.run.draws));
    let mut rest = summaries.into_iter();
    let mut pooled = rest.next().context("no summary")?;
    eprintln!("{}: pooling {}", pooled.origin, pooled.message.title());
    let mut seen = HashSet::from([pooled.run.fingerprints]);
    for Candidate { origin, run, message } in rest {
        let shapes = [message.shape(), pooled.message.shape()];
        if shapes[0] != shapes[1] {
            bail!("{origin} has {}, and {} has {}", shapes[0], pooled.origin, shapes[1]);
        } else if run.fingerprints.is_none() {
            eprintln!(
                "{origin}: left out, since under 256 draws cannot be told from the start of another run"
            );
        } else if !seen.insert(run.fingerprints) {
            eprintln!(
                "{origin}: left out, since another summary has its draws: it is the same device, or the same seed"
            );
        } else {
            eprintln!("{origin}: pooling {}", message.title());
            pooled.message.pool(message);
        }
    }
    Ok(pooled.message)
}
