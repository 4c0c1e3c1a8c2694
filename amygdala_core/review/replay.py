"""What the guard would have done in past transcripts."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from amygdala_core.agents import ADAPTERS
from amygdala_core.agents.transcripts import Source, find
from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.learning.replay.playback import Replay
from amygdala_core.learning.replay.records import Entry, Report
from amygdala_core.model.verdict import Level

__all__ = ["Entry", "Report", "replay", "report_json"]

_LEVELS = (Level.REFUSE, Level.HOLD, Level.SEND_BACK, Level.NOTE)


def replay(
    home: Home, paths: Sequence[Path], env: Mapping[str, str], progress: Callable[[float, int], None] = lambda *_: None
) -> Report:
    """`progress` is told the share that is done and the number of steps so far."""
    user_settings(home)  # a broken file would hold every costly step, and the report would mislead
    readers = [adapter.transcripts for adapter in ADAPTERS.values() if adapter.transcripts]
    sources, unread = find(paths, readers, env)
    run = Replay(home)
    report, sizes = run.report, [_size(source) for source in sources]
    report.unread += unread
    done, total = 0, sum(sizes)
    for source, size in zip(sources, sizes, strict=True):

        def advance(share: float, done: int = done, size: int = size) -> None:
            progress((done + share * size) / total, report.steps)

        try:
            run.add(source.reader.read(source.conversation, source.paths, env), advance)
        except OSError as error:
            report.unread.append(f"{error.filename or source.paths[0]}: {error.strerror}")
        done += size
    for entries in report.entries, report.held_today, report.unjudged:
        entries.sort(key=lambda entry: (-entry.level, -entry.at))
    return report


def report_json(report: Report) -> dict[str, object]:
    def rate(count: int) -> dict[str, object]:
        return {"count": count, "per_1000_steps": report.per_thousand(count)}

    return {
        "conversations": report.conversations,
        "steps": report.steps,
        "replies": report.replies,
        "totals": {str(level): rate(report.count(level)) for level in _LEVELS},
        "rules": [{"verdict": str(level), "rule": rule, **rate(count)} for level, rule, count in report.by_rule()],
        "findings": [_entry_json(entry) for entry in report.entries],
        "disk_changed": {
            "held_today": [_entry_json(entry) for entry in report.held_today],
            "cannot_be_judged": [_entry_json(entry) for entry in report.unjudged],
            "folders_gone": sorted(report.folders_gone),
        },
        "failures": [_entry_json(entry) for entry in report.failures],
        "skipped": {"unknown_rows": dict(report.skipped), "malformed_lines": report.malformed, "files": report.unread},
    }


def _entry_json(entry: Entry) -> dict[str, object]:
    fields = asdict(entry) | {"at": datetime.fromtimestamp(entry.at, UTC).isoformat(timespec="seconds")}
    level = fields.pop("level")
    return {"verdict": str(level) if level else None, **fields}


def _size(source: Source) -> int:
    with suppress(OSError):
        return max(1, sum(path.stat().st_size for path in source.paths))
    return 1
