//! One reader for the tables of AI CPU tasks, HCCS, PCIe, NIC, RoCE and the L2 cache.

use std::path::Path;

use crate::model::{HardwareColumn, HardwareTable, Message, Name, Progress, Result};
use crate::read::input;
use crate::read::table::{Aliases, Header, Table, plain};

/// A part of the machine, how its files' names start, and the column that tells a renamed file.
const LAYOUTS: [(&str, &[&str], &str); 6] = [
    ("AI CPU", &["datapreprocess", "aicpu"], "Node"),
    ("L2 cache", &["l2cache"], "Victim Rate"),
    ("HCCS", &["hccs"], "Average"),
    ("PCIe", &["pcie"], "Avg"),
    ("NIC", &["nic"], "rxPacket/s"),
    ("RoCE", &["roce"], "rxPacket/s"),
];
const PORTS: [&str; 2] = ["NIC", "RoCE"];

const TIME: Aliases = &["Timestamp(us)", "Timestamps(us)"];
/// What a row is about.
const ITEM: Aliases = &["Node", "Op Name", "Mode"];
/// Tells the rows of several ports apart.
const PORT: Aliases = &["funcId"];
/// Numbers that name something.
const IDS: Aliases = &["Stream ID", "Task ID", "Device_id", "Model ID", "funcId"];
/// A header has one of these.
const MARKS: Aliases = &["Timestamp(us)", "Timestamps(us)", "Node", "Op Name", "Mode", "Hit Rate", "rxPacket/s"];

fn source_by_name(path: &Path) -> Option<&'static str> {
    let name = plain(&path.file_name()?.to_string_lossy());
    LAYOUTS.iter().find(|(_, starts, _)| starts.iter().any(|start| name.starts_with(start))).map(|layout| layout.0)
}

fn source_by_header(header: &Header) -> Option<&'static str> {
    LAYOUTS.iter().find(|(.., mark)| header.column(&[mark]).is_some()).map(|layout| layout.0)
}

/// Whether the file may count a network port's packets.
pub fn is_port_table(path: &Path) -> bool {
    source_by_name(path).is_none_or(|source| PORTS.contains(&source))
}

pub fn hardware(path: &Path, progress: &Progress) -> Result<HardwareTable> {
    read(path, progress).map_err(|cause| cause.in_file(path))
}

fn read(path: &Path, progress: &Progress) -> Result<HardwareTable> {
    progress.expect(input::size(path));
    let mut file = Table::open(path, &[MARKS], progress)?;
    let (time, item, port) = (file.column(TIME), file.column(ITEM), file.column(PORT));
    let ids: Vec<_> = IDS.iter().map(|id| file.column(&[id])).chain([time, item]).collect();
    let source = source_by_name(path).or_else(|| source_by_header(&file.header)).unwrap_or("CSV");
    let columns = file.header.names.iter().map(|name| HardwareColumn::new(Name::from(name))).collect();
    let mut table = HardwareTable { source: source.into(), columns, ..HardwareTable::default() };
    let mut first_text: Vec<Option<Message>> = vec![None; table.columns.len()];
    while let Some(row) = file.next_row()? {
        table.times.push(row.nanos(time)?);
        let port = row.integer(port)?.filter(|&port| port != 0).map(|port| Name::from(&format!("funcId {port}")));
        table.items.push(row.text(item).map(|item| Name::from(&item)).or(port));
        for (place, column) in table.columns.iter_mut().enumerate() {
            let text = row.text(Some(place)).unwrap_or_default();
            column.push_text(&text);
            if !ids.contains(&Some(place)) {
                // Python writes a rate without samples as `nan`.
                let value =
                    row.float((!text.eq_ignore_ascii_case("nan")).then_some(place)).unwrap_or_else(|not_a_number| {
                        first_text[place].get_or_insert(not_a_number);
                        None
                    });
                column.values.push(value.unwrap_or(f64::NAN));
            }
        }
    }
    for (column, text) in table.columns.iter_mut().zip(first_text) {
        // A column of words is kept as text, but words among numbers, or under a unit, are damage.
        let has_numbers = column.values.iter().any(|value| !value.is_nan());
        match text {
            Some(not_a_number) if has_numbers || column.name.ends_with(')') => return Err(not_a_number),
            Some(_) => column.values.clear(),
            None => {}
        }
    }
    table.columns.retain(|column| !column.name.is_empty());
    Ok(table)
}
