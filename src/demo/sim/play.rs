//! Plays a script on all ranks in lockstep. The host runs ahead of two device streams.

use fastrand::Rng;

use super::{Act, Machine, Role, Script, Task};
use crate::demo::{Change, Format, Job, StepTruth};
use crate::model::{MICROSECOND, MILLISECOND, NameMap, Nanos, SECOND, Side, Span, TaskKind};

/// How much more the host's times vary than the device's.
const HOST_NOISE: f64 = 5.0;
/// From one task of a stream to the next.
const TASK_GAP: Nanos = 1_400;
/// From a launch to its start on an idle device.
const LAUNCH_LATENCY: Nanos = 4 * MICROSECOND;
const COLLECTIVE_LATENCY: Nanos = 35 * MICROSECOND;

/// When one line of the script happened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub host: Span,
    /// A launch's time on Ascend's worker thread.
    pub worker: Span,
    pub device: Span,
}

pub struct Step {
    pub truth: StepTruth,
    /// By line. Empty where no timeline is written.
    pub timings: Vec<Timing>,
}

pub struct Run<'a> {
    pub machine: Machine<'a>,
    pub script: Script,
    /// By cycle, then by rank.
    pub cycles: Vec<Vec<Vec<Step>>>,
}

impl<'a> Run<'a> {
    pub fn simulate(job: &'a Job, side: Side) -> Self {
        let machine = Machine { job, side };
        let mut run = Self { script: machine.script(), machine, cycles: Vec::new() };
        let mut player = Player::new(&run);
        let cycles = job.recorded_cycles().into_iter().map(|cycle| player.cycle(cycle.steps)).collect();
        run.cycles = cycles;
        run
    }

    pub fn ranks(&self) -> u32 {
        self.machine.job.ranks.max(1)
    }
}

/// A factor around one with the given standard deviation. Sums alone make it, so every platform gets the same.
pub fn wobble(rng: &mut Rng, deviation: f64) -> f64 {
    let bits = rng.u64(..);
    let sum: u64 = (0..4).map(|part| bits >> (16 * part) & 0xffff).sum();
    (1.0 + (sum as f64 / 65_536.0 - 2.0) * 3f64.sqrt() * deviation).max(0.1)
}

/// The instants at which each part of one rank is next free.
struct Rank {
    host: Nanos,
    worker: Nanos,
    compute: Nanos,
    comm: Nanos,
    /// Multiply the device's and the host's times.
    device_pace: f64,
    host_pace: f64,
    jitter: f64,
    rng: Rng,
    timings: Vec<Timing>,
}

impl Rank {
    fn vary(&mut self, nanos: f64, jitter: f64) -> Nanos {
        let outlier = if self.rng.u8(..) == 0 { 1.0 + 8.0 * jitter } else { 1.0 };
        (nanos * wobble(&mut self.rng, jitter) * outlier) as Nanos
    }

    fn host_time(&mut self, nanos: Nanos) -> Nanos {
        self.vary(nanos as f64 * self.host_pace, self.jitter * HOST_NOISE)
    }

    fn spend(&mut self, nanos: Nanos) -> Span {
        let start = self.host;
        self.host += self.host_time(nanos);
        Span::new(start, self.host)
    }

    /// A collective gets only its start here, since its end depends on the other ranks.
    fn launch(&mut self, task: &Task, pace: f64, queued: bool) -> Timing {
        self.spend(2_500);
        let host = self.spend(4_500);
        let start = self.worker.max(host.end) + if queued { 2 * MICROSECOND } else { 0 };
        self.worker = start + if queued { self.host_time(13 * MICROSECOND) } else { 0 };
        let ready = (self.worker + LAUNCH_LATENCY).max(self.compute + TASK_GAP);
        // Ascend's flows use a task's start as its id, so one stream starts on odd nanoseconds and one on even.
        let device = if task.kernel.kind == TaskKind::Comm {
            let arrival = ready.max(self.comm + TASK_GAP) | 1;
            Span::new(arrival, arrival)
        } else {
            let duration = self.vary(task.nominal * task.slowdown * pace * self.device_pace, self.jitter);
            let device = Span::new(ready & !1, ready + duration);
            self.compute = device.end;
            device
        };
        Timing { host, worker: Span::new(start, self.worker), device }
    }

    fn act(&mut self, act: &Act, pace: f64, queued: bool) {
        let host = match act {
            Act::Launch(task) => {
                let timing = self.launch(task, pace, queued);
                return self.timings.push(timing);
            }
            Act::Enter(call) => {
                self.spend(if call.role == Role::Python { 3_000 } else { 1_200 });
                self.spend(2_200)
            }
            Act::Leave(line) => {
                self.timings[*line].host.end = self.spend(1_300).end;
                Span::default()
            }
            Act::Busy(nanos) => self.spend(*nanos),
            Act::Allocate(_) | Act::Free { .. } => {
                self.spend(400);
                self.spend(500)
            }
            Act::Join => {
                self.compute = self.compute.max(self.comm);
                Span::default()
            }
            Act::Synchronize => {
                let start = self.spend(1_000).end;
                self.host = self.host.max(self.compute);
                Span::new(start, self.spend(9 * MICROSECOND).end)
            }
        };
        self.timings.push(Timing { host, ..Timing::default() });
    }
}

