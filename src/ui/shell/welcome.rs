//! The first screen: a zone for each side, the demo, and recent comparisons.

use std::path::PathBuf;

use eframe::egui::{
    Align, Button, ColorImage, Image, Key, Label, Layout, Rect, Role, ScrollArea, Shape, Stroke, StrokeKind, TextEdit,
    TextureFilter, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2, vec2,
};

use eframe::epaint::RoundedRect;
use eframe::epaint::tessellator::path::rounded_rectangle;

use super::arrivals::{is_hovering, typed_path};
use super::command::Command;
use super::dialogs::Wanted;
use super::menus::{file_name, open_recent, recent_label, recent_paths};
use super::session::{Opened, Opening, Session};
use super::sides::run_facts;
use crate::model::{Pair, Side};
use crate::ui::kit::{self, Icon, Kit, Tone, text};

const WIDTH: f32 = 980.0;
const ZONE_HEIGHT: f32 = 260.0;
const ZONE_RADIUS: u8 = 12;
/// Between the zones, for the swap button.
const GUTTER: f32 = 46.0;
const HEIGHT: f32 = 620.0;

#[derive(Default)]
pub struct Welcome {
    typed: Pair<String>,
    icon: Option<TextureHandle>,
}

impl Welcome {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, recent: &[[PathBuf; 2]], commands: &mut Vec<Command>) {
        let space = ui.available_size();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.set_max_width(WIDTH.min(space.x - 24.0));
                ui.add_space(((space.y - HEIGHT) * 0.42).max(8.0));
                let icon = Image::new(&*self.icon.get_or_insert_with(|| load_icon(ui)));
                ui.add(icon.fit_to_exact_size(Vec2::splat(64.0)).alt_text("Twintrace"));
                ui.label(text::title(ui.words("welcome-title")).size(text::FIGURE));
                ui.label(text::weak(ui.words("welcome-subtitle")).size(text::HEADING));
                ui.add_space(22.0);
                self.zones_ui(ui, session, commands);
                ui.add_space(16.0);
                below_zones_ui(ui, session, recent, commands);
            });
        });
    }

    fn zones_ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ZONE_HEIGHT));
        let size = vec2((row.width() - GUTTER) / 2.0, ZONE_HEIGHT);
        let zones = Pair::new(Rect::from_min_size(row.min, size), Rect::from_min_size(row.max - size, size));
        for (side, &zone) in zones.iter() {
            paint_zone(ui, zone, side, !session.taken()[side]);
            let name = ui.words(kit::side_key(side));
            let builder =
                UiBuilder::new().id_salt(side).max_rect(zone.shrink(20.0)).layout(Layout::top_down(Align::Center));
            let ui = &mut ui.new_child(builder.accessibility_role(Role::Group).accessibility_label(&name));
            ui.label(text::heading(name).color(ui.palette().side[side]));
            match (&session.opening[side], &session.setup.sides[side]) {
                (Some(Opening::Failed(failure)), _) => self.invitation_ui(ui, side, Some(ui.say(failure)), commands),
                (Some(Opening::Searching(path, task)), _) => {
                    ui.add_space(60.0);
                    ui.add(Label::new(text::strong(file_name(path))).truncate());
                    ui.add_space(8.0);
                    task.progress().into_iter().for_each(|progress| kit::progress_ui(ui, progress, 200.0));
                    clear_button_ui(ui, side, "cancel", commands);
                }
                (None, Some(opened)) => opened_ui(ui, side, opened, commands),
                _ => self.invitation_ui(ui, side, None, commands),
            }
        }
        if session.taken().any(|&taken| taken) {
            let middle = Rect::from_center_size(row.center(), Vec2::splat(kit::theme::CONTROL_HEIGHT));
            let ui = &mut ui.new_child(UiBuilder::new().max_rect(middle));
            commands.extend(kit::icon_button_ui(ui, Icon::Swap, "swap-sides").clicked().then_some(Command::Swap));
        }
    }

    fn invitation_ui(&mut self, ui: &mut Ui, side: Side, failure: Option<String>, commands: &mut Vec<Command>) {
        let (_, middle) = ui.allocate_space(vec2(ui.available_width(), 122.0));
        let inside = &mut ui.new_child(UiBuilder::new().max_rect(middle));
        if let Some(failure) = failure {
            ScrollArea::vertical().show(inside, |ui| {
                kit::banner_ui(ui, Tone::Error, |ui| kit::note_ui(ui, Tone::Error, &failure));
            });
        } else {
            inside.label(text::weak(ui.words(if side == Side::Base { "zone-before" } else { "zone-after" })));
            inside.add_space(8.0);
            let (_, icon) = inside.allocate_space(Vec2::splat(40.0));
            Icon::Folder.paint(ui.painter(), icon, ui.palette().side[side]);
            inside.label(ui.words("zone-drop"));
        }
        ui.allocate_ui(vec2(300.0, 70.0), |ui| {
            ui.columns_const(|[folder, file]| {
                for (ui, key, wanted) in
                    [(folder, "browse-folder", Wanted::Folder), (file, "browse-file", Wanted::File)]
                {
                    if ui.add_sized([ui.available_width(), 28.0], Button::new(ui.words(key))).clicked() {
                        commands.push(Command::Browse(side, wanted));
                    }
                }
            });
            let field = TextEdit::singleline(&mut self.typed[side]).hint_text(ui.words("zone-paste"));
            let response = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 5.0)));
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                commands.extend(typed_path(&self.typed[side]).map(|path| Command::Open(side, path)));
            }
        });
    }
}

