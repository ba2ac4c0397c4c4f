//! `ascend_pytorch_profiler_<rank>.db`, and MindSpore's and msprof's databases of the same schema.

mod device;
mod host;
mod kernels;
mod memory;

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::model::{Name, Profiler, Progress, RankId, Result, Settings, setting};
use crate::read::draft::Draft;
use crate::read::sqlite::{Cell, Database};
use crate::read::{input, rules, settings};

pub fn read_database(path: &Path, progress: &Progress) -> Result<Draft> {
    let third = input::size(path) / 3;
    progress.expect(3 * third);
    let database = Database::open(path, progress)?;
    let strings = Strings::read(&database, "STRING_IDS", "value")?;
    let mut draft = Draft::new(Profiler::Ascend);
    draft.capture.has_timeline = true;
    draft.capture.settings = read_settings(&database)?;
    let (launches, (kernels, memory)) = rayon::join(
        || host::read(&database, &strings, &mut draft).inspect(|_| progress.advance(third)),
        || {
            let kernels = || kernels::Kernels::read(&database, &strings).inspect(|_| progress.advance(third));
            rayon::join(kernels, || memory::read(&database, &strings))
        },
    );
    device::read(&database, &strings, &launches?, kernels?, &mut draft)?;
    memory?.add_to(&mut draft)?;
    progress.advance(third);
    Ok(draft)
}

pub fn database_rank(path: &Path) -> Option<RankId> {
    let mut rank = None;
    let database = Database::open(path, &Progress::default()).ok()?;
    let found = database.rows("RANK_DEVICE_MAP", ["rankId"], |[id]| {
        rank = rank.or(id.integer().and_then(|id| RankId::try_from(id).ok()));
        Ok(())
    });
    found.ok().and(rank)
}

fn read_settings(database: &Database) -> Result<Settings> {
    let mut members = settings::Members::new();
    database.rows("META_DATA", ["name", "value"], |[name, value]| {
        if let (Some(name), Some(value)) = (name.text(), value.text()) {
            members
                .insert(name.into(), serde_json::from_str(value).ok().filter(Json::is_object).unwrap_or(value.into()));
        }
        Ok(())
    })?;
    database.rows("NPU_INFO", ["name"], |[chip]| {
        members.insert(setting::CHIP.into(), chip.text().into());
        Ok(())
    })?;
    Ok(settings::from_members(&members).0)
}

/// A table of texts by id, each with its form as a list once that has been asked for.
struct Strings(FxHashMap<i64, (Name, OnceLock<Name>)>);

impl Strings {
    fn read(database: &Database, table: &str, column: &str) -> Result<Self> {
        let mut texts = FxHashMap::default();
        database.rows(table, ["id", column], |[id, text]| {
            let text = text.name().filter(|text| !matches!(&**text, "" | "N/A"));
            texts.extend(id.integer().zip(text.map(|text| (Name::from(&text), OnceLock::new()))));
            Ok(())
        })?;
        Ok(Self(texts))
    }

    fn get(&self, id: Cell) -> Option<Name> {
        self.0.get(&id.integer()?).map(|(text, _)| *text)
    }

    /// Shapes or types, in the model's form.
    fn list(&self, id: Cell) -> Option<Name> {
        let (text, list) = self.0.get(&id.integer()?)?;
        Some(*list.get_or_init(|| Name::from(&rules::tensor_list(text))))
    }
}
