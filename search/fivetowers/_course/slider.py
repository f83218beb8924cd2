"""A plot with a slider, which still works in a notebook that is reopened with no kernel."""

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from IPython.display import display

from .._arena.results.plots import new_figure
from .._drawing.svg import escaped

MOST_FRAMES = 16  # with more values, each is drawn when it is chosen

# A notebook that is not trusted drops the style and the script, and shows only the plain picture.
_STYLE = (
    "<style>.ft-slider { display: block !important }"
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .ft-slider) { display: none !important }"
    ".ft-slider label { display: flex; gap: 10px; align-items: center }"
    ".ft-slider [hidden] { display: none !important }</style>"
)
_ON_INPUT = (
    "this.closest('.ft-slider').querySelectorAll('[data-frame]')"
    ".forEach((each) => (each.hidden = each.dataset.frame !== this.value))"
)


class _Slider(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(
        self, draw: Callable[[Any, Any], object], name: str, values: Sequence[Any]
    ) -> None:
        self._draw, self._name, self._values = draw, name, list(values)
        if not self._values:
            raise ValueError("a slider needs at least one value")
        first = self._values[len(self._values) // 2]
        self._control = ipywidgets.SelectionSlider(
            options=values, value=first, description=name, continuous_update=False
        )
        self._image = ipywidgets.Image(value=self._picture(first), layout={"max_width": "700px"})
        self._control.observe(self._redraw, "value")
        super().__init__([self._control, self._image])

    def _picture(self, value: Any) -> bytes:
        figure, [axes] = new_figure(7, 3.2)
        self._draw(axes, value)
        figure.savefig(content := io.BytesIO(), format="png")
        return content.getvalue()

    def _redraw(self, change: dict[str, Any]) -> None:
        self._image.value = self._picture(change["new"])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        # ipywidgets 7, as in Colab, has no such method to extend.
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": bytes(self._image.value),
            "text/plain": repr(self._control),
        }

    def _ipython_display_(self) -> None:
        bundles = [self._repr_mimebundle_()]
        if len(self._values) <= MOST_FRAMES:
            bundles = [{"image/png": bytes(self._image.value)}, {"text/html": self._frames()}]
        for bundle in bundles:
            display(bundle, raw=True)  # type: ignore[no-untyped-call]

    def _frames(self) -> str:
        labels = pictures = ""
        for index, value in enumerate(self._values):
            mark = f'data-frame="{index}"' + " hidden" * (index != self._control.index)
            source = f"data:image/png;base64,{base64.b64encode(self._picture(value)).decode()}"
            words = escaped(f"The plot for {self._name} = {value}")
            labels += f"<span {mark}>{escaped(value)}</span>"
            pictures += f'<img {mark} alt="{words}" src="{source}">'
        control = (
            f'<input type="range" min="0" max="{len(self._values) - 1}" '
            f'value="{self._control.index}" oninput="{_ON_INPUT}">'
        )
        label = f"<label>{escaped(self._name)}{control}{labels}</label>"
        return f'{_STYLE}<div class="ft-slider" style="display: none">{label}{pictures}</div>'


def slider(draw: Callable[[Any, Any], object], name: str, values: Sequence[Any]) -> Any:
    """Call `draw(axes, value)` for the value that is chosen, at first the middle one."""
    return _Slider(draw, name, values)
