//! `durable start --batch` starts a run for each line of a file. Every line is checked and copied to a temporary file
//! before any run starts.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
    os::unix::fs::FileExt,
};

use durable_core::{
    error::Error,
    journal::{Json, check_id, check_name},
};
use durable_engine::client::Start;
use durable_hosts::declarative::text;
use durable_operator::Operator;
use futures_util::future::try_join_all;
use uuid::Uuid;

use super::{input::MAX_BYTES, output::line, progress::bar};

/// The most runs in a batch. Detecting duplicate ids takes a few dozen bytes of memory for each line.
const MAX_LINES: u64 = 1_000_000;
const CHUNK_RUNS: usize = 512;
const CHUNK_BYTES: usize = 8 * 1024 * 1024;

struct Entry {
    line: u64,
    id: String,
    input: Json,
}

/// A temporary file of the lines that passed the checks. Each has its number, id and input, with tabs between.
struct Spool {
    file: BufWriter<File>,
    length: u64,
    runs: u64,
    /// The offset and length in the file of the first input for each id, by a hash of the id.
    named: HashMap<Uuid, (u64, u32)>,
}

pub(super) async fn run(
    operator: &Operator,
    workflow: &str,
    path: &str,
    id_from: Option<&str>,
    start: impl Fn(&Json, Option<&str>) -> Start<'static, Json>,
) -> Result<(), Error> {
    check_name("workflow's name", workflow)?;
    if id_from.is_some_and(|pointer| !pointer.is_empty() && !pointer.starts_with('/')) {
        return Err(Error::Invalid("--id-from takes a JSON pointer, such as /order/id".into()));
    }
    let name = if path == "-" { "stdin" } else { path };
    let (spool, total) =
        Spool::fill(path, id_from).map_err(|why| Error::Invalid(format!("{name}{why}; nothing was started")))?;

    let (mut chunks, checked) = (Chunks::of(&spool)?, bar("checking ids", Some(total)));
    while let Some(chunk) = chunks.next()?.filter(|_| id_from.is_some()) {
        let runs: Vec<_> = chunk.iter().map(|entry| (&*entry.id, &entry.input)).collect();
        for (entry, outcome) in chunk.iter().zip(operator.conflicts(workflow, &runs).await?) {
            outcome
                .map_err(|why| Error::Conflict(format!("{name}, line {}: {why}; nothing was started", entry.line)))?;
        }
        checked.inc(chunk.len() as u64);
    }
    drop(checked);

    let (mut chunks, started) = (Chunks::of(&spool)?, bar("starting", Some(total)));
    while let Some(chunk) = chunks.next()? {
        let starts = chunk.iter().map(|entry| start(&entry.input, Some(&entry.id)).into_future());
        try_join_all(starts).await.inspect_err(|_| {
            let (first, last) = (chunk[0].line, chunk[chunk.len() - 1].line);
            started.suspend(|| eprintln!("The lines before {first} have started, and some up to {last} may have."));
        })?;
        started.inc(chunk.len() as u64);
    }
    drop(started);

    // The ids are printed last, so that a reader who closes the pipe early stops no run from starting.
    let mut chunks = Chunks::of(&spool)?;
    while let Some(chunk) = chunks.next()? {
        line(chunk.into_iter().map(|entry| entry.id).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(())
}

impl Spool {
    /// Checks and copies the lines, and returns the file and its number of runs. An error's text is worded to follow
    /// the name of the source.
    fn fill(path: &str, id_from: Option<&str>) -> Result<(File, u64), String> {
        let source: io::Result<Box<dyn Read>> =
            if path == "-" { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
        let mut source = source.map(text::decoded).map_err(|error| format!(" cannot be read: {error}"))?;
        let cannot_copy = |error: io::Error| format!(" cannot be copied to a temporary file: {error}: set TMPDIR");
        let file = BufWriter::new(tempfile::tempfile().map_err(cannot_copy)?);
        let (mut spool, read) = (Self { file, length: 0, runs: 0, named: HashMap::new() }, bar("reading", None));
        let mut number = 1;
        loop {
            let lines = next_lines(&mut source).map_err(|why| format!(", line {number}: {why}"))?;
            if lines.is_empty() {
                break;
            }
            for line in lines.lines() {
                if !line.trim().is_empty() {
                    spool
                        .add(number, line.trim_start_matches('\u{feff}'), id_from)
                        .map_err(|why| format!(", line {number}: {why}"))?;
                }
                number += 1;
                read.inc(1);
            }
        }
        Ok((spool.file.into_inner().map_err(|error| cannot_copy(error.into_error()))?, spool.runs))
    }

    fn add(&mut self, number: u64, line: &str, id_from: Option<&str>) -> Result<(), Box<dyn std::error::Error>> {
        if self.runs == MAX_LINES {
            return Err(format!("a batch has at most {MAX_LINES} runs: split it").into());
        }
        let not_json = |error: serde_json::Error| {
            format!("it is not JSON at column {}: write one whole value on each line", error.column())
        };
        let input = Json::encode("input", &line.parse::<Json>().map_err(not_json)?)?;
        let id = id_from.map_or_else(|| Ok(Uuid::now_v7().to_string()), |pointer| id_at(&input, pointer))?;
        check_id("run's id", &id)?;
        let head = format!("{number}\t{id}\t");
        if id_from.is_some() {
            let place = (self.length + head.len() as u64, input.as_str().len() as u32);
            let first = *self.named.entry(Uuid::new_v5(&Uuid::nil(), id.as_bytes())).or_insert(place);
            if first != place && !self.input_at(first)?.means_the_same(&input) {
                return Err(format!("an earlier line has the id {id:?}, with a different input").into());
            }
        }
        writeln!(self.file, "{head}{input}")?;
        self.length += (head.len() + input.as_str().len() + 1) as u64;
        self.runs += 1;
        Ok(())
    }

    fn input_at(&mut self, (offset, length): (u64, u32)) -> io::Result<Json> {
        let mut bytes = vec![0; length as usize];
        self.file.flush()?;
        self.file.get_ref().read_exact_at(&mut bytes, offset)?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}

/// Reads up to the next line feed. The text has several lines if they end in carriage returns, and is empty at the end
/// of the source.
fn next_lines(source: &mut impl BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? > MAX_BYTES {
        return Err(io::Error::other(format!("it is over the limit of 32 MiB: {}", Json::IF_TOO_LARGE)));
    }
    text::with_newlines(bytes)
}

fn id_at(input: &Json, pointer: &str) -> Result<String, String> {
    let value = input.pointer(pointer).ok_or_else(|| format!("it has nothing at {pointer}, for the run's id"))?;
    match value.as_str().as_bytes()[0] {
        b'-' | b'0'..=b'9' => Ok(value.to_string()),
        _ => value.decode("id").map_err(|_| format!("what it has at {pointer} is neither a string nor a number")),
    }
}

/// Reads the spool from its beginning, in chunks of bounded size.
struct Chunks<'a>(io::Lines<BufReader<&'a File>>);

impl<'a> Chunks<'a> {
    fn of(mut spool: &'a File) -> Result<Self, Error> {
        spool.rewind().map_err(unreadable)?;
        Ok(Self(BufReader::new(spool).lines()))
    }

    fn next(&mut self) -> Result<Option<Vec<Entry>>, Error> {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while chunk.len() < CHUNK_RUNS
            && bytes < CHUNK_BYTES
            && let Some(line) = self.0.next().transpose().map_err(unreadable)?
        {
            let mut parts = line.splitn(3, '\t');
            let mut entry = || {
                Some(Entry {
                    line: parts.next()?.parse().ok()?,
                    id: parts.next()?.into(),
                    input: parts.next()?.parse().ok()?,
                })
            };
            chunk.push(entry().ok_or_else(|| unreadable(io::ErrorKind::InvalidData.into()))?);
            bytes += line.len();
        }
        Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::Internal(format!("cannot read the batch back from its temporary file: {error}"))
}
