"""What came of running a student's file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Ran:
    names: dict[str, Any]  # its globals
    failures: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)  # shell and install lines
    scripts: list[Path] = field(default_factory=list)  # which it wrote with %%writefile

    @property
    def notes(self) -> list[str]:
        failed = [f"failed with {each}" for each in self.failures]
        return failed + [f"not run: {each}" for each in self.not_run]
