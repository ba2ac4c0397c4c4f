//! What frames a side's lanes: its header, the lanes' names and controls, and the scroll bar.

use eframe::egui::{Color32, Painter, Rangef, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::Stage;
use super::lanes::{Lane, Section};
use super::layout::{Entry, Pane};
use super::scene::Sheet;
use super::state::State;
use super::tracks::curves_of;
use crate::model::{Message, Side, Unit, Value};
use crate::ui::kit::{Icon, Kit, side_key, text};

pub const SCROLL_BAR_WIDTH: f32 = 10.0;
/// From the page's edge to a lane's name.
pub const INDENT: f32 = 26.0;
const LINE_HEIGHT: f32 = 20.0;

pub fn gutter_ui(ui: &Ui, stage: &Stage, state: &mut State, side: Side) {
    let (sheet, pane, palette) = (&stage.scene.sheets[side], &stage.panes[side], ui.palette());
    let column = Rangef::new(pane.body.left(), stage.track().min);
    header_ui(ui, Rect::from_x_y_ranges(column, pane.header.y_range()), side);
    for (placed, seen) in pane.visible() {
        let (band, whole) = (Rect::from_x_y_ranges(pane.body.x_range(), seen), pane.y_range(placed));
        let painter = ui.painter_at(band);
        // A tall lane's name stays in view for as long as the lane does.
        let top = seen.min.min(whole.max - LINE_HEIGHT).max(whole.min);
        let line = Rect::from_x_y_ranges(column, top..=top + LINE_HEIGHT.min(whole.span()) + 1.0);
        match placed.entry {
            Entry::Lane { index, rows, is_pinned } => {
                let cell = Cell { painter: &painter, seen: band.with_max_x(column.max), line, side };
                cell.lane_ui(ui, state, &sheet.lanes[index], rows, is_pinned);
                painter.vline(painter.round_to_pixel_center(column.max - 0.5), seen, (1.0, palette.border));
            }
            Entry::Heading(section) => {
                paint_band(ui, &painter, band);
                let cell = Cell { painter: &painter, seen: band, line, side };
                if cell.section_ui(ui, section, true) {
                    state.arrangement.fold(section);
                }
            }
            Entry::Shelf => {
                paint_band(ui, &painter, band);
                shelf_ui(ui, stage, state, Cell { painter: &painter, seen: band, line, side });
            }
        }
        painter.hline(band.x_range(), painter.round_to_pixel_center(whole.max - 0.5), (1.0, palette.rule));
    }
    let painter = ui.painter();
    painter.vline(painter.round_to_pixel_center(column.max - 0.5), pane.header.y_range(), (1.0, palette.border));
    painter.hline(pane.body.x_range(), painter.round_to_pixel_center(pane.header.top()), (1.0, palette.border));
    painter.hline(pane.body.x_range(), painter.round_to_pixel_center(pane.body.top() - 0.5), (1.0, palette.rule));
    lack_ui(ui, stage, sheet, side);
    scroll_bar_ui(ui, pane, &mut state.scroll[side], side);
}

fn header_ui(ui: &Ui, rect: Rect, side: Side) {
    let (palette, painter) = (ui.palette(), ui.painter_at(rect));
    painter.rect_filled(rect, 0, palette.tint(palette.side[side]));
    painter.circle_filled(rect.left_center() + vec2(14.0, 0.5), 4.0, palette.side[side]);
    let name = painter.layout_no_wrap(ui.words(side_key(side)), text::semibold(text::BODY), palette.text);
    painter.galley(rect.left_center() + vec2(INDENT, -name.size().y / 2.0 + 0.5), name, palette.text);
}

/// Says what the capture did not record: where the device's activity would be, or under the last lane.
fn lack_ui(ui: &Ui, stage: &Stage, sheet: &Sheet, side: Side) {
    let (capture, pane) = (&sheet.profile.capture, &stage.panes[side]);
    let under_lanes = pane.body.top() + pane.height() - pane.scroll;
    let (key, y) = match sheet.activity {
        None if sheet.lanes.is_empty() => ("timeline-lacks-all", pane.header.y_range()),
        None if capture.kernels_lost => ("timeline-lost-kernels", pane.header.y_range()),
        None => ("timeline-lacks-device", pane.header.y_range()),
        Some(_) if !capture.has_timeline => ("timeline-lacks-host", Rangef::new(under_lanes, under_lanes + 30.0)),
        Some(_) if capture.operators.is_empty() => {
            ("timeline-lacks-operators", Rangef::new(under_lanes, under_lanes + 30.0))
        }
        Some(_) => return,
    };
    let (rect, words, colour) = (stage.track_rect(y).shrink2(vec2(10.0, 0.0)), ui.words(key), ui.palette().weak);
    let painter = ui.painter_at(pane.rect());
    Icon::Info.paint(&painter, Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), Vec2::splat(14.0)), colour);
    paint_line(&painter, rect.with_min_x(rect.left() + 20.0), &words, colour);
    ui.interact(rect, ui.scope_id().with(("lack", side)), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
}

