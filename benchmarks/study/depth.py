"""Loss against depth in rounds"""

from .lab import ALONE, COLOURS, Lab, draw, new_figure, points, table

ROUNDS = (2, 3, 4, 5)
SAMPLES = (8, 32, 128)
QUICK_SAMPLES = (2, 8)


def run(lab: Lab) -> str:
    figure, [axes] = new_figure(6.5, 3.6)
    figure.suptitle("expectimax: points lost in a game against depth, with two players")
    counts, columns = QUICK_SAMPLES if lab.quick else SAMPLES, []
    for samples, colour in zip(counts, COLOURS.values(), strict=False):
        specs = [f"expectimax:rounds={rounds},samples={samples}" for rounds in ROUNDS]
        alone, *losses = lab.losses([ALONE, *specs], 2)
        changes = [points(loss - alone) for loss in (alone, *losses)]
        draw(axes, [1, *ROUNDS], changes, f"{samples} samples", colour)
        columns.append([f"{change:.2f}" for change in changes[1:]])
    axes.set(xlabel="rounds", ylabel="points more than with one round", xticks=[1, *ROUNDS])
    axes.axhline(0, color="grey", linewidth=1)
    axes.legend()
    head = ["Rounds", *(f"{samples} samples" for samples in counts)]
    rows = list(zip(ROUNDS, *columns, strict=True))
    return "\n\n".join([lab.save(figure, "depth"), table(head, rows)])
