//! What a widget deep in a page asks of the window around it.

use eframe::egui::{Context, Id, Rect};

use crate::model::Message;

#[derive(Clone, Debug)]
pub enum Request {
    /// Tell the user that something failed.
    Notice(Message),
    /// Save this part of the window as a PNG, under this suggested name.
    Picture(Rect, &'static str),
}

fn send(ctx: &Context, request: Request) {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Vec<Request>>(Id::NULL).push(request));
    ctx.request_repaint();
}

pub fn notify(ctx: &Context, failure: Message) {
    send(ctx, Request::Notice(failure));
}

pub fn save_picture(ctx: &Context, area: Rect, file_name: &'static str) {
    send(ctx, Request::Picture(area, file_name));
}

pub fn take_requests(ctx: &Context) -> Vec<Request> {
    ctx.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(Id::NULL)))
}
