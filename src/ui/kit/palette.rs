//! Colours, named by purpose.

use eframe::egui::Color32;

use crate::model::Pair;

pub struct Palette {
    /// Behind the cards.
    pub canvas: Color32,
    /// Cards, bars and menus.
    pub surface: Color32,
    /// Tracks and wells on a surface.
    pub sunken: Color32,
    pub hover: Color32,
    pub selection: Color32,
    pub border: Color32,
    /// Between rows, and a chart's grid.
    pub rule: Color32,
    pub text: Color32,
    pub weak: Color32,
    /// Noise, and what was not recorded.
    pub faint: Color32,
    /// Links, focus and the main button.
    pub accent: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub side: Pair<Color32>,
    pub slower: Color32,
    pub faster: Color32,
    pub compute: Color32,
    pub communication: Color32,
    pub free: Color32,
    pub host_only: Color32,
    /// For categories, names and curves.
    pub series: [Color32; 12],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const SERIES: [Color32; 12] = [
    rgb(0x5B8FD9),
    rgb(0xB07CD6),
    rgb(0x45AFC4),
    rgb(0x7DB662),
    rgb(0xD98AA8),
    rgb(0xC9A35C),
    rgb(0x8389DE),
    rgb(0xDE8C6B),
    rgb(0x55B596),
    rgb(0xDDB13F),
    rgb(0xA6917F),
    rgb(0x8F9AAB),
];

static LIGHT: Palette = Palette {
    canvas: rgb(0xF3F4F7),
    surface: rgb(0xFFFFFF),
    sunken: rgb(0xE8EBF0),
    hover: rgb(0xF2F4F8),
    selection: rgb(0xE1EBFD),
    border: rgb(0xDBDFE6),
    rule: rgb(0xECEEF2),
    text: rgb(0x171C26),
    weak: rgb(0x565F70),
    faint: rgb(0x858E9E),
    accent: rgb(0x2160D8),
    warning: rgb(0x9A6700),
    error: rgb(0xC62F3B),
    side: Pair::new(rgb(0x74839A), rgb(0x7A52E0)),
    slower: rgb(0xC9490C),
    faster: rgb(0x08806F),
    compute: rgb(0x5B8FD9),
    communication: rgb(0xE7B84B),
    free: rgb(0xC3CAD6),
    host_only: rgb(0xDDA0BA),
    series: SERIES,
};

static DARK: Palette = Palette {
    canvas: rgb(0x101217),
    surface: rgb(0x191C23),
    sunken: rgb(0x12141A),
    hover: rgb(0x232730),
    selection: rgb(0x203252),
    border: rgb(0x343A48),
    rule: rgb(0x242832),
    text: rgb(0xE7EAF0),
    weak: rgb(0xA3ABBA),
    faint: rgb(0x737C8D),
    accent: rgb(0x6CA2FF),
    warning: rgb(0xE3B341),
    error: rgb(0xFF7B83),
    side: Pair::new(rgb(0x93A2B8), rgb(0xA88BFA)),
    slower: rgb(0xFF9457),
    faster: rgb(0x3CCBB4),
    compute: rgb(0x4F83CE),
    communication: rgb(0xD4A63E),
    free: rgb(0x566072),
    host_only: rgb(0xB97693),
    series: SERIES,
};

impl Palette {
    pub fn of(dark: bool) -> &'static Self {
        if dark { &DARK } else { &LIGHT }
    }

    /// For a difference in a cost, where more is worse.
    pub fn change(&self, difference: f64) -> Color32 {
        match difference {
            _ if difference > 0.0 => self.slower,
            _ if difference < 0.0 => self.faster,
            _ => self.faint,
        }
    }

    /// For a verdict's or a match's keyword, if it calls for attention.
    pub fn keyword(&self, word: &str) -> Option<Color32> {
        match word {
            "slower" | "added" | "yes" => Some(self.slower),
            "faster" | "removed" => Some(self.faster),
            "replaced" | "moved" | "changed" | "one side only" => Some(self.warning),
            _ => None,
        }
    }

    /// The step's four parts, in order.
    pub fn parts(&self) -> [Color32; 4] {
        [self.compute, self.communication, self.free, self.host_only]
    }

    /// One of the series colours, for a category's number or a name's hash.
    pub fn nth(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }

    /// A pale, opaque wash of a colour, to put text on.
    pub fn tint(&self, colour: Color32) -> Color32 {
        self.surface.lerp_to_gamma(colour, 0.12)
    }

    /// Dark or white, whichever reads better on `fill`.
    pub fn ink_on(fill: Color32) -> Color32 {
        if fill.intensity() > 0.56 { LIGHT.text } else { Color32::WHITE }
    }
}
