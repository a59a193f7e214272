"""Words in a colour. Each face has its own ink for each tone."""

from dataclasses import dataclass

from hook_core.overview import Tone

__all__ = ["Tag", "Tone"]


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    tone: Tone

    @property
    def mark_and_words(self) -> tuple[str, str]:
        """The sign that leads a receipt, such as `✓`, and the rest. Only the sign needs colour."""
        mark, _, words = self.text.partition(" ")
        return (mark, words) if len(mark) == 1 else ("", self.text)
