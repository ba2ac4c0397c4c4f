//! `operator_memory.csv`, `memory_record.csv` and `npu_module_mem.csv`.

use std::path::Path;

use super::memory::{Block, Change, MemoryTables, is_framework_allocator};
use crate::model::{Device, HOST, Level, Name, Progress, Result};
use crate::read::table::{Aliases, Clock, Column, Row, Table};
use crate::read::{FileKind, Files};

const RESERVED: Aliases = &["Total Reserved(MB)", "Total Reserved(KB)"];
const DEVICE: Aliases = &["Device Type", "Device", "Device_id"];
pub const BLOCKS: [Aliases; 4] =
    [&["Name"], &["Size(KB)"], &["Allocation Time(us)"], &["Release Time(us)", "Duration(us)"]];
pub const RECORDS: [Aliases; 3] = [&["Component"], &["Timestamp(us)"], &["Total Allocated(MB)", "Total Allocated(KB)"]];
pub const MODULES: [Aliases; 2] = [&["Component"], RESERVED];

/// A column of sizes, with the unit that its name gives.
#[derive(Clone, Copy)]
struct Size(Column, f64);

impl Size {
    fn find(table: &Table, name: &str) -> Self {
        match table.column(&[&format!("{name}(MB)")]) {
            None => Self(table.column(&[&format!("{name}(KB)")]), 1024.0),
            megabytes => Self(megabytes, 1024.0 * 1024.0),
        }
    }

    fn read(self, row: &Row) -> Result<Option<i64>> {
        Ok(row
            .float(self.0)?
            .map(|size| size * self.1)
            .filter(|bytes| bytes.abs() < 1e15)
            .map(|bytes| bytes.round() as i64))
    }
}

/// `NPU:3`, `3` or `CPU`.
fn device(row: &Row, column: Column) -> Device {
    let Some(text) = row.text(column) else { return 0 };
    let is_host = text.starts_with("CPU") || text == "host";
    if is_host { HOST } else { text.rsplit(':').next().and_then(|number| number.parse().ok()).unwrap_or(0) }
}

impl MemoryTables {
    /// Empty where there are no such files.
    pub fn read(files: &Files, progress: &Progress) -> Result<Self> {
        let mut tables = Self::default();
        for (kind, path) in &files.0 {
            let mut clock = Clock::default();
            match kind {
                FileKind::OperatorMemory => tables.read_blocks(path, &mut clock, progress),
                FileKind::MemoryRecord => tables.read_records(path, &mut clock, progress),
                FileKind::ModuleMemory => tables.read_modules(path, progress),
                _ => continue,
            }
            .map_err(|cause| cause.in_file(path))?;
            tables.rounded = clock.is_rounded().then(|| path.clone()).or(tables.rounded);
        }
        Ok(tables)
    }

    fn read_blocks(&mut self, path: &Path, clock: &mut Clock, progress: &Progress) -> Result<()> {
        let mut table = Table::open(path, &BLOCKS, progress)?;
        let [name, inactive, duration] =
            ["Name", "Active Release Time(us)", "Duration(us)"].map(|name| table.column(&[name]));
        let (size, device_column) = (Size::find(&table, "Size"), table.column(DEVICE));
        let [allocation, release] = ["Allocation", "Release"].map(|event| {
            let total = |name| Size::find(&table, &format!("{event} Total {name}"));
            (table.column(&[&format!("{event} Time(us)")]), total("Allocated"), total("Reserved"))
        });
        while let Some(row) = table.next_row()? {
            // A block from before the capture has only its release.
            let Some(at) = clock.read(&row, allocation.0)? else { continue };
            let change = |at, (_, allocated, reserved): (Column, Size, Size)| -> Result<Change> {
                Ok(Change { at, allocated: allocated.read(&row)?, reserved: reserved.read(&row)? })
            };
            let freed = match release.0 {
                Some(_) => clock.read(&row, release.0)?,
                None => row.nanos(duration)?.map(|duration| at + duration),
            };
            self.blocks.push(Block {
                name: row.text(name).map(|name| Name::from(&name)),
                bytes: size.read(&row)?.ok_or_else(|| row.missing(size.0))?,
                device: device(&row, device_column),
                allocation: change(at, allocation)?,
                release: freed.map(|at| change(at, release)).transpose()?,
                inactive: row.nanos(inactive)?,
            });
        }
        Ok(())
    }

    fn read_records(&mut self, path: &Path, clock: &mut Clock, progress: &Progress) -> Result<()> {
        let mut table = Table::open(path, &RECORDS, progress)?;
        let [component, time, device_column] = [RECORDS[0], RECORDS[1], DEVICE].map(|aliases| table.column(aliases));
        let [allocated, reserved] = ["Total Allocated", "Total Reserved"].map(|name| Size::find(&table, name));
        let levels = self.levels.get_or_insert_default();
        while let Some(row) = table.next_row()? {
            if row.text(component).is_some_and(|component| is_framework_allocator(&component))
                && let (Some(at), Some(allocated)) = (clock.read(&row, time)?, allocated.read(&row)?)
            {
                levels.push(Level {
                    at,
                    device: device(&row, device_column),
                    allocated,
                    reserved: reserved.read(&row)?,
                });
            }
        }
        Ok(())
    }

    fn read_modules(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let mut table = Table::open(path, &MODULES, progress)?;
        let (component, reserved) = (table.column(MODULES[0]), Size::find(&table, "Total Reserved"));
        while let Some(row) = table.next_row()? {
            if let (Some(module), Some(bytes)) = (row.text(component), reserved.read(&row)?) {
                self.add_module(Name::from(&module), bytes);
            }
        }
        Ok(())
    }
}
