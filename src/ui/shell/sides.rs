//! Each side's run, rank and steps, at the top of the window.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Button, Checkbox, Frame, Label, Layout, Margin, PopupCloseBehavior, Role, ScrollArea, Ui, UiBuilder, vec2,
};

use super::command::Command;
use super::dialogs::Wanted;
use super::shown::Shown;
use crate::analysis::{Choice, Scope, StepId, StepList, StepRef};
use crate::model::{Message, Profiler, Side, UNMARKED_STEP, Unit, Value, setting};
use crate::read::Run;
use crate::ui::kit::theme::{CONTROL_HEIGHT, CONTROL_RADIUS};
use crate::ui::kit::{self, Icon, Kit, text};

pub const HEIGHT: f32 = CONTROL_HEIGHT + 6.0;
const LIST_HEIGHT: f32 = 320.0;

/// What is known of a run before it is loaded.
pub fn run_facts(ui: &Ui, run: &Run) -> String {
    let first = &run.ranks[0].captures[0];
    let profiler = ui.words(if first.profiler == Profiler::Ascend { "profiler-ascend" } else { "profiler-kineto" });
    let ranks = ui.say(&Message::new("rank-count").with("count", Value::count(run.ranks.len())));
    let facts = [Some(profiler.as_str()), first.settings.get(setting::CHIP), Some(&ranks)];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn sides_ui(ui: &mut Ui, shown: &Shown, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let width = (ui.available_width() - CONTROL_HEIGHT - 8.0) / 2.0;
    for side in Side::BOTH {
        if side == Side::Cand && kit::icon_button_ui(ui, Icon::Swap, "swap-sides").clicked() {
            commands.push(Command::Swap);
        }
        let (_, rect) = ui.allocate_space(vec2(width, HEIGHT));
        let builder = UiBuilder::new().id_salt(side).max_rect(rect).layout(Layout::right_to_left(Align::Center));
        let builder = builder.accessibility_role(Role::Group).accessibility_label(ui.words(kit::side_key(side)));
        let frame = Frame::new().fill(ui.palette().canvas).corner_radius(CONTROL_RADIUS + 2);
        frame.inner_margin(Margin::same(3)).show(&mut ui.new_child(builder), |ui| {
            let (scope, choice) = (&shown.comparison.scopes[side], &shown.setup.choices[side]);
            SideBar { side, scope, choice, simulated: shown.is_simulated(side), commands }.ui(ui);
        });
    }
}

struct SideBar<'a> {
    side: Side,
    scope: &'a Scope,
    choice: &'a Choice,
    simulated: bool,
    commands: &'a mut Vec<Command>,
}

fn picker_ui(ui: &mut Ui, label: String, enabled: bool, closes: PopupCloseBehavior, list: impl FnOnce(&mut Ui)) {
    if enabled {
        let button = Button::new((label, Icon::Down.atom(Some(ui.palette().weak)))).gap(2.0).frame_when_inactive(false);
        MenuButton::from_button(button).config(MenuConfig::new().close_behavior(closes)).ui(ui, list);
    } else {
        ui.add_space(6.0);
        ui.label(text::weak(label));
        ui.add_space(6.0);
    }
}

fn list_ui(ui: &mut Ui, rows: usize, mut row_ui: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
    area.show_rows(ui, CONTROL_HEIGHT, rows, |ui, shown| shown.for_each(|row| row_ui(ui, row)));
}