fn load_icon(ui: &Ui) -> TextureHandle {
    let icon = crate::ui::launch::icon();
    let image = ColorImage::from_rgba_unmultiplied([icon.width as usize, icon.height as usize], &icon.rgba);
    ui.load_texture("icon", image, TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear)))
}

fn paint_zone(ui: &Ui, zone: Rect, side: Side, is_empty: bool) {
    let (palette, painter) = (ui.palette(), ui.painter());
    let lit = is_empty && is_hovering(ui);
    painter.rect_filled(zone, ZONE_RADIUS, if lit { palette.tint(palette.side[side]) } else { palette.surface });
    if is_empty && !lit {
        let mut edge = Vec::new();
        rounded_rectangle(&mut edge, RoundedRect::new(zone.shrink(0.5), f32::from(ZONE_RADIUS)));
        edge.push(edge[0]);
        painter.extend(Shape::dashed_line(&edge, Stroke::new(1.0, palette.faint), 5.0, 5.0));
    } else {
        painter.rect_stroke(zone, ZONE_RADIUS, (1.5, palette.side[side]), StrokeKind::Inside);
    }
}

fn opened_ui(ui: &mut Ui, side: Side, opened: &Opened, commands: &mut Vec<Command>) {
    ui.add_space(46.0);
    ui.add(Label::new(text::title(&opened.run.name)).truncate());
    ui.add(Label::new(text::weak(run_facts(ui, &opened.run))).truncate());
    ui.add(Label::new(text::caption(opened.path.display().to_string())).truncate());
    clear_button_ui(ui, side, "zone-remove", commands);
}

fn clear_button_ui(ui: &mut Ui, side: Side, key: &str, commands: &mut Vec<Command>) {
    ui.add_space(14.0);
    commands.extend(ui.button(ui.words(key)).clicked().then_some(Command::Clear(side)));
}

fn below_zones_ui(ui: &mut Ui, session: &Session, recent: &[[PathBuf; 2]], commands: &mut Vec<Command>) {
    if let Some(progress) = session.comparing() {
        ui.label(ui.words("status-comparing"));
        kit::progress_ui(ui, progress, 360.0);
        ui.add_space(6.0);
        return commands.extend(ui.button(ui.words("cancel")).clicked().then_some(Command::Cancel));
    }
    if let Some(failure) = &session.failure {
        kit::banner_ui(ui, Tone::Error, |ui| kit::note_ui(ui, Tone::Error, &ui.say(failure)));
        ui.add_space(6.0);
    }
    if session.setup.sides.all(Option::is_some) {
        commands.extend(kit::primary_button_ui(ui, "compare-again").clicked().then_some(Command::Reload));
    } else if let Some(side) = Side::BOTH.into_iter().find(|&side| session.setup.sides[side].is_some()) {
        ui.label(text::caption(ui.words("open-alone-why")));
        ui.add_space(6.0);
        commands.extend(kit::primary_button_ui(ui, "open-alone").clicked().then_some(Command::OpenAlone(side)));
    } else {
        ui.label(text::caption(ui.words("welcome-formats")));
        ui.add_space(6.0);
        commands.extend(kit::primary_button_ui(ui, "open-demo").clicked().then_some(Command::OpenDemo));
    }
    if !recent.is_empty() {
        ui.add_space(18.0);
        ui.label(text::caption(ui.words("recent")));
    }
    for paths in recent.iter().take(4) {
        if ui.link(recent_label(paths)).on_hover_text(recent_paths(paths)).clicked() {
            commands.push(open_recent(paths));
        }
    }
}
