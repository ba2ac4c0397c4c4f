//! The database's operators, host calls and steps.

use rustc_hash::FxHashMap;

use super::Strings;
use crate::model::*;
use crate::read::ascend::queue::Queue;
use crate::read::draft::{Draft, Id, Numbering, QueueEvent, ThreadKey, plain_operator};
use crate::read::rules;
use crate::read::sqlite::{Cell, Database};

/// By connection id.
pub type Launches = FxHashMap<i64, Launch>;

const OPERATOR: i64 = 50001;
const QUEUE: i64 = 50002;
const PYTHON: i64 = 50003;
const NODE: i64 = 10000;

/// The timeline's prefixes for the levels of CANN's calls.
const LEVELS: [(i64, &str); 4] = [(5000, "Runtime@"), (NODE, "Node@"), (15000, "Model@"), (20000, "AscendCL@")];

struct Host<'a> {
    database: &'a Database,
    strings: &'a Strings,
    draft: &'a mut Draft,
    threads: Numbering<i64>,
    /// The operators that name each connection id.
    claims: Vec<(i64, OperatorId)>,
}

pub fn read(database: &Database, strings: &Strings, draft: &mut Draft) -> Result<Launches> {
    let mut host = Host { database, strings, draft, threads: Numbering::default(), claims: Vec::new() };
    host.read_framework()?;
    let calls = host.read_driver()?;
    host.read_steps()?;
    let launches = launches(host.draft, host.claims, &calls);
    let key = |global: &i64| {
        let tid = Id::Number(global & 0xffff_ffff);
        ThreadKey { tid, pid: Id::Number(0), label: tid.label("Thread") }
    };
    host.draft.threads = host.threads.keys.iter().map(key).collect();
    Ok(launches)
}

fn launches(draft: &Draft, mut claims: Vec<(i64, OperatorId)>, calls: &FxHashMap<i64, (ThreadId, Nanos)>) -> Launches {
    let (operators, queue) = (&draft.capture.operators, Queue::new(&draft.queue));
    // No operator names a copy's connection, but the queue leads back to the one that asked for it.
    let through_queue = |&(thread, issued): &(ThreadId, Nanos)| match queue.request_at(issued) {
        Some((dequeue, enqueue)) if dequeue.thread == thread => {
            Launch { thread: Some(enqueue.thread), at: enqueue.span.start, issued }
        }
        _ => Launch { thread: None, at: issued, issued },
    };
    let mut launches: Launches = calls.iter().map(|(&connection, call)| (connection, through_queue(call))).collect();
    claims.sort_unstable();
    for claims in claims.chunk_by(|a, b| a.0 == b.0) {
        let issued = calls.get(&claims[0].0).map(|&(_, issued)| issued);
        if let Some(owner) = launcher(operators, claims, issued) {
            let (thread, at) = (Some(operators.thread[owner]), operators.span[owner].start);
            launches.insert(claims[0].0, Launch { thread, at, issued: issued.unwrap_or(at) });
        }
    }
    launches
}

/// The same ids also join forward calls to their backward calls. Such a pair launched nothing under that id.
fn launcher(operators: &Operators, claims: &[(i64, OperatorId)], issued: Option<Nanos>) -> Option<OperatorId> {
    let claimants = claims.iter().take(8).map(|(_, operator)| *operator);
    let is_paired = |one: OperatorId| {
        claimants.clone().any(|other| {
            operators.flags[one].backward != operators.flags[other].backward
                && operators.sequence[one].is_some()
                && operators.sequence[one] == operators.sequence[other]
        })
    };
    let is_in_time = |operator: OperatorId| issued.is_none_or(|issued| operators.span[operator].start <= issued);
    claimants.clone().filter(|&one| !is_paired(one)).max_by_key(|&one| (is_in_time(one), operators.span[one].start))
}

/// An end that is missing comes before the start, which marks the event as unfinished.
pub fn span(start: Cell, end: Cell) -> Option<Span> {
    let start = start.time()?;
    Some(Span::new(start, end.time().unwrap_or(start - 1)))
}

