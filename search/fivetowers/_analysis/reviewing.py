"""A review that can show itself."""

from .._storage.files import FilePath, write_bytes
from .pictures import review_picture
from .report import review_page
from .review import GameReview


class Review(GameReview):
    """A game's graded `moves`, and its `players` with their luck and skill."""

    __module__ = "fivetowers"

    def to_html(self) -> str:
        """One page that needs no other file."""
        return review_page(self)

    def save_html(self, path: FilePath) -> None:
        write_bytes(path, self.to_html().encode())

    def _repr_svg_(self) -> str:
        return review_picture(self).svg("A game's review")
