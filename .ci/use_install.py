"""Uses the installed package as a newcomer would. Its argument is the checkout."""

import subprocess
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

import fivetowers as ft

SHIPPED_SUFFIXES = {".py", ".pyi", ".typed", ".js", ".css", ".svg"}

checkout = Path(sys.argv[1])
source = checkout / "search" / "fivetowers"
installed = Path(ft.__file__).parent
assert installed.is_relative_to(sys.prefix), f"{installed} is not the installed package"

expected = [
    path.relative_to(source)
    for path in source.rglob("*")
    if path.suffix in SHIPPED_SUFFIXES or path.parent.name == "shipped"
]
expected += [Path("_tutorials", path.name) for path in checkout.glob("tutorials/*.ipynb")]
missing = [str(path) for path in expected if not (installed / path).exists()]
assert not missing, f"the package lacks {missing}"

game = ft.Game(seed=1)
bot = ft.bot("mcts:simulations=50,seed=1")
while game.state.phase != "over":
    game.play(bot.choose(game.state))
game.save("game.json")
assert ft.Game.load("game.json").state == game.state

Path("play.ipynb").write_bytes((installed / "_tutorials" / "play.ipynb").read_bytes())
subprocess.run(
    [sys.executable, "-m", "nbconvert", "--execute", "--inplace", "play.ipynb"], check=True
)

shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "cython")
shell.run_cell_magic("cython", "--force", (checkout / "examples/flat_monte_carlo.pyx").read_text())
opening = ft.Game(seed=1).state
assert shell.user_ns["FlatMonteCarlo"]().choose(opening) in set(opening.legal_actions())
print(f"It works on Python {sys.version.split()[0]}:", game)