impl Host<'_> {
    fn read_framework(&mut self) -> Result<()> {
        let (connections, stacks) = rayon::join(|| self.read_connections(), || self.read_stacks());
        let (connections, stacks) = (connections?, stacks?);
        #[rustfmt::skip]
        let columns = [
            "startNs", "endNs", "globalTid", "connectionId", "name", "type", "sequenceNumber", "fwdThreadId",
            "inputShapes", "inputDtypes", "callchainId",
        ];
        self.database.rows("PYTORCH_API", columns, |cells| {
            let [start, end, tid, connection, name, kind, sequence, forward_thread, shapes, dtypes, stack] = cells;
            let (Some(span), Some(name)) = (span(start, end), self.strings.get(name)) else {
                self.draft.lost_events += 1;
                return Ok(());
            };
            let thread = ThreadId::new(self.threads.number(tid.integer().unwrap_or(0)));
            let ids = connection.integer().and_then(|id| connections.get(&id)).into_iter().flatten();
            let capture = &mut self.draft.capture;
            match (kind.integer().unwrap_or(OPERATOR), rules::step_number(&name)) {
                (OPERATOR, Some(number)) => {
                    capture.markers.push(StepMarker { span, number, thread: Some(thread), unfinished: false });
                }
                (OPERATOR, None) => {
                    self.claims.extend(ids.map(|&id| (id, OperatorId::new(capture.operators.len()))));
                    capture.operators.push(Operator {
                        shapes: self.strings.list(shapes),
                        dtypes: self.strings.list(dtypes),
                        stack: stack.integer().and_then(|id| stacks.get(&id)).copied(),
                        sequence: sequence.integer().and_then(|number| u32::try_from(number).ok()),
                        flags: OperatorFlags {
                            backward: forward_thread.integer() > Some(0),
                            ..OperatorFlags::default()
                        },
                        ..plain_operator(name, thread, span)
                    });
                }
                (QUEUE, _) => {
                    let is_enqueue = name.starts_with("Enqueue");
                    self.draft.queue.extend(ids.map(|&request| QueueEvent { request, is_enqueue, thread, span }));
                    capture.calls.push(HostCall { name, kind: CallKind::Queue, thread, span });
                }
                (PYTHON, _) => capture.calls.push(HostCall { name, kind: CallKind::Python, thread, span }),
                _ => {}
            }
            Ok(())
        })?;
        // Some versions write each of these two columns into the other. Only types have letters.
        let Operators { shapes, dtypes, .. } = &mut self.draft.capture.operators;
        if shapes.iter().flatten().any(|shapes| shapes.contains(char::is_alphabetic)) {
            std::mem::swap(shapes, dtypes);
        }
        Ok(())
    }

    fn read_connections(&self) -> Result<FxHashMap<i64, smallvec::SmallVec<i64, 2>>> {
        let mut connections: FxHashMap<i64, smallvec::SmallVec<_, _>> = FxHashMap::default();
        self.database.rows("CONNECTION_IDS", ["id", "connectionId"], |[id, connection]| {
            if let Some(id) = id.integer() {
                connections.entry(id).or_default().extend(connection.integer());
            }
            Ok(())
        })?;
        Ok(connections)
    }

    fn read_stacks(&self) -> Result<FxHashMap<i64, CallStack>> {
        let mut frames = Vec::new();
        self.database.rows("PYTORCH_CALLCHAINS", ["id", "stackDepth", "stack"], |[id, depth, frame]| {
            frames.extend(id.integer().zip(self.strings.get(frame)).map(|(id, frame)| (id, depth.integer(), frame)));
            Ok(())
        })?;
        frames.sort_by_key(|&(id, depth, _)| (id, depth));
        let mut stacks: FxHashMap<Vec<Name>, CallStack> = FxHashMap::default();
        let stack = |frames: &[(i64, Option<i64>, Name)]| {
            let stack = stacks.entry(frames.iter().map(|frame| frame.2).collect()).or_insert_with_key(|names| {
                let text = names.iter().map(Name::as_str).collect::<Vec<_>>().join(";");
                CallStack(Name::from(&serde_json::Value::from(text).to_string()))
            });
            (frames[0].0, *stack)
        };
        Ok(frames.chunk_by(|a, b| a.0 == b.0).map(stack).collect())
    }

    /// Returns the thread and start of the call with each connection id.
    fn read_driver(&mut self) -> Result<FxHashMap<i64, (ThreadId, Nanos)>> {
        let mut launches = FxHashMap::default();
        let mut names: FxHashMap<(Name, Option<i64>), Name> = FxHashMap::default();
        let columns = ["startNs", "endNs", "globalTid", "connectionId", "name", "type"];
        self.database.rows("CANN_API", columns, |[start, end, tid, connection, name, level]| {
            let (Some(span), Some(name)) = (span(start, end), self.strings.get(name)) else { return Ok(()) };
            let name = *names.entry((name, level.integer())).or_insert_with(|| {
                let prefix =
                    LEVELS.iter().find(|(id, _)| Some(*id) == level.integer()).map_or("", |(_, prefix)| prefix);
                Name::from(&format!("{prefix}{name}"))
            });
            let thread = ThreadId::new(self.threads.number(tid.integer().unwrap_or(0)));
            self.draft.capture.calls.push(HostCall { name, kind: CallKind::Runtime, thread, span });
            launches.extend(connection.integer().map(|id| (id, (thread, span.start))));
            Ok(())
        })?;
        Ok(launches)
    }

    /// For a database that has steps but not the framework's markers.
    fn read_steps(&mut self) -> Result<()> {
        let markers = &mut self.draft.capture.markers;
        if !markers.is_empty() {
            return Ok(());
        }
        self.database.rows("STEP_TIME", ["id", "startNs", "endNs"], |[number, start, end]| {
            let step = number.integer().zip(span(start, end));
            markers.extend(step.map(|(number, span)| StepMarker { span, number, thread: None, unfinished: false }));
            Ok(())
        })
    }
}
