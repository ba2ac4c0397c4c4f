"""Records the CPU traces in `fixtures`, each with PyTorch's own `key_averages()` beside it.

Needs PyTorch, and a C++ compiler for `torch.compile`. Run `python tests/recorded/record.py`.
"""

import csv
import gzip
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import torch
from torch import distributed, multiprocessing, nn, profiler

HERE = Path(__file__).resolve().parent
FIXTURES = HERE / "fixtures"
WIDTH = 32
WAIT, WARMUP, ACTIVE = 1, 1, 2
RANKS = 2


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(100, WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH))
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.norm(self.mlp(self.embedding(tokens)))


def scrubbed(trace: Path, scratch: Path) -> bytes:
    """The trace as PyTorch wrote it, less the machine's folders and name."""
    text = trace.read_text()
    for folder in (scratch, HERE, sys.prefix):
        text = text.replace(f"{folder}/", "")
    host = json.loads(text).get("host_name")
    return text.replace(f'"{host}"', '"host"').encode()


def save(session: profiler.profile, stem: Path, scratch: Path) -> None:
    raw = scratch / f"{stem.name}.json"
    session.export_chrome_trace(str(raw))
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".pt.trace.json.gz").write_bytes(gzip.compress(scrubbed(raw, scratch), mtime=0))
    save_averages(session, FIXTURES / f"{stem.parent.name}-{stem.name}.csv")


def save_averages(session: profiler.profile, path: Path) -> None:
    """The operators' rows. Self time is empty where PyTorch takes Python frames out of it, or gives none."""
    frames = [event for event in session.events() if event.is_python_function]
    frame_names = {frame.key for frame in frames}
    around_frames = {frame.cpu_parent.key for frame in frames if frame.cpu_parent}
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["name", "calls", "host_us", "self_host_us"])
        for row in session.key_averages():
            if row.key not in frame_names:
                self_time = "" if row.key in around_frames or row.is_async else f"{row.self_cpu_time_total:.3f}"
                table.writerow([row.key, row.count, f"{row.cpu_time_total:.3f}", self_time])


def record(model: nn.Module, name: str, rank: int, scratch: Path) -> None:
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    tokens = torch.randint(100, (8, 16))

    def step() -> None:
        model(tokens).square().mean().backward()
        optimizer.step()
        optimizer.zero_grad()

    # Compiling and bucketing happen in the first steps.
    step()
    step()
    with profiler.profile(
        activities=[profiler.ProfilerActivity.CPU],
        schedule=profiler.schedule(wait=WAIT, warmup=WARMUP, active=ACTIVE, repeat=1),
        on_trace_ready=lambda session: save(session, FIXTURES / name / f"rank{rank}", scratch),
        record_shapes=True,
        profile_memory=True,
        with_stack=True,
        with_modules=True,
    ) as session:
        for _ in range(WAIT + WARMUP + ACTIVE):
            step()
            session.step()


def record_rank(rank: int, scratch: Path) -> None:
    distributed.init_process_group("gloo", f"file://{scratch}/store", rank=rank, world_size=RANKS)
    record(nn.parallel.DistributedDataParallel(Network()), "gloo", rank, scratch)
    distributed.destroy_process_group()


def main() -> None:
    shutil.rmtree(FIXTURES, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.update(TORCHINDUCTOR_CACHE_DIR=f"{scratch}/inductor", GLOO_SOCKET_IFNAME="lo")
        record(Network(), "eager", 0, scratch)
        compiled = Network()
        compiled.compile()
        record(compiled, "compiled", 0, scratch)
        multiprocessing.spawn(record_rank, args=(scratch,), nprocs=RANKS)


if __name__ == "__main__":
    main()
