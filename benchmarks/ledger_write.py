"""A write to a ledger of 10,000 incidents, against a bare JSON load and dump of the same file."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from amygdala_core.ledger import Ledger

SAMPLE = Path(__file__).parents[1] / "tests" / "data" / "nervous-v1.json"


def measure(path: Path, title: str) -> None:
    root = json.loads(SAMPLE.read_bytes())
    samples = list(root["incidents"].values())
    root["incidents"] = {f"risk-{n:03}": samples[n % len(samples)] | {"id": f"risk-{n:03}"} for n in range(1, 10_001)}
    root["incidents"]["risk-5000"]["title"] = title
    path.write_text(json.dumps(root, indent=2))
    ledger = Ledger(path)
    cases = {
        "bare load and dump": lambda: json.dumps(json.loads(path.read_bytes())),
        "assess": lambda: ledger.assess("Force-pushed over main"),
        "add_note": lambda: ledger.add_note("risk-001", "Seen again"),
        "list": ledger.list,
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(7):
        for name, case in cases.items():
            start = time.perf_counter()
            case()
            times[name].append(time.perf_counter() - start)
    bare = statistics.median(times["bare load and dump"])
    for name, runs in times.items():
        print(f"  {name:20}{statistics.median(runs) * 1000:6.0f} ms  {statistics.median(runs) / bare:.2f}x")


if __name__ == "__main__":
    for label, title in (("ordinary text", "whole"), ("with half a surrogate pair", "cut \ud83d…")):
        print(label)
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder, "amygdala.json"), title)
