//! One trace event, with its values left as text until they are asked for.

use super::json::{Cursor, Raw, Stop};

#[derive(Default)]
pub struct Event<'a> {
    pub ph: Raw<'a>,
    pub cat: Raw<'a>,
    pub name: Raw<'a>,
    pub pid: Raw<'a>,
    pub tid: Raw<'a>,
    pub ts: Raw<'a>,
    pub dur: Raw<'a>,
    pub id: Raw<'a>,
    pub args: Vec<(&'a str, Raw<'a>)>,
}

impl<'a> Event<'a> {
    /// Becomes the event that `text` starts with, and returns its length.
    pub fn parse(&mut self, text: &'a str) -> Result<usize, Stop> {
        self.args.clear();
        *self = Self { args: std::mem::take(&mut self.args), ..Self::default() };
        let mut cursor = Cursor { text, at: 0 };
        cursor.object(|cursor, key| {
            let field = match key {
                "ph" => &mut self.ph,
                "cat" => &mut self.cat,
                "name" => &mut self.name,
                "pid" => &mut self.pid,
                "tid" => &mut self.tid,
                "ts" => &mut self.ts,
                "dur" => &mut self.dur,
                "id" => &mut self.id,
                "args" if cursor.peek()? == b'{' => {
                    return cursor.object(|cursor, key| cursor.value().map(|value| self.args.push((key, value))));
                }
                _ => return cursor.value().map(drop),
            };
            cursor.value().map(|value| *field = value)
        })?;
        Ok(cursor.at)
    }

    #[inline]
    pub fn arg(&self, key: &str) -> Raw<'a> {
        self.args.iter().find(|(name, _)| *name == key).map_or_default(|(_, value)| *value)
    }
}
