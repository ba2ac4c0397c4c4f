//! The little that is kept of a rank's events once they have been read.

use std::sync::Arc;

use super::{Call, RankStep, StepKey, calls, hardware};
use crate::analysis::profile::timed_steps;
use crate::analysis::{Measure, Profile, Step};
use crate::model::{NameMap, TaskKind};

#[derive(Debug, Default)]
pub struct Timeline {
    /// Measured from the host's markers, where there are any.
    pub steps: Vec<RankStep>,
    /// Measured as Huawei's tables are.
    pub device_steps: Vec<RankStep>,
    /// `None` where no device tasks were recorded.
    pub calls: Option<Vec<Call>>,
    /// Each compute kernel's mean time in a complete step.
    pub kernels: NameMap<f64>,
    pub clock_mhz: Option<f64>,
}

impl Timeline {
    /// Adds a rank's next capture.
    pub fn add(&mut self, capture: usize, profile: &Profile) {
        let rank_step = |step: &Step| RankStep {
            key: StepKey { round: capture, number: step.number },
            capture,
            duration: step.duration,
            parts: step.parts,
            complete: step.complete,
        };
        let earlier = self.steps.iter().filter(|step| step.complete).count() as f64;
        for (measure, steps) in [(Measure::Timeline, &mut self.steps), (Measure::Device, &mut self.device_steps)] {
            if measure == profile.measure || !profile.capture.has_timeline {
                steps.extend(profile.steps.iter().map(rank_step));
            } else {
                steps.extend(timed_steps(&profile.capture, &profile.on_device, measure).0.steps.iter().map(rank_step));
            }
        }
        if profile.device.is_some() {
            self.calls.get_or_insert_default().extend(calls::of_tasks(capture, profile));
        }
        self.add_kernels(profile, earlier);
        self.clock_mhz = self.clock_mhz.or_else(|| hardware::clock_mhz(profile));
    }

    pub fn of(profiles: &[Arc<Profile>]) -> Self {
        let mut timeline = Self::default();
        profiles.iter().enumerate().for_each(|(capture, profile)| timeline.add(capture, profile));
        timeline
    }

    fn add_kernels(&mut self, profile: &Profile, earlier_steps: f64) {
        let tasks = &profile.capture.tasks;
        let steps = (earlier_steps + profile.steps.iter().filter(|step| step.complete).count() as f64).max(1.0);
        self.kernels.values_mut().for_each(|mean| *mean *= earlier_steps / steps);
        for &id in profile.on_device.iter().filter(|&&id| tasks.kind[id] == TaskKind::Compute) {
            if profile.task_step[id].is_some_and(|step| profile.steps[step].complete) {
                let name = tasks.detail[id].op_type.unwrap_or(profile.kernel[id]);
                *self.kernels.entry(name).or_default() += tasks.span[id].duration() as f64 / steps;
            }
        }
    }
}
