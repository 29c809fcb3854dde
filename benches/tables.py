"""Prints measurements as the tables of docs/performance.md."""

from __future__ import annotations


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}: **missed**"


def amount(size: float, unit: str) -> str:
    return f"{size:,.{0 if size >= 100 else 1 if size >= 1 else 3}f} {unit}"


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None, unit: str = "ms") -> None:
    judged = verdict(f"{target:.2g}", theirs / ours >= target) if target else "none"
    row(work, amount(ours, unit), peer, amount(theirs, unit), f"{theirs / ours:.2f}", judged)


def grows(work: str, small: float, large: float, unit: str, most: int) -> None:
    judged = verdict(str(most), large / small <= most)
    row(work, amount(small, unit), amount(large, unit), f"{large / small:.1f}", judged)
