use std::collections::BTreeMap;

use twintrace::analysis::memory::Space;
use twintrace::compare::Comparison;
use twintrace::compare::memory::{Course, Holder, MemoryRow};
use twintrace::demo::{Format, Job};
use twintrace::model::{Figure, Name, Pair, Side, Span, Unit, Value};

use crate::support::{Folder, MIB, Trace, compare, real};

fn operator(name: &str) -> Holder {
    Holder::Operator(Some(Name::from(name)))
}

fn row(rows: &[MemoryRow], holder: Holder) -> &MemoryRow {
    rows.iter().find(|row| row.holder == holder).unwrap_or_else(|| panic!("no row for {holder:?} in {rows:?}"))
}

fn both(value: f64) -> Figure {
    Pair::new(Some(value), Some(value))
}

fn assert_adds_up(comparison: &Comparison) {
    let memory = &comparison.memory.device;
    for side in Side::BOTH {
        let alive = memory.rows.iter().map(|row| row.alive[side].unwrap());
        assert!(alive.clone().all(|bytes| bytes >= 0.0));
        assert_eq!(Some(alive.sum()), memory.peak_allocated()[side]);
    }
}

#[test]
fn an_allocation_at_an_operators_end_is_its_own_unless_another_starts() {
    let alone = || Trace::default().step(1, (0, 10)).call("first", (0, 1)).memory(1, 1, 1024).memory(3, 1, -1024);
    let comparison = alone().against(&alone().call("second", (1, 2)));
    let rows = &comparison.memory.device.rows;
    assert_eq!(row(rows, operator("first")).bytes, Pair::new(Some(1024.0), Some(0.0)));
    assert_eq!(row(rows, operator("first")).lifetime, Pair::new(Some(2000.0), None));
    assert_eq!(row(rows, operator("second")).bytes, Pair::new(Some(0.0), Some(1024.0)));
}

/// 1,000 bytes from before the capture, of which 100 are released first. The peak is 1,950, at 45 µs.
fn layers() -> Trace {
    let calls = Trace::default().step(1, (0, 100)).call("layer", (10, 60)).call("aten::mm", (20, 30));
    let trace = calls.call("aten::empty", (21, 23)).call("aten::relu", (40, 50)).holding(1000, 4096).memory(5, 9, -100);
    trace.memory(12, 1, 50).memory(22, 2, 700).memory(45, 3, 300).memory(55, 2, -700).memory(70, 4, 8)
}

#[test]
fn the_caller_of_an_allocating_operator_holds_the_bytes_at_the_peak() {
    let comparison = layers().against(&layers());
    let memory = &comparison.memory.device;
    assert_eq!(
        (memory.peak_allocated(), memory.peak_reserved(), memory.allocated),
        (both(1950.0), both(4096.0), both(1058.0))
    );
    let alive: BTreeMap<Holder, Figure> = memory.rows.iter().map(|row| (row.holder, row.alive)).collect();
    let expected = [
        (operator("layer"), 50.0),
        (operator("aten::mm"), 700.0),
        (operator("aten::relu"), 300.0),
        (Holder::Operator(None), 0.0),
        (Holder::BeforeCapture, 900.0),
    ];
    assert_eq!(alive, expected.map(|(holder, bytes)| (holder, both(bytes))).into());

    let blocks = &comparison.memory.allocations.table;
    let second: Vec<Value> = blocks.columns.iter().map(|column| column.cell(1)).collect();
    let (name, bytes) = (Value::text("aten::mm"), Value::Number(700.0, Unit::Bytes));
    assert_eq!(second, [Value::Word("base"), name, Value::time(22_000.0), bytes, Value::time(33_000.0)]);

    let tree = &comparison.tree.rows.table;
    let of_layer = |key| tree.column(key).unwrap().cell(0).number();
    assert_eq!((of_layer("base_allocated_bytes"), of_layer("base_total_allocated_bytes")), (Some(50.0), Some(1050.0)));
}

