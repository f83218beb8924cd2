"""The network's arithmetic gives the same bits with every width of vector, and on ARM."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("kernel_sums.c")
PACKAGE = Path(__file__).parents[2] / "search" / "fivetowers"


def compiled(folder, compiler, *flags):
    program = folder / "sums"
    flags = ["-O3", "-ffp-contract=off", f"-I{PACKAGE}", *flags]
    subprocess.run([compiler, *flags, SOURCE, "-o", program], check=True)
    return program


def printed(*command):
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.compiler
@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
def test_every_path_adds_in_the_same_order(tmp_path):
    as_with_msvc = printed(compiled(tmp_path, "cc", "-DFT_NO_VECTORS"))
    program = compiled(tmp_path, "cc")
    assert printed(program, "0") == printed(program, "1") == as_with_msvc


@pytest.mark.release
def test_on_arm_they_use_neon_and_give_the_same_bits(tmp_path):
    tools = compiler, disassembler, emulator = (
        "aarch64-linux-gnu-gcc",
        "aarch64-linux-gnu-objdump",
        "qemu-aarch64",
    )
    assert all(map(shutil.which, tools)), "run: apt install gcc-aarch64-linux-gnu qemu-user"
    here = printed(compiled(tmp_path, "cc"), "1")
    program = compiled(tmp_path, compiler, "-static")
    assert printed(emulator, program) == here
    code = printed(disassembler, "--disassemble=ft_portable_short_player", program)
    assert re.search(r"smull2?\s+v\d+\.4s", code)
