//! Zooming and panning by wheel and by key, as in Perfetto.

use eframe::egui::{Event, EventFilter, InputState, Key, Rangef, Response, Ui};

use super::camera::Camera;

/// What a key does when it is struck, and in each second for which it is held.
const ZOOM_DOUBLINGS: (f64, f64) = (0.5, 4.5);
const PAN_WIDTHS: (f64, f64) = (0.08, 1.1);

/// The share of `track` that zooming holds still: the pointer's, else the middle.
fn anchor(ui: &Ui, track: Rangef) -> f64 {
    let x = ui.input(|input| input.pointer.hover_pos()).map(|pointer| pointer.x).filter(|&x| track.contains(x));
    x.map_or(0.5, |x| f64::from((x - track.min) / track.span()))
}

/// Ctrl and the wheel, or a pinch, zoom. Scrolling sideways pans.
pub fn follow_wheel(ui: &Ui, camera: &mut Camera, track: Rangef) {
    let (zoom, sideways) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
    if zoom != 1.0 || sideways != 0.0 {
        camera.zoom(f64::from(zoom), anchor(ui, track));
        follow_hand(camera, track, sideways);
    }
}

/// Drags the picture along by `points`.
pub fn follow_hand(camera: &mut Camera, track: Rangef, points: f32) {
    camera.pan(f64::from(-points / track.span()));
    camera.arrive();
}

/// Whether Enter and the arrows are the canvas's. A button or a table that has the focus keeps them.
pub fn claim_arrows(ui: &Ui, canvas: &Response) -> bool {
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| {
        memory.set_focus_lock_filter(canvas.id, filter);
        memory.focused().is_none_or(|id| id == canvas.id)
    })
}

/// W and S zoom. A, D and the arrows pan.
pub fn follow_keys(ui: &Ui, camera: &mut Camera, track: Rangef, owns_arrows: bool) {
    let [zoom, pan] = ui.input(|input| {
        let pan = |keys| travel(input, keys, PAN_WIDTHS);
        let arrows = if owns_arrows { pan([Key::ArrowLeft, Key::ArrowRight]) } else { 0.0 };
        [travel(input, [Key::S, Key::W], ZOOM_DOUBLINGS), pan([Key::A, Key::D]) + arrows]
    });
    if zoom != 0.0 || pan != 0.0 {
        camera.zoom(zoom.exp2(), anchor(ui, track));
        camera.pan(pan);
        ui.request_repaint();
    }
}

/// The keys that were pressed in this frame without Ctrl or Alt, each with whether Shift was down.
pub fn struck_keys(ui: &Ui) -> Vec<(Key, bool)> {
    let struck = |event: &Event| match *event {
        Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command && !modifiers.alt => {
            Some((key, modifiers.shift))
        }
        _ => None,
    };
    ui.input(|input| input.events.iter().filter_map(struck).collect())
}

/// How far a key for back and a key for forth ask to go in this frame.
fn travel(input: &InputState, keys: [Key; 2], (struck, held): (f64, f64)) -> f64 {
    if input.modifiers.command || input.modifiers.alt {
        return 0.0;
    }
    let [back, forth] = keys.map(|wanted| {
        let is_strike =
            |event: &&Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
        let seconds = if input.key_down(wanted) { input.stable_dt.min(0.1) } else { 0.0 };
        input.events.iter().filter(is_strike).count() as f64 * struck + f64::from(seconds) * held
    });
    forth - back
}