#[test]
fn another_instant_has_its_own_table_and_a_holder_its_own_curve() {
    let comparison = layers().against(&layers());
    let (memory, scopes) = (&comparison.memory, &comparison.scopes);
    let course = Course::new(scopes, Space::Device);
    let at = |side: Side, micros: i64| {
        let track = &course.tracks[side];
        track.highest(Span::new(micros * 1000, micros * 1000 + 1)).map(|index| track.instants[index])
    };
    let rows = memory.alive_at(scopes, Space::Device, Pair::new(at(Side::Base, 30), at(Side::Cand, 60)));
    assert_eq!(row(&rows, operator("aten::mm")).alive, Pair::new(Some(700.0), Some(0.0)));
    assert_eq!(row(&rows, operator("aten::relu")).alive, Pair::new(Some(0.0), Some(300.0)));
    assert_eq!(memory.held_by(scopes, &course, operator("aten::mm")).base.unwrap(), [0, 0, 700, 700, 0, 0]);
    assert_eq!(memory.held_by(scopes, &course, Holder::BeforeCapture).cand.unwrap(), [900; 6]);
}

/// Four steps of `length` µs, each of which keeps `leak` bytes.
fn leaking(length: i64, leak: i64, reserved: i64) -> Trace {
    (0..4).fold(Trace::default().holding(0, reserved), |trace, step| {
        let (start, bytes) = (step * length, 8 << 20);
        let trace = trace.step(step, (start, start + length)).call("aten::add", (start + 1, start + 9));
        let trace = trace.memory(start + 2, 1, bytes).memory(start + 3, 1, -bytes);
        if leak > 0 { trace.memory(start + 4, 2 + step, leak) } else { trace }
    })
}

#[test]
fn growth_and_a_wider_gap_are_pointed_out() {
    let steady = leaking(100, 0, 64 << 20);
    assert_eq!(steady.against(&steady).memory.notices, []);
    let comparison = steady.against(&leaking(100, 2 << 20, 256 << 20));
    let [grows, gap] = &comparison.memory.notices[..] else { panic!("{:?}", comparison.memory.notices) };
    assert_eq!((grows.key, grows.value("side")), ("memory-grows", Some(&Value::Word("cand"))));
    assert_eq!(grows.value("bytes").unwrap().number(), Some(2.0 * MIB));
    assert_eq!(["base", "cand"].map(|side| gap.value(side).unwrap().number()), [Some(56.0 * MIB), Some(242.0 * MIB)]);
}

#[test]
fn the_plot_starts_both_sides_nth_steps_together() {
    let comparison = leaking(100, 0, 0).against(&leaking(150, 0, 0));
    let course = Course::new(&comparison.scopes, Space::Device);
    assert_eq!(course.tracks.base.positions[2..4], [152_000, 153_000]);
    assert_eq!(course.tracks.base.positions, course.tracks.cand.positions);
    assert_eq!((course.length(), course.locate(Side::Base, 5)), (600_000, (Some(2), 3000)));
}

#[test]
fn a_side_without_memory_is_unknown_and_no_saving() {
    let comparison = layers().against(&Trace::default().step(1, (0, 100)).call("layer", (10, 60)));
    let memory = &comparison.memory.device;
    assert_eq!((memory.peak_allocated(), memory.allocated.cand), (Pair::new(Some(1950.0), None), None));
    for (key, expected) in
        [("cand_bytes", Value::Unknown), ("cand_bytes_at_peak", Value::Unknown), ("ratio", Value::Blank)]
    {
        assert!((0..memory.rows.len()).all(|row| memory.rows.table.column(key).unwrap().cell(row) == expected));
    }
}

#[test]
fn module_tables_in_kilobytes_and_megabytes_agree() {
    let table = |unit: &str, small: f64, large: f64| {
        format!(
            "Component,Timestamp(us),Total Reserved({unit}),Device\nHCCL,1.5,{small},NPU:0\nHCCL,2.5,{large},NPU:0\n"
        )
    };
    let (base, cand) = (Folder::new(), Folder::new());
    let base_path = base.write("npu_module_mem.csv", &table("KB", 512.0, 1_024_000.0));
    let comparison = compare(&base_path, &cand.write("npu_module_mem.csv", &table("MB", 0.5, 1000.0)));
    assert_eq!(comparison.memory.modules[..], [(Name::from("HCCL"), both(1000.0 * MIB))]);
}

