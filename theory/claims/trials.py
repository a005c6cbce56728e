"""What came of running a claim on finite learning problems. None of it is a verdict."""

from dataclasses import dataclass

from theory.claims.wording import counted

CONFIDENCE = 0.999


@dataclass(frozen=True)
class Simulation:
    """Of `draws` samples of size `m`, the event was not seen to fail in `hits`."""

    m: int
    draws: int
    hits: int
    lower: float  # exact binomial limits on the probability, at CONFIDENCE
    upper: float
    bound: float
    agrees: bool

    def __str__(self) -> str:
        word = "fits" if self.agrees else "CONTRADICTS"
        return (
            f"at m = {self.m}, {self.hits} of {self.draws} random samples put the probability in "
            f"[{self.lower:.3f}, {self.upper:.3f}], which {word} "
            f"the bound {self.bound:.3f}"
        )


@dataclass(frozen=True)
class Trials:
    problems: int  # that met the hypotheses
    unclear: int  # of those, where balls could not tell
    informative: int | None  # of those, where a bound on a probability said something
    simulations: tuple[Simulation, ...]

    @property
    def agree(self) -> bool:
        return all(simulation.agrees for simulation in self.simulations)

    def __str__(self) -> str:
        parts = [f"no counterexample among {counted(self.problems, 'finite problem')}"]
        if self.unclear:
            parts[0] += f", of which {self.unclear} could not be settled"
        if self.informative == 0:
            scope = "those" if self.simulations else "all that was tried"
            parts.append(f"the bound was vacuous on {scope}")
        return "; ".join([*parts, *map(str, self.simulations)])