/// Returns where the words end.
pub fn paint_line(painter: &Painter, rect: Rect, words: &str, colour: Color32) -> f32 {
    let galley = text::line(painter, words, text::regular(text::SMALL), colour, rect.width());
    let end = rect.left() + galley.size().x;
    painter.galley(pos2(rect.left(), rect.center().y - galley.size().y / 2.0), galley, colour);
    end
}

/// The arrow before something that folds, which lights up with `response`.
pub fn paint_chevron(ui: &Ui, painter: &Painter, line: Rect, response: &Response, is_open: bool) {
    let palette = ui.palette();
    let square = Rect::from_center_size(line.left_center() + vec2(14.0, 0.0), Vec2::splat(13.0));
    if response.has_focus() {
        painter.rect_filled(square.expand(2.0), 4, palette.selection);
    }
    let colour = if response.hovered() { palette.text } else { palette.faint };
    if is_open { Icon::Down } else { Icon::Right }.paint(painter, square, colour);
}

/// One entry's part of the gutter.
struct Cell<'a> {
    painter: &'a Painter,
    seen: Rect,
    /// Where its name goes.
    line: Rect,
    side: Side,
}

impl Cell<'_> {
    /// Whether `response` was clicked. A screen reader hears the side, then `name`.
    fn is_toggled(&self, ui: &Ui, response: &Response, name: &str, is_on: bool) -> bool {
        let label = || format!("{}: {name}", ui.words(side_key(self.side)));
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, label()));
        if response.clicked() {
            ui.request_repaint();
        }
        response.clicked()
    }

    fn lane_ui(&self, ui: &Ui, state: &mut State, lane: &Lane, rows: usize, is_pinned: bool) {
        let (palette, id) = (ui.palette(), ui.scope_id().with((self.side, lane.key)));
        let title = ui.spell(&lane.title);
        let name = lane.role.map_or_else(|| title.clone(), |role| format!("{} · {title}", ui.words(role)));
        let hidden = lane.rows().len().saturating_sub(rows);
        let is_whole = if lane.rows().is_empty() { rows == usize::MAX } else { hidden == 0 };
        let response = ui.interact(self.seen, id, Sense::click()).on_hover_text_at_pointer(&name);
        if self.is_toggled(ui, &response, &name, is_whole) {
            state.arrangement.toggle_lane(lane.key, is_whole);
        }
        if lane.rows().len() != 1 {
            paint_chevron(ui, self.painter, self.line, &response, is_whole);
        }

        let pin = self.line.with_min_x(self.line.right() - LINE_HEIGHT - 2.0);
        let pin_words = ui.say(&Message::new("lane-pin").with("lane", Value::text(&name)));
        let pin_response =
            ui.interact(pin.intersect(self.seen), id.with("pin"), Sense::click()).on_hover_text(&pin_words);
        if self.is_toggled(ui, &pin_response, &pin_words, is_pinned) {
            state.arrangement.toggle_pin(lane.key);
        }
        let shows_pin = is_pinned || response.contains_pointer() || pin_response.has_focus();
        if shows_pin {
            let colour = if is_pinned || pin_response.hovered() { palette.accent } else { palette.faint };
            Icon::Pin.paint(self.painter, Rect::from_center_size(pin.center(), Vec2::splat(14.0)), colour);
        }

        let right = if shows_pin { pin.left() } else { pin.right() - 4.0 };
        let room = Rect::from_x_y_ranges(self.line.left() + INDENT..=right, self.line.y_range());
        let end = paint_line(
            self.painter,
            room,
            &lane.role.map_or_else(|| title.clone(), |role| ui.words(role)),
            palette.text,
        );
        if lane.role.is_some() && room.right() - end > 30.0 {
            paint_line(self.painter, room.with_min_x(end + 6.0), &title, palette.faint);
        }
        let unit = if lane.key.section == Section::Memory { Unit::Bytes } else { Unit::Plain };
        let caption = match curves_of(lane).next() {
            Some(curve) => Some(Message::new("lane-most").with("most", Value::Number(curve.values.max.into(), unit))),
            None => (hidden > 0).then(|| Message::new("lane-more-rows").with("count", Value::count(hidden))),
        };
        if let Some(caption) = caption.filter(|_| rows > 1) {
            paint_line(self.painter, room.translate(vec2(0.0, 14.0)), &ui.say(&caption), palette.faint);
        }
    }

    /// Returns whether it was clicked.
    fn section_ui(&self, ui: &Ui, section: Section, is_open: bool) -> bool {
        let (palette, name) = (ui.palette(), section_name(ui, section));
        let response = ui.interact(self.seen, ui.scope_id().with((self.side, section)), Sense::click());
        paint_chevron(ui, self.painter, self.line, &response, is_open);
        let colour = if response.hovered() { palette.text } else { palette.weak };
        paint_line(self.painter, self.line.with_min_x(self.line.left() + INDENT), &name, colour);
        self.is_toggled(ui, &response, &name, is_open)
    }
}