impl SideBar<'_> {
    /// From the right, so that the name gets what is left.
    fn ui(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        self.steps_ui(ui);
        self.device_ui(ui);
        self.rank_ui(ui);
        if self.simulated {
            kit::chip_ui(ui, &ui.words("simulated"), ui.palette().warning).on_hover_text(ui.words("simulated-why"));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.name_ui(ui));
    }

    fn name_ui(&mut self, ui: &mut Ui) {
        let (side, run) = (self.side, &self.scope.run);
        let colour = ui.palette().side[side];
        let role = text::strong(ui.words(kit::side_key(side))).color(colour).size(text::SMALL);
        ui.add_space(6.0);
        ui.label(role);
        let button = Button::new(text::strong(&run.name)).truncate().frame_when_inactive(false);
        let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
            for (key, wanted) in [("browse-folder", Wanted::Folder), ("browse-file", Wanted::File)] {
                self.commands.extend(ui.button(ui.words(key)).clicked().then_some(Command::Browse(side, wanted)));
            }
            if ui.button(ui.words("copy-path")).clicked() {
                ui.copy_text(run.path.display().to_string());
            }
        });
        response.on_hover_ui(|ui| _ = ui.label(format!("{}\n{}", run.path.display(), run_facts(ui, run))));
        if let Some(chip) = self.scope.settings().get(setting::CHIP).filter(|_| ui.available_width() > 40.0) {
            ui.add(Label::new(text::caption(chip)).truncate());
        }
    }

    fn choose(&mut self, choice: Choice) {
        self.commands.push(Command::Choose(self.side, choice));
    }

    fn rank_ui(&mut self, ui: &mut Ui) {
        let (scope, language) = (self.scope, ui.language());
        let label = |rank| language.message(&Message::new("rank-number").with("rank", Value::Id(i64::from(rank))));
        let ranks = &scope.run.ranks;
        picker_ui(ui, label(scope.rank), ranks.len() > 1, PopupCloseBehavior::CloseOnClick, |ui| {
            list_ui(ui, ranks.len(), |ui, row| {
                let rank = ranks[row].id;
                if ui.selectable_label(rank == scope.rank, label(rank)).clicked() {
                    self.choose(Choice { rank: Some(rank), ..Choice::default() });
                }
            });
        });
    }

    fn device_ui(&mut self, ui: &mut Ui) {
        let (profile, language) = (&self.scope.profiles[0], ui.language());
        let streams = &profile.capture.streams;
        let Some(current) = profile.device.filter(|&device| streams.iter().any(|stream| stream.device != device))
        else {
            return;
        };
        let label =
            |device| language.message(&Message::new("device-number").with("device", Value::Id(i64::from(device))));
        picker_ui(ui, label(current), true, PopupCloseBehavior::CloseOnClick, |ui| {
            for device in profile.capture.devices() {
                if ui.selectable_label(device == current, label(device)).clicked() {
                    self.choose(Choice { device: Some(device), shown: None, ..self.choice.clone() });
                }
            }
        });
    }

    fn steps_ui(&mut self, ui: &mut Ui) {
        let scope = self.scope;
        let total: usize = scope.profiles.iter().map(|profile| profile.steps.len()).sum();
        let label = match (scope.steps.len(), scope.shown_step().step.number) {
            (1, UNMARKED_STEP) => Message::new("steps-unmarked"),
            (1, number) if total == 1 => Message::new("step-number").with("step", Value::Id(number)),
            (count, _) if count == total => Message::new("steps-all").with("count", Value::count(count)),
            (count, _) => {
                Message::new("steps-some").with("count", Value::count(count)).with("total", Value::count(total))
            }
        };
        picker_ui(ui, ui.say(&label), total > 1, PopupCloseBehavior::CloseOnClickOutside, |ui| {
            ui.set_width(330.0);
            ui.label(text::caption(ui.words("steps-help")));
            let of_capture = |capture: usize| {
                (0..scope.profiles[capture].steps.len()).map(move |index| StepRef { capture, step: StepId::new(index) })
            };
            let all: Vec<StepRef> = (0..scope.profiles.len()).flat_map(of_capture).collect();
            list_ui(ui, all.len(), |ui, row| self.step_ui(ui, all[row]));
            ui.separator();
            let is_default = self.choice.steps.is_none() && self.choice.shown.is_none();
            if ui.add_enabled(!is_default, Button::new(ui.words("steps-reset"))).clicked() {
                self.choose(Choice { steps: None, shown: None, ..self.choice.clone() });
            }
        });
    }

    fn step_ui(&mut self, ui: &mut Ui, id: StepRef) {
        let scope = self.scope;
        let step = &scope.profiles[id.capture].steps[id.step];
        let name = ui.say(&Message::new("step-number").with("step", Value::Id(step.number)));
        let mut included = scope.place_of(id).is_some();
        let others = scope.each_step().map(|scoped| scoped.step.number).filter(|&number| number != step.number);
        ui.horizontal(|ui| {
            ui.style_mut().visuals.widgets = ui.global_style().visuals.widgets.clone();
            let is_last = included && others.clone().next().is_none();
            if ui.add_enabled(!is_last, Checkbox::new(&mut included, &name)).changed() {
                let steps: StepList = others.chain(included.then_some(step.number)).collect();
                self.choose(Choice { steps: Some(steps), shown: None, ..self.choice.clone() });
            }
            if !step.complete {
                ui.label(text::caption(ui.words("step-incomplete")));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let label = ui.say(&Message::new("step-show").with("step", Value::Id(step.number)));
                if ui.radio(scope.shown == id, "").accessible_name(&label).on_hover_text(&label).clicked() {
                    self.choose(Choice { shown: Some(id), ..self.choice.clone() });
                }
                ui.label(text::weak(ui.spell(&Value::measured(step.duration.map(|time| time as f64), Unit::Time))));
            });
        });
    }
}
