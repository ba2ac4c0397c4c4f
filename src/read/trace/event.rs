//! One trace event, with its values left as text until they are asked for.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::model::Nanos;
use crate::read::number;

/// A value's JSON text, or nothing where the key is absent.
#[derive(Clone, Copy, Default)]
pub struct Raw<'a>(pub &'a str);

impl<'a> Raw<'a> {
    pub fn present(self) -> Option<Self> {
        (!matches!(self.0, "" | "null")).then_some(self)
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    /// Without quotes, and with escapes as they are.
    pub fn bare(self) -> &'a str {
        if self.is_string() { &self.0[1..self.0.len() - 1] } else { self.0 }
    }

    pub fn text(self) -> Cow<'a, str> {
        let bare = self.bare();
        if !bare.contains('\\') {
            return bare.into();
        }
        serde_json::from_str(self.0).map_or(bare.into(), Cow::Owned)
    }

    pub fn integer(self) -> Option<i64> {
        self.bare().parse().ok()
    }

    pub fn float(self) -> Option<f64> {
        self.bare().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn nanos(self) -> Option<Nanos> {
        number::nanos(self.bare())
    }
}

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
    pub fn parse(&mut self, text: &'a str) -> serde_json::Result<usize> {
        self.args.clear();
        *self = Self { args: std::mem::take(&mut self.args), ..Self::default() };
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.deserialize_map(self)?;
        Ok(parser.into_iter::<IgnoredAny>().byte_offset())
    }

    #[inline]
    pub fn arg(&self, key: &str) -> Raw<'a> {
        self.args.iter().find(|(name, _)| *name == key).map(|(_, value)| *value).unwrap_or_default()
    }
}

impl<'a> Visitor<'a> for &mut Event<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a trace event")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let mut unused = Raw::default();
        while let Some(Key(key)) = map.next_key()? {
            let field = match key {
                "ph" => &mut self.ph,
                "cat" => &mut self.cat,
                "name" => &mut self.name,
                "pid" => &mut self.pid,
                "tid" => &mut self.tid,
                "ts" => &mut self.ts,
                "dur" => &mut self.dur,
                "id" => &mut self.id,
                "args" => {
                    map.next_value_seed(Args(&mut self.args))?;
                    continue;
                }
                _ => &mut unused,
            };
            *field = Raw(map.next_value::<&RawValue>()?.get());
        }
        Ok(())
    }
}

struct Args<'a, 'b>(&'b mut Vec<(&'a str, Raw<'a>)>);

impl<'a> DeserializeSeed<'a> for Args<'a, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Args<'a, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an event's arguments")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
            self.0.push((key, Raw(value.get())));
        }
        Ok(())
    }

    fn visit_seq<S: SeqAccess<'a>>(self, items: S) -> Result<(), S::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

/// A key with an escape in it reads as empty: none that we use has one.
struct Key<'a>(&'a str);

impl<'a> Deserialize<'a> for Key<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Key(""))
    }
}

impl<'a> Visitor<'a> for Key<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<Self, E> {
        Ok(Key(key))
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }
}