fn section_name(ui: &Ui, section: Section) -> String {
    section.heading().map_or_default(|key| ui.words(key))
}

fn paint_band(ui: &Ui, painter: &Painter, band: Rect) {
    painter.rect_filled(band, 0, ui.palette().surface.lerp_to_gamma(ui.palette().canvas, 0.7));
}

/// The folded sections in one line, which leaves the height to the lanes.
fn shelf_ui(ui: &Ui, stage: &Stage, state: &mut State, shelf: Cell) {
    let keys = stage.scene.sheets[shelf.side].lanes.iter().map(|lane| lane.key);
    let mut sections: Vec<Section> = keys.filter(|&key| state.arrangement.hides(key)).map(|key| key.section).collect();
    sections.dedup();
    let mut left = shelf.line.left();
    for section in sections {
        let name =
            shelf.painter.layout_no_wrap(section_name(ui, section), text::regular(text::SMALL), Color32::PLACEHOLDER);
        let line = Rect::from_x_y_ranges(left..=left + INDENT + name.size().x + 8.0, shelf.line.y_range());
        if (Cell { seen: line.intersect(shelf.seen), line, ..shelf }).section_ui(ui, section, false) {
            state.reveal_section(stage.scene, section);
        }
        left = line.right();
    }
}

fn scroll_bar_ui(ui: &Ui, pane: &Pane, scroll: &mut f32, side: Side) {
    let hidden = pane.height() - pane.body.height();
    if hidden <= 0.0 {
        return;
    }
    let rail = pane.body.with_min_x(pane.body.right() - SCROLL_BAR_WIDTH);
    let length = (rail.height() * pane.body.height() / pane.height()).max(24.0);
    let travel = (rail.height() - length).max(1.0);
    let response = ui.interact(rail, ui.scope_id().with(("scroll", side)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, ui.words(side_key(side))));
    let top = rail.top() + travel * pane.scroll / hidden;
    match response.interact_pointer_pos() {
        Some(_) if response.dragged() => *scroll += response.drag_delta().y * hidden / travel,
        Some(pointer) if response.clicked() => *scroll = (pointer.y - rail.top() - length / 2.0) * hidden / travel,
        _ => {}
    }
    let colour = if response.hovered() || response.dragged() {
        ui.palette().faint
    } else {
        ui.palette().faint.gamma_multiply(0.45)
    };
    ui.painter().rect_filled(Rect::from_x_y_ranges(rail.x_range(), top..=top + length).shrink(3.0), 2, colour);
}
