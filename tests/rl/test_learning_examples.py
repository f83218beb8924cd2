"""The examples that train a policy. They need the dependency group `learning`."""

import runpy
from pathlib import Path

import pytest

import fivetowers as ft
from fivetowers import rl

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = [pytest.mark.release, pytest.mark.timeout(900)]


def example(name):
    pytest.importorskip("torch").set_num_threads(1)
    return runpy.run_path(str(EXAMPLES / name))


def wins_against_random(bot):
    return ft.match(bot, "random", deals=20, seed=1, jobs=1, progress=False).bots[0].win_share


def test_alphazero_learns_resumes_and_plots(tmp_path, capsys, monkeypatch):
    train = example("alphazero.py")["train"]
    train(tmp_path, games=128, deals=2)
    network = train(tmp_path, games=384, deals=2)
    reports = [line.split()[1] for line in capsys.readouterr().out.splitlines()]
    assert reports == ["128", "384"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert wins_against_random(rl.policy_bot(network.predict, observation="compact")) > 0.9

    manual = (EXAMPLES.parent / "docs" / "rl.md").read_text("utf-8")
    code = manual.split("```py\n")[1].split("```")[0].replace("../run", tmp_path.as_posix())
    monkeypatch.syspath_prepend(EXAMPLES)
    exec(code, names := {})
    assert names["bot"].analyse(ft.Game(seed=1).state).simulations == 64


@pytest.mark.parametrize("form", ["module", "function", "script", "bfloat16"])
def test_a_match_resumes_with_the_same_torch_weights_and_no_others(form, tmp_path):
    torch = pytest.importorskip("torch")

    def play(seed):
        torch.manual_seed(seed)
        kind = torch.bfloat16 if form == "bfloat16" else torch.float32
        layers = torch.nn.Sequential(torch.nn.Linear(365, 315, dtype=kind))
        layers = torch.jit.script(layers) if form == "script" else layers

        class Module(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = layers

            def forward(self, observations, _masks):
                return self.layers(torch.from_numpy(observations)).detach(), None

        @torch.no_grad()
        def function(observations, _masks):
            return layers(torch.from_numpy(observations).to(kind)).float(), None

        bot = rl.policy_bot(Module() if form == "module" else function, observation="compact")
        return ft.match(bot, "random", deals=1, jobs=1, out=tmp_path / "games", progress=False)

    assert play(0).bots[0].mean_margin == play(0).bots[0].mean_margin
    with pytest.raises(ValueError, match="has been edited"):
        play(1)


def test_masked_ppo_learns_through_pettingzoo():
    pytest.importorskip("sb3_contrib")
    assert wins_against_random(example("masked_ppo.py")["train"](40_000)) > 0.8
