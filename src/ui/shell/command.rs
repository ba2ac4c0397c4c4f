//! Everything that the user can ask of the window, and the keys for it.

use std::path::PathBuf;

use eframe::egui::gui_zoom::kb_shortcuts;
use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers, PointerButton};

use super::dialogs::Wanted;
use super::exports::Export;
use crate::analysis::Choice;
use crate::model::{Pair, Side};
use crate::ui::page::{Action, PageId};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Open(Side, PathBuf),
    OpenBoth(Pair<PathBuf>),
    /// Puts this side's run on the other side too.
    OpenAlone(Side),
    OpenDemo,
    Browse(Side, Wanted),
    /// Asks which side a path is for.
    AskForSide(PathBuf),
    /// Takes one of the runs that were found under a side's path.
    PickRun(Side, usize),
    Choose(Side, Choice),
    Clear(Side),
    Swap,
    Reload,
    /// Goes on after the reading of the ranks was stopped.
    ReadAllRanks,
    Cancel,
    Close,
    Export(Export),
    CopySummary,
    Act(Action),
    Page(PageId),
    Back,
    Forward,
    Find,
    ToggleDetails,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    ShowShortcuts,
    ShowAbout,
    Quit,
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Command {
    /// The commands that have a shortcut, with their words.
    pub fn with_shortcuts(ctx: &Context) -> Vec<(Self, &'static str, KeyboardShortcut)> {
        let keys = KeyboardShortcut::new;
        let (back, forward) = if ctx.os().is_mac() {
            (keys(Modifiers::COMMAND, Key::OpenBracket), keys(Modifiers::COMMAND, Key::CloseBracket))
        } else {
            (keys(Modifiers::ALT, Key::ArrowLeft), keys(Modifiers::ALT, Key::ArrowRight))
        };
        let digits =
            [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
        let pages = PageId::ALL.into_iter().zip(digits);
        let mut all = vec![
            (Self::Browse(Side::Base, Wanted::Folder), "menu-open-baseline-folder", keys(Modifiers::COMMAND, Key::O)),
            (Self::Browse(Side::Cand, Wanted::Folder), "menu-open-candidate-folder", keys(COMMAND_SHIFT, Key::O)),
            (Self::Reload, "menu-reload", keys(Modifiers::COMMAND, Key::R)),
            (Self::Swap, "swap-sides", keys(Modifiers::COMMAND, Key::T)),
            (Self::Close, "menu-close", keys(Modifiers::COMMAND, Key::W)),
            (Self::Export(Export::Folder), "export-all-csv", keys(COMMAND_SHIFT, Key::E)),
            (Self::Export(Export::TableInView), "export-this-table", keys(Modifiers::COMMAND, Key::E)),
            (Self::Export(Export::Workbook), "export-workbook", keys(Modifiers::COMMAND, Key::S)),
            (Self::CopySummary, "copy-summary", keys(COMMAND_SHIFT, Key::Y)),
            (Self::Find, "search", keys(Modifiers::COMMAND, Key::F)),
            (Self::Back, "go-back", back),
            (Self::Forward, "go-forward", forward),
            (Self::ToggleDetails, "toggle-details", keys(Modifiers::COMMAND, Key::I)),
            (Self::ZoomIn, "menu-zoom-in", kb_shortcuts::ZOOM_IN),
            (Self::ZoomOut, "menu-zoom-out", kb_shortcuts::ZOOM_OUT),
            (Self::ZoomReset, "menu-zoom-reset", kb_shortcuts::ZOOM_RESET),
            (Self::ShowShortcuts, "menu-shortcuts", keys(Modifiers::NONE, Key::F1)),
            (Self::Quit, "menu-quit", keys(Modifiers::COMMAND, Key::Q)),
        ];
        all.extend(pages.map(|(page, digit)| (Self::Page(page), page.key(), keys(Modifiers::COMMAND, digit))));
        all
    }

    /// What this frame's keys and mouse buttons ask for.
    pub fn from_input(ctx: &Context) -> Vec<Self> {
        let (mut shortcuts, typing) = (Self::with_shortcuts(ctx), ctx.text_edit_focused());
        // egui lets any shortcut match with Shift held, so those that need it go first.
        shortcuts.sort_by_key(|(.., keys)| !keys.modifiers.shift);
        ctx.input_mut(|input| {
            let others = [
                (Self::Reload, input.consume_key(Modifiers::NONE, Key::F5)),
                (Self::Find, !typing && input.consume_key(Modifiers::NONE, Key::Slash)),
                (Self::Back, input.pointer.button_pressed(PointerButton::Extra1)),
                (Self::Forward, input.pointer.button_pressed(PointerButton::Extra2)),
            ];
            let pressed = shortcuts.into_iter().map(|(command, _, keys)| (command, input.consume_shortcut(&keys)));
            pressed.chain(others).filter_map(|(command, pressed)| pressed.then_some(command)).collect()
        })
    }
}
