//! Trace events, as both profilers write them. The simulator's names need no escaping.

use std::fmt::{Arguments, Display};
use std::io::{self, Write};

use super::{Capture, Micros, Output};
use crate::demo::sim::{Act, Call, Role, Step, Thread};
use crate::model::{Nanos, Span};

/// A process and one of its threads or streams.
#[derive(Clone, Copy)]
pub struct Lane(pub u64, pub u64);

/// How one profiler's events differ from the other's.
pub struct Dialect {
    /// Taken off every time.
    pub origin: Nanos,
    /// Around every time.
    pub quote: &'static str,
    pub annotation_category: &'static str,
    /// The arguments of an operator that every step shares, each followed by a comma.
    pub operator_args: fn(&Call) -> String,
    /// The arguments of an operator that autograd does not know, each followed by a comma.
    pub unsequenced: &'static str,
}

pub struct Events<'a> {
    out: &'a mut Output,
    dialect: &'a Dialect,
    separator: &'static str,
}

impl<'a> Events<'a> {
    pub fn new(out: &'a mut Output, dialect: &'a Dialect) -> Self {
        Self { out, dialect, separator: "" }
    }

    pub fn event(&mut self, phase: char, name: impl Display, lane: Lane, at: Nanos, rest: Arguments) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",\n");
        let (Lane(pid, tid), quote, ts) = (lane, self.dialect.quote, Micros(at - self.dialect.origin));
        write!(
            self.out,
            r#"{separator}{{"ph":"{phase}","name":"{name}","pid":{pid},"tid":{tid},"ts":{quote}{ts}{quote},{rest}}}"#
        )
    }

    pub fn slice(&mut self, cat: &str, name: impl Display, lane: Lane, span: Span, args: Arguments) -> io::Result<()> {
        let dur = Micros(span.duration());
        match cat {
            "" => self.event('X', name, lane, span.start, format_args!(r#""dur":{dur},"args":{{{args}}}"#)),
            _ => {
                self.event('X', name, lane, span.start, format_args!(r#""dur":{dur},"cat":"{cat}","args":{{{args}}}"#))
            }
        }
    }

    /// Both ends of an arrow.
    pub fn flow(&mut self, cat: &str, name: &str, id: impl Display, ends: [(Lane, Nanos); 2]) -> io::Result<()> {
        ['s', 'f'].into_iter().zip(ends).try_for_each(|(phase, (lane, at))| {
            self.event(phase, name, lane, at, format_args!(r#""cat":"{cat}","id":{id},"bp":"e""#))
        })
    }

    fn metadata(&mut self, name: &str, Lane(pid, tid): Lane, key: &str, value: impl Display) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",\n");
        write!(
            self.out,
            r#"{separator}{{"ph":"M","name":"{name}","pid":{pid},"tid":{tid},"args":{{"{key}":"{value}"}}}}"#
        )
    }

    pub fn process(&mut self, pid: u64, name: &str, label: impl Display) -> io::Result<()> {
        self.metadata("process_name", Lane(pid, 0), "name", name)?;
        self.metadata("process_labels", Lane(pid, 0), "labels", label)
    }

    pub fn thread(&mut self, lane: Lane, name: impl Display) -> io::Result<()> {
        self.metadata("thread_name", lane, "name", name)
    }

    /// The step markers, operators and Python frames, with an arrow from each forward call to its backward call.
    pub fn framework(&mut self, capture: &Capture) -> io::Result<()> {
        let args = |(_, act): &(_, Act)| match act {
            Act::Enter(call) => (self.dialect.operator_args)(call),
            _ => String::new(),
        };
        let args: Vec<String> = capture.script.lines.iter().map(args).collect();
        capture.steps.iter().try_for_each(|step| self.step(capture, step, &args))
    }

    fn step(&mut self, capture: &Capture, step: &Step, shared_args: &[String]) -> io::Result<()> {
        let first_id = step.truth.number as usize * shared_args.len();
        let mut arrows = vec![[(Lane(0, 0), 0); 2]; capture.script.sequences as usize];
        for (line, (thread, act, timing)) in capture.script.timed(step).enumerate() {
            let Act::Enter(call) = act else { continue };
            let (lane, span, id) = (Lane(capture.pid(), capture.tid(thread)), timing.host, first_id + line);
            let cat = if call.role == Role::Operator { "cpu_op" } else { self.dialect.annotation_category };
            let (shared, unsequenced) = (&shared_args[line], self.dialect.unsequenced);
            match (call.role, call.sequence) {
                (Role::Python, _) if !capture.machine.job.with_stack => {}
                (Role::Python, _) => {
                    let parent = serde_json::Value::from(call.parent.map(|parent| first_id + parent));
                    let args = format_args!(r#""Python id":{id},"Python parent id":{parent}"#);
                    self.slice("python_function", call.name, lane, span, args)?;
                }
                (Role::Marker, _) => {
                    let name = format_args!("{}#{}", call.name, step.truth.number);
                    self.slice(cat, name, lane, span, format_args!(r#"{unsequenced}"Ev Idx":{id}"#))?;
                }
                (_, None) => {
                    self.slice(cat, call.name, lane, span, format_args!(r#"{shared}{unsequenced}"Ev Idx":{id}"#))?
                }
                (_, Some(sequence)) => {
                    let (number, backward) =
                        (capture.sequence(step, sequence), usize::from(thread == Thread::Backward));
                    arrows[sequence as usize][backward] = (lane, span.start);
                    let args = format_args!(r#"{shared}"Sequence number":{number},"Fwd thread id":{backward}"#);
                    self.slice(cat, call.name, lane, span, args)?;
                }
            }
        }
        arrows
            .into_iter()
            .zip(0..)
            .try_for_each(|(ends, n)| self.flow("fwdbwd", "fwdbwd", capture.sequence(step, n), ends))
    }
}
