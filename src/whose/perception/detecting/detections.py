"""What any detector reports."""

from dataclasses import dataclass

from whose.perception.geometry import Box

PERSON = "person"


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    scores: dict[str, float]
    """The probability of each label worth a mention."""
    is_faint: bool = False
    """To the detector, there is more likely nothing."""

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def certainty(self) -> float:
        """That something is there, whatever it is."""
        return sum(self.scores.values())