#[test]
fn the_simulated_peaks_and_their_holders_are_found_in_both_formats() {
    for format in [Format::Ascend, Format::Kineto] {
        let folder = Folder::new();
        let written = folder.simulate(&Job { format, ranks: 1, steps: 3, layers: 2, ..Job::default() });
        let comparison = compare(&written.paths.base, &written.paths.cand);
        let memory = &comparison.memory.device;
        for (side, truth) in written.truth.runs.each(|run| &run.memory).iter() {
            let figures =
                [memory.peak_allocated(), memory.peak_reserved(), memory.allocated].map(|figure| figure[side]);
            assert_eq!(
                figures,
                [truth.peak_allocated, truth.peak_reserved, truth.allocated_per_step].map(|bytes| Some(bytes as f64))
            );
            assert_eq!(row(&memory.rows, Holder::BeforeCapture).alive[side], Some(truth.resident as f64));
            for (name, &bytes) in &truth.at_peak {
                assert_eq!(row(&memory.rows, operator(name)).alive[side], Some(bytes as f64), "{name}");
            }
        }
        assert_eq!(memory.rows[0].holder, operator(written.truth.memory_holder.unwrap()));
        assert_adds_up(&comparison);
    }
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn alexnet_has_huaweis_figures_and_its_ranks_and_database_do_not_differ() {
    let rank0 = real("ascend/alexnet-level1/rank0_ascend_pt");
    for other in ["ascend/alexnet-level1/rank1_ascend_pt", "ascend/alexnet-level1-db", "ascend/alexnet-level0"] {
        let comparison = compare(&rank0, &real(other));
        let memory = &comparison.memory.device;
        for (figure, mebibytes) in
            [(memory.allocated, 1426.019), (memory.peak_allocated(), 1187.981), (memory.peak_reserved(), 1452.0)]
        {
            assert!(figure.all(|bytes| (bytes.unwrap() / MIB - mebibytes).abs() < 0.0005), "{other}: {figure:?}");
        }
        assert_eq!(memory.rows.iter().map(|row| row.allocations.base.unwrap()).sum::<f64>(), 184.0);
        for row in memory.rows.iter() {
            assert_eq!([row.allocations, row.bytes, row.alive].map(Figure::diff), [Some(0.0); 3], "{other}: {row:?}");
        }
        assert_adds_up(&comparison);
        assert!(
            comparison.memory.modules.iter().any(|(name, bytes)| *name == "HCCL" && bytes.base == Some(404.0625 * MIB))
        );
    }
}

/// The expected holders come from replaying the files' `[memory]` events with a separate script.
#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn the_larger_batch_is_held_by_the_matmuls_and_activations() {
    let comparison = compare(&real("kineto/moe-batch-4.json.gz"), &real("kineto/moe-batch-8.json.gz"));
    let memory = &comparison.memory.device;
    assert_eq!(memory.peak_allocated(), Pair::new(Some(3_423_545_344.0), Some(23_111_038_976.0)));
    let first: Vec<_> = memory.rows.iter().take(3).map(|row| (row.holder, row.alive.map(Option::unwrap))).collect();
    let expected = [
        (operator("aten::addmm"), Pair::new(550_633_472.0, 8_656_125_952.0)),
        (operator("aten::gelu"), Pair::new(335_544_320.0, 5_368_709_120.0)),
        (operator("aten::_softmax"), Pair::new(23_150_592.0, 2_719_219_712.0)),
    ];
    assert_eq!(first, expected);
    assert_adds_up(&comparison);
}

#[test]
#[ignore = "needs TWINTRACE_TRACES"]
fn tables_without_a_timeline_give_the_peak_and_its_holders() {
    let comparison =
        compare(&real("ascend/qwen3-4-ranks/rank_0_ascend_pt"), &real("ascend/qwen3-4-ranks/rank_2_ascend_pt"));
    let memory = &comparison.memory.device;
    assert_eq!(memory.peak_allocated().base, Some(10_282.749_023_437_5 * MIB));
    assert_eq!(memory.allocated.base, Some(39_386_776.5 * 1024.0));
    assert_adds_up(&comparison);
}
