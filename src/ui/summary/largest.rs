//! The operators and the kernels that differ most, each a link.

use eframe::egui::{CursorIcon, Ui};

use crate::analysis::Part;
use crate::compare::{Comparison, Link};
use crate::ui::kit::{self, Kit, TableState, TableUi};
use crate::ui::page::{PageId, Selection, View};

const LISTED: usize = 8;

#[derive(Default)]
pub struct Largest {
    /// `None` until the user picks.
    on_device: Option<bool>,
    operators: TableState,
    kernels: TableState,
}

impl Largest {
    /// By their own time, or one change would be listed again for every operator around it.
    pub fn operators_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let (comparison, operators) = (view.comparison, &view.comparison.operators);
        if !comparison.scopes.all(|scope| scope.has_operators()) {
            return;
        }
        let has_tasks = comparison.scopes.all(|scope| scope.has_tasks());
        let mut on_device = has_tasks && self.on_device.unwrap_or_else(|| !idles_differently(comparison));
        let (measure, verdict) =
            if on_device { ("self_device_us", "verdict") } else { ("self_host_us", "host_verdict") };
        let table = TableUi::new(&operators.table).name("name").brief_measure(measure).judged_by(verdict);
        let tools = |ui: &mut Ui| {
            if has_tasks && kit::segmented_ui(ui, &mut on_device, &[(true, "measure-device"), (false, "measure-host")])
            {
                self.on_device = Some(on_device);
            }
        };
        let table = table.sorted_by(&format!("diff_{measure}"));
        if let Some(row) = card_ui(ui, "largest-operators", tools, table, &mut self.operators) {
            view.go(PageId::Operators, operators[row].name.map_or(Selection::Unowned, Selection::Operator));
        }
    }

    pub fn kernels_ui(&mut self, ui: &mut Ui, view: &mut View) {
        let (kernels, name, heading) = match view.names_agree {
            true => (&view.comparison.kernels.by_name, "name", "largest-kernels"),
            false => (&view.comparison.kernels.by_category, "category", "largest-categories"),
        };
        if kernels.is_empty() {
            return;
        }
        let table = TableUi::new(&kernels.table).name(name).brief_measure("us").column("verdict").optional();
        if let Some(key) = card_ui(ui, heading, |_| {}, table, &mut self.kernels).map(|row| kernels[row].key) {
            view.follow(if view.names_agree { Link::Kernel(key.name) } else { Link::Category(key.category) });
        }
    }
}

/// Whether the step changed mostly where the device has nothing to do, so that the host is the place to look.
fn idles_differently(comparison: &Comparison) -> bool {
    let largest = Part::ALL.into_iter().max_by_key(|&part| comparison.summary.part(part).values.magnitude() as i64);
    matches!(largest, Some(Part::Free | Part::HostOnly))
}

/// Returns the row that was clicked, or confirmed with Enter.
fn card_ui(
    ui: &mut Ui,
    heading: &str,
    tools: impl FnOnce(&mut Ui),
    table: TableUi,
    state: &mut TableState,
) -> Option<usize> {
    let card = kit::card_ui(ui, |ui| {
        kit::heading_ui(ui, &ui.words(heading), tools);
        table.first(LISTED).show(ui, state)
    });
    if card.inner.hovered.is_some() {
        ui.set_cursor_icon(CursorIcon::PointingHand);
    }
    card.inner.opened.or(card.inner.clicked)
}
