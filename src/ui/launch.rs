//! The native window around the app.

use std::io::IsTerminal;
use std::path::PathBuf;

use eframe::egui::{IconData, ViewportBuilder};
use regex::Regex;

use super::shell::{App, Host, SMALLEST_WINDOW};
use crate::analysis::Choice;
use crate::compare::Corrections;
use crate::export::Language;
use crate::model::{Message, Pair, Result};

const TITLE: &str = "Twintrace";

/// What the window starts with.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The baseline's, then the candidate's.
    pub paths: Vec<PathBuf>,
    pub demo: bool,
    pub choices: Pair<Choice>,
    pub step_marker: Option<Regex>,
    pub corrections: Corrections,
    pub match_shapes: bool,
    /// Overrides the saved language, for this launch only.
    pub language: Option<Language>,
}

/// Shows the window until it is closed.
pub fn run(launch: Launch) -> Result<()> {
    if uses_display_server() && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(Message::new("no-display"));
    }
    let language = launch.language.unwrap_or_else(Language::of_system);
    super::kit::catch_panic(|| open_window(launch)).inspect_err(|failure| {
        if !std::io::stderr().is_terminal() {
            let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(TITLE);
            dialog.set_description(language.message(failure)).show();
        }
    })
}

fn uses_display_server() -> bool {
    cfg!(all(unix, not(target_os = "macos")))
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub(super) fn icon() -> IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default()
}

fn open_window(launch: Launch) -> Result<()> {
    let host = Host::native();
    let (size, maximized) = host.window();
    let viewport = ViewportBuilder::default()
        .with_app_id("twintrace")
        .with_icon(icon())
        .with_inner_size(size)
        .with_maximized(maximized)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, event_loop_builder: prefer_x11(), ..Default::default() };
    eframe::run_native(TITLE, options, Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, launch, host)))))
        .map_err(|cause| Message::new("window-failed").with("cause", Message::verbatim(cause)))
}

/// winit has no file drop on Wayland, so XWayland is used wherever it runs.
fn prefer_x11() -> Option<eframe::EventLoopBuilderHook> {
    #[cfg(all(unix, not(target_os = "macos")))]
    if is_set("DISPLAY") {
        return Some(Box::new(|builder| _ = winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder)));
    }
    None
}