struct Player<'a> {
    machine: Machine<'a>,
    script: &'a Script,
    ranks: Vec<Rank>,
    rng: Rng,
    /// Each line's own offset for the whole run, shared by the tasks of one kernel.
    offsets: Vec<f64>,
    warming_up: bool,
}

impl<'a> Player<'a> {
    fn new(run: &'a Run) -> Self {
        let (machine, noise) = (run.machine, run.machine.job.noise);
        let mut rng = machine.rng(0);
        let (device, host) = (wobble(&mut rng, noise.offset), wobble(&mut rng, noise.offset * HOST_NOISE));
        let mut by_kernel = NameMap::default();
        let offset = |(_, act): &(_, Act)| match act {
            Act::Launch(task) => *by_kernel.entry(task.row).or_insert_with(|| wobble(&mut rng, noise.offset)),
            _ => 1.0,
        };
        let offsets = run.script.lines.iter().map(offset).collect();
        let rank = |rank| Rank {
            host: machine.start(),
            worker: 0,
            compute: 0,
            comm: 0,
            device_pace: device * machine.throttle(rank) * wobble(&mut rng, noise.offset / 2.0),
            host_pace: host * wobble(&mut rng, noise.offset * HOST_NOISE / 2.0),
            jitter: noise.jitter,
            rng: rng.fork(),
            timings: Vec::new(),
        };
        let ranks = (0..run.ranks()).map(rank).collect();
        Self { machine, script: &run.script, ranks, rng, offsets, warming_up: machine.has(Change::WarmUpStep) }
    }

    /// Each rank's steps.
    fn cycle(&mut self, numbers: std::ops::Range<i64>) -> Vec<Vec<Step>> {
        let job = self.machine.job;
        let drift = wobble(&mut self.rng, job.noise.drift) - 1.0;
        let mut captures: Vec<Vec<Step>> = self.ranks.iter().map(|_| Vec::new()).collect();
        self.ranks.iter_mut().for_each(|rank| rank.host += 2 * SECOND);
        for number in numbers.clone() {
            let elapsed = (number - numbers.start) as f64 / (numbers.end - numbers.start - 1).max(1) as f64;
            let pace = (1.0 + drift * elapsed) * wobble(&mut self.rng, job.noise.step);
            self.step(pace);
            for (rank, steps) in self.ranks.iter_mut().zip(&mut captures) {
                let truth = measure(self.script, &rank.timings, number);
                if let Some(Step { truth: previous, .. }) = steps.last_mut() {
                    previous.until_next = truth.work.start - previous.work.end;
                }
                let timings = if job.format == Format::AscendStepTables { Vec::new() } else { rank.timings.clone() };
                steps.push(Step { truth, timings });
                rank.timings.clear();
            }
        }
        captures
    }

    fn step(&mut self, pace: f64) {
        let cold = std::mem::take(&mut self.warming_up);
        let pace = if cold { pace * 1.35 } else { pace };
        let queued = self.machine.job.spell(true, false);
        for (line, (_, act)) in self.script.lines.iter().enumerate() {
            for rank in &mut self.ranks {
                rank.act(act, pace * self.offsets[line], queued);
                if cold && matches!(act, Act::Busy(_)) {
                    rank.host += 12 * MILLISECOND;
                }
            }
            if let Act::Launch(task) = act
                && task.kernel.kind == TaskKind::Comm
            {
                self.all_reduce(line, task.output.bytes());
            }
        }
    }

    /// All ranks finish together: after the last has arrived and the slowest link is done.
    fn all_reduce(&mut self, line: usize, bytes: i64) {
        let last = self.ranks.iter().map(|rank| rank.timings[line].device.start).max().unwrap_or(0);
        let transit = (0..self.ranks.len() as u32).map(|rank| self.machine.transit(rank, bytes)).fold(0.0, f64::max);
        let delay = 1.0 + (wobble(&mut self.rng, self.machine.job.noise.jitter) - 1.0).abs();
        let end = last + COLLECTIVE_LATENCY + (transit * delay) as Nanos;
        for rank in &mut self.ranks {
            rank.comm = end;
            rank.timings[line].device.end = end;
        }
    }
}

/// Each stream runs one task at a time, so plain sums are exact.
fn measure(script: &Script, timings: &[Timing], number: i64) -> StepTruth {
    let spans = |kind| -> Vec<Span> {
        let of_kind =
            |((_, act), _): &(&(_, Act), &Timing)| matches!(act, Act::Launch(task) if task.kernel.kind == kind);
        script.lines.iter().zip(timings).filter(of_kind).map(|(_, timing)| timing.device).collect()
    };
    let (kernels, collectives) = (spans(TaskKind::Compute), spans(TaskKind::Comm));
    let total = |spans: &[Span]| spans.iter().map(|span| span.duration()).sum::<Nanos>();
    let overlaps = collectives.iter().flat_map(|&comm| kernels.iter().filter_map(move |kernel| kernel.clip(comm)));
    let overlapped_comm = overlaps.map(Span::duration).sum();
    StepTruth {
        number,
        marker: timings[0].host,
        work: kernels.iter().chain(&collectives).copied().reduce(Span::hull).unwrap_or_default(),
        compute: total(&kernels),
        exposed_comm: total(&collectives) - overlapped_comm,
        overlapped_comm,
        until_next: 0,
    }
}
