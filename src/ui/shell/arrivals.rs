//! Paths that are dropped on the window or pasted into it, and the side that they go to.
//!
//! winit reports a drop without a position, and no pointer movement during the drag, so the last known position is
//! stale. Most systems report the pointer just after the drop, which is worth a short wait while both sides are empty.

use std::path::PathBuf;

use eframe::egui::{Align2, Context, Event, Id, LayerId, Order, StrokeKind, Ui};

use super::command::Command;
use crate::model::{Message, Pair, Side, Value};
use crate::ui::kit::{self, Kit, text};

const POINTER_WAIT_SECONDS: f64 = 0.2;

#[derive(Default)]
pub struct Arrivals {
    /// A drop, and when to stop waiting for the pointer.
    waiting: Option<(PathBuf, f64)>,
}

impl Arrivals {
    /// `taken` says which sides already have a path.
    pub fn collect(&mut self, ctx: &Context, taken: Pair<bool>) -> Option<Command> {
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        let mut paths = if dropped.is_empty() { pasted(ctx) } else { dropped.clone() };
        if let Some((earlier, until)) = self.waiting.take() {
            if paths.is_empty() {
                return self.place_by_pointer(ctx, earlier, until);
            }
            paths.insert(0, earlier);
        }
        match (paths.as_slice(), taken.base, taken.cand) {
            ([], ..) => None,
            ([path], false, false) if !dropped.is_empty() => {
                self.place_by_pointer(ctx, path.clone(), ctx.time() + POINTER_WAIT_SECONDS)
            }
            ([path], false, _) => Some(Command::Open(Side::Base, path.clone())),
            ([path], true, false) => Some(Command::Open(Side::Cand, path.clone())),
            ([path], true, true) => Some(Command::AskForSide(path.clone())),
            ([base, cand], ..) => Some(Command::OpenBoth(Pair::new(base.clone(), cand.clone()))),
            (many, ..) => {
                kit::notify(ctx, Message::new("too-many-paths").with("count", Value::count(many.len())));
                None
            }
        }
    }

    fn place_by_pointer(&mut self, ctx: &Context, path: PathBuf, until: f64) -> Option<Command> {
        let moved_to = |event: &Event| if let Event::PointerMoved(to) = event { Some(*to) } else { None };
        match ctx.input(|input| input.events.iter().find_map(moved_to)) {
            Some(pointer) if pointer.x > ctx.content_rect().center().x => Some(Command::Open(Side::Cand, path)),
            None if ctx.time() < until => {
                self.waiting = Some((path, until));
                ctx.request_repaint();
                None
            }
            _ => Some(Command::Open(Side::Base, path)),
        }
    }
}

/// Pasted text counts only where no field takes it, and only if each line looks like a whole path.
fn pasted(ctx: &Context) -> Vec<PathBuf> {
    let text_of = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
    let text = ctx.input(|input| input.events.iter().find_map(text_of)).filter(|_| !ctx.text_edit_focused());
    let paths: Vec<PathBuf> = text.iter().flat_map(|text| text.lines()).filter_map(typed_path).collect();
    if paths.iter().all(|path| path.is_absolute()) { paths } else { Vec::new() }
}

/// A path as terminals and file managers copy it: perhaps quoted, or starting with `~` or `file://`.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let text = Some(text.trim().trim_matches(['"', '\''])).filter(|text| !text.is_empty())?;
    let text = text.trim_prefix("file://");
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Some(in_home.unwrap_or_else(|| text.into()))
}

pub fn is_hovering(ui: &Ui) -> bool {
    ui.input(|input| !input.raw.hovered_files.is_empty())
}

/// Says that a drop is welcome over an open comparison.
pub fn paint_invitation(ui: &Ui) {
    let (palette, rect) = (ui.palette(), ui.content_rect());
    let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
    painter.rect_filled(rect, 0, palette.surface.gamma_multiply(0.9));
    painter.rect_stroke(rect.shrink(16.0), 12, (2.0, palette.accent), StrokeKind::Inside);
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        ui.words("drop-to-open"),
        text::semibold(text::TITLE),
        palette.text,
    );
}
