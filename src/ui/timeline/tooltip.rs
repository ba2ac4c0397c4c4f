//! What is said about the thing under the pointer.

use eframe::egui::{Grid, Label, PopupAnchor, Response, Tooltip, Ui};

use super::focus::End;
use super::lanes::Content;
use super::pointer::Hovered;
use super::rows::{Kind, Slice};
use super::{Stage, drift};
use crate::analysis::names::{bracketed_shapes, clipped, short_name};
use crate::compare::table::change;
use crate::compare::timeline::{Event, Jump, Place, Shift};
use crate::model::{Figure, Message, Nanos, Pair, Side, Unit, Value};
use crate::ui::kit::{self, Kit, PART_KEYS, text};

const LONGEST_TEXT: usize = 240;

pub(super) fn show(response: &Response, stage: &Stage, hovered: Hovered) {
    let tooltip = Tooltip::always_open(response.ctx.clone(), response.layer_id, response.id, PopupAnchor::Pointer);
    tooltip.gap(14.0).show(|ui| {
        ui.set_max_width(440.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 16.0;
        match hovered {
            Hovered::Slice(side, slice, _) => slice_ui(ui, stage, side, slice),
            Hovered::Curve(side, lane, at) => curve_ui(ui, stage, side, lane, at),
            Hovered::Activity(side, at) => {
                let sheet = &stage.scene.sheets[side];
                let part = sheet.activity.as_ref().and_then(|activity| activity.part_at(&sheet.profile, at));
                ui.label(part.map_or_default(|part| ui.words(PART_KEYS[part as usize])));
            }
            Hovered::Drift(at, jump) => drift_ui(ui, stage, at, jump),
        }
    });
}

fn since_origin(stage: &Stage, side: Side, at: Nanos) -> Value {
    Value::time(at.saturating_sub(stage.scene.origin(side)) as f64)
}

fn length(stage: &Stage, side: Side, slice: Slice) -> Value {
    let source = stage.scene.sheets[side].source(slice.kind);
    if source.is_unfinished(slice.index) {
        return Message::new("slice-unfinished").into();
    }
    Value::time(source.span(slice.index).duration() as f64)
}

/// One end of the selection in one line, for a screen reader.
pub(super) fn describe(stage: &Stage, side: Side, end: End) -> Message {
    let (name, length) = match end.group.and_then(|row| stage.scene.comparison().tree.group(row)) {
        Some(group) => (group.names[side], Value::time(end.span.duration() as f64)),
        None => (stage.scene.sheets[side].name(end.slice), length(stage, side, end.slice)),
    };
    Message::new("slice-selected")
        .with("side", Message::new(kit::side_key(side)))
        .with("name", Value::text(short_name(&name)))
        .with("length", length)
        .with("start", since_origin(stage, side, end.span.start))
}

pub(super) fn describe_instant(stage: &Stage, side: Side, at: Nanos) -> Message {
    Message::new("instant-selected")
        .with("side", Message::new(kit::side_key(side)))
        .with("at", since_origin(stage, side, at))
}

fn slice_ui(ui: &mut Ui, stage: &Stage, side: Side, slice: Slice) {
    let (scene, sheet) = (stage.scene, &stage.scene.sheets[side]);
    let (name, capture) = (sheet.name(slice), &sheet.profile.capture);
    let short = short_name(&name);
    ui.add(Label::new(text::strong(clipped(&short, LONGEST_TEXT))).wrap());
    let (full_name, shapes) = match slice.event() {
        Some(Event::Call(id)) => (name, capture.operators.shapes[id]),
        Some(Event::Task(id)) => (capture.tasks.name[id], sheet.profile.inputs(id).0),
        None => (name, None),
    };
    let shapes = shapes.filter(|shapes| shapes.contains(|c: char| c.is_ascii_digit()));
    for more in Some(full_name)
        .filter(|full| **full != *short)
        .into_iter()
        .map(|name| name.to_string())
        .chain(shapes.map(|shapes| bracketed_shapes(&shapes)))
    {
        ui.add(Label::new(text::caption(clipped(&more, LONGEST_TEXT))).wrap());
    }
    let slices = scene.both(side, slice);
    if slices.both().is_some() {
        return twins_ui(ui, stage, slices.map(|slice| slice.and_then(Slice::event)), slice.kind);
    }
    let start = since_origin(stage, side, sheet.span(slice).start);
    ui.label(ui.say(&Message::new("slice-times").with("length", length(stage, side, slice)).with("start", start)));
    let Some(&shift) = scene.shifts(side, slice.kind).get(slice.index) else { return };
    let group =
        slice.event().and_then(|event| scene.comparison().tree.group(scene.link.twins.group_around(side, event)?));
    let key = match (shift, group) {
        (Shift::Added, Some(_)) => "slice-replaces",
        (Shift::Removed, Some(_)) => "slice-replaced",
        (Shift::Added, None) => "slice-added",
        (Shift::Removed, None) => "slice-removed",
        _ => "slice-not-compared",
    };
    let others = group.map(|group| Value::text(clipped(&group.names[side.other()], LONGEST_TEXT)));
    ui.label(text::weak(ui.say(&Message::new(key).with("names", others))));
}

fn twins_ui(ui: &mut Ui, stage: &Stage, events: Pair<Option<Event>>, kind: Kind) {
    let twins = &stage.scene.link.twins;
    let (host, device) = (twins.time(events, Place::Host), twins.time(events, Place::Device));
    let rows = [
        (kind == Kind::Operator).then_some(("slice-host-time", host)),
        (kind == Kind::Task || device.largest() > 0.0).then_some(("slice-device-time", device)),
        Some(("slice-start", twins.start(events))),
    ];
    let rows = rows.into_iter().flatten().map(|(key, figure)| (ui.words(key), figure)).collect();
    figures_ui(ui, rows, Unit::Time);
}

/// A line for each named figure: both sides, and the difference.
pub(in crate::ui) fn figures_ui(ui: &mut Ui, rows: Vec<(String, Figure)>, unit: Unit) {
    ui.spacing_mut().interact_size.y = 16.0;
    Grid::new("figures").spacing([14.0, 2.0]).show(ui, |ui| {
        ui.label("");
        Side::BOTH.into_iter().for_each(|side| _ = kit::side_ui(ui, side));
        ui.label(text::caption(ui.words("heading-difference")));
        ui.end_row();
        for (name, figure) in rows {
            ui.label(text::weak(clipped(&name, 40)));
            let values = figure.map(|number| Value::measured(number, unit));
            for value in [values.base, values.cand, change(figure, unit)] {
                ui.label(kit::value_text(ui, &value));
            }
            ui.end_row();
        }
    });
}

fn curve_ui(ui: &mut Ui, stage: &Stage, side: Side, lane: usize, at: Nanos) {
    let lane = &stage.scene.sheets[side].lanes[lane];
    ui.label(text::strong(ui.spell(&lane.title)));
    match &lane.content {
        Content::Memory { allocated, reserved } => {
            let [allocated, reserved] = [Some(allocated), reserved.as_ref()]
                .map(|curve| Value::measured(curve.and_then(|curve| curve.value_at(at)), Unit::Bytes));
            ui.label(ui.say(&Message::new("memory-levels").with("allocated", allocated).with("reserved", reserved)));
        }
        Content::Counter(curve) => _ = ui.label(ui.spell(&Value::measured(curve.value_at(at), Unit::Plain))),
        Content::Slices(..) => {}
    }
}

fn drift_ui(ui: &mut Ui, stage: &Stage, at: Nanos, jump: Option<Jump>) {
    ui.label(text::strong(ui.words("drift")));
    for (place, lag) in drift::curves(stage.scene).filter_map(|(place, curve)| Some((place, curve.value_at(at)?))) {
        let message = Message::new(if lag < 0.0 { "drift-ahead" } else { "drift-behind" });
        let message = message.with("place", Message::new(drift::place_key(place))).with("time", Value::time(lag.abs()));
        ui.colored_label(ui.palette().change(lag), ui.say(&message));
    }
    if let Some(jump) = jump {
        ui.label(text::weak(ui.say(&drift::describe(stage.scene, jump))));
    }
}
