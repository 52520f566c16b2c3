"""Part of `make bench`: the lesson's last step against PyTorch's softmax, if that is installed."""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Callable

try:
    import torch
except ImportError:
    print("softmax with PyTorch was not timed: python3 has no torch")
    sys.exit(0)

TARGET = 0.98


def our_rate(programs: Path, rows: int, columns: int) -> float:
    command = [str(programs / "softmax"), f"--size={rows}x{columns}", "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return float(report["measurements"][-1]["value"])


def peer_rate(softmax: Callable[[torch.Tensor], torch.Tensor], scores: torch.Tensor) -> float:
    runs = 20
    softmax(scores)
    times_ms = []
    for _ in range(7):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        softmax(scores)  # which keeps the GPU busy while the first timed run is launched
        start.record()
        for _ in range(runs):
            softmax(scores)
        stop.record()
        stop.synchronize()
        times_ms.append(start.elapsed_time(stop) / runs)
    return float(2 * scores.nbytes / statistics.median(times_ms) / 1e6)


def of_rows(scores: torch.Tensor) -> torch.Tensor:
    return torch.softmax(scores, dim=1)


def main() -> None:
    if not torch.cuda.is_available():
        print("softmax with PyTorch was not timed: this torch finds no GPU")
        return
    for columns in (1024, 4096, 32768, 50257, 131072):
        rows = 2**28 // columns
        ours = our_rate(Path(sys.argv[1]).resolve(), rows, columns)
        scores = torch.rand(rows, columns, device="cuda") * 8 - 4
        peers = {"torch.softmax": of_rows, "torch.compile": torch.compile(of_rows, dynamic=False)}
        for name, softmax in peers.items():
            try:
                peer = peer_rate(softmax, scores)
            except RuntimeError as error:  # torch.compile needs Triton and a C compiler
                print(f"softmax with {name} was not timed: {str(error).splitlines()[0]}")
                continue
            verdict = "met" if ours / peer >= TARGET else "MISSED"
            print(
                f"{f'softmax {rows} x {columns}':<30} {ours:7.1f}  {name:<24} {peer:7.1f} GB/s     "
                f"{ours / peer:6.3f}  at least {TARGET}: {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    main()
