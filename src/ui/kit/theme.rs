//! Fonts and egui's style, for light and dark.

use std::sync::Arc;

use eframe::egui::style::ScrollStyle;
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme,
    Visuals, vec2,
};

use super::{Palette, text};

/// Between cards, and around a page.
pub const GAP: f32 = 12.0;
pub const CONTROL_HEIGHT: f32 = 26.0;
pub const CONTROL_RADIUS: u8 = 6;
pub const CARD_RADIUS: u8 = 8;

/// Takes effect from the next frame.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    for theme in [Theme::Light, Theme::Dark] {
        ctx.style_mut_of(theme, |style| {
            set_spacing(style);
            set_colours(&mut style.visuals, Palette::of(theme == Theme::Dark));
        });
    }
}

/// Whether [`install`] has taken effect.
pub fn is_installed(ctx: &Context) -> bool {
    ctx.fonts(|fonts| fonts.definitions().families.contains_key(&text::semibold_family()))
}

fn fonts() -> FontDefinitions {
    let files: [(&str, &'static [u8]); 3] = [
        ("regular", include_bytes!("../../../assets/fonts/Inter-Regular.ttf")),
        ("semibold", include_bytes!("../../../assets/fonts/Inter-SemiBold.ttf")),
        ("chinese", include_bytes!("../../../assets/fonts/NotoSansSC-Regular.otf")),
    ];
    let mut fonts = FontDefinitions::default();
    fonts.font_data.extend(files.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))));
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, first) in [(FontFamily::Proportional, "regular"), (text::semibold_family(), "semibold")] {
        fonts.families.insert(family, [&[first.to_owned(), "chinese".to_owned()], &fallbacks[..]].concat());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().extend(["regular".to_owned(), "chinese".to_owned()]);
    fonts
}

fn set_spacing(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, text::regular(text::SMALL)),
        (TextStyle::Body, text::regular(text::BODY)),
        (TextStyle::Button, text::regular(text::BODY)),
        (TextStyle::Heading, text::semibold(text::HEADING)),
        (TextStyle::Monospace, FontId::monospace(text::SMALL)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(CONTROL_HEIGHT, CONTROL_HEIGHT);
    spacing.menu_margin = Margin::same(8);
    spacing.window_margin = Margin::same(20);
    spacing.icon_width = 15.0;
    spacing.icon_spacing = 6.0;
    spacing.tooltip_width = 560.0;
    spacing.combo_height = 360.0;
    spacing.extra_text_line_spacing = 2.0;
    spacing.scroll = ScrollStyle { floating_width: 4.0, dormant_handle_opacity: 0.25, ..ScrollStyle::floating() };
    spacing.scroll.fade.strength = 0.0;
}

fn set_colours(visuals: &mut Visuals, palette: &Palette) {
    let line = |colour| Stroke::new(1.0, colour);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 28 });
    visuals.panel_fill = palette.surface;
    visuals.window_fill = palette.surface;
    visuals.window_stroke = line(palette.border);
    visuals.window_corner_radius = CARD_RADIUS.into();
    visuals.menu_corner_radius = CARD_RADIUS.into();
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.extreme_bg_color = palette.sunken;
    visuals.text_edit_bg_color = Some(palette.surface);
    visuals.faint_bg_color = palette.hover;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.selection;
    visuals.selection.stroke = line(palette.accent);
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, border) in [
        (&mut widgets.noninteractive, palette.surface, palette.border),
        (&mut widgets.inactive, palette.surface, palette.border),
        (&mut widgets.hovered, palette.hover, palette.faint),
        (&mut widgets.active, palette.selection, palette.accent),
        (&mut widgets.open, palette.hover, palette.faint),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = line(border);
        widget.fg_stroke = Stroke::new(1.4, palette.text);
        widget.corner_radius = CONTROL_RADIUS.into();
        widget.expansion = 0.0;
    }
}
