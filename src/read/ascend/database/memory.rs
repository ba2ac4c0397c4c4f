//! The database's memory tables.

use rustc_hash::FxHashSet;

use super::Strings;
use crate::model::{Device, Level, Levels, Name, Result};
use crate::read::ascend::memory::{Block, Change, MemoryTables, WORKSPACE, is_framework_allocator};
use crate::read::sqlite::{Cell, Database};

fn size(cell: Cell) -> Option<i64> {
    cell.integer().filter(|bytes| (0..1 << 50).contains(bytes))
}

pub fn read(database: &Database, strings: &Strings) -> Result<MemoryTables> {
    let mut tables = MemoryTables::default();
    let (mut levels, mut workspace_times) = (Levels::default(), FxHashSet::default());
    let columns = ["component", "timestamp", "totalAllocated", "totalReserved", "deviceId"];
    database.rows("MEMORY_RECORD", columns, |[component, at, allocated, reserved, device]| {
        if let (Some(component), Some(at), Some(allocated)) = (strings.get(component), at.time(), size(allocated)) {
            if is_framework_allocator(&component) {
                levels.push(Level {
                    at,
                    device: device.integer().unwrap_or(0) as Device,
                    allocated,
                    reserved: size(reserved),
                });
            } else if component == "GE" {
                workspace_times.insert(at);
            }
        }
        Ok(())
    })?;
    tables.levels = database.has("MEMORY_RECORD").then_some(levels);
    #[rustfmt::skip]
    let columns = [
        "name", "size", "deviceId", "streamPtr", "activeReleaseTime", "allocationTime", "allocationTotalAllocated",
        "allocationTotalReserved", "releaseTime", "releaseTotalAllocated", "releaseTotalReserved",
    ];
    database.rows("OP_MEMORY", columns, |[name, bytes, device, stream, inactive, changes @ ..]| {
        let change =
            |cells: &[Cell]| Some(Change { at: cells[0].time()?, allocated: size(cells[1]), reserved: size(cells[2]) });
        let (Some(allocation), Some(bytes)) = (change(&changes[..3]), size(bytes)) else { return Ok(()) };
        let is_workspace = stream.integer().is_none() && workspace_times.contains(&allocation.at);
        let marked = |name: Name| Name::from(&format!("{WORKSPACE}{}", name.trim_start_matches(WORKSPACE)));
        let name = strings.get(name).map(|name| if is_workspace { marked(name) } else { name });
        let (device, release) = (device.integer().unwrap_or(0) as Device, change(&changes[3..]));
        tables.blocks.push(Block { name, bytes, device, allocation, release, inactive: inactive.time() });
        Ok(())
    })?;
    let modules = Strings::read(database, "ENUM_MODULE", "name")?;
    database.rows("NPU_MODULE_MEM", ["moduleId", "totalReserved"], |[module, reserved]| {
        if let (Some(module), Some(bytes)) = (modules.get(module), size(reserved)) {
            tables.add_module(module, bytes);
        }
        Ok(())
    })?;
    Ok(tables)
}
