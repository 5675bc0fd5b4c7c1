"""A core with a model and a source of inputs, and the trials that are made of those."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from random import Random
from typing import Any

from amaranth.lib import wiring

from litepqc.cores.sim.harness import RESET, Harness, Job, Outcome, Words
from litepqc.cores.sim.ports import Component, Partial, Port, Word

Ports = Mapping[str, Iterable[Word]]
"""The words on each port, by its name."""
Inputs = Ports | Sequence[Ports]
"""In a list of steps, each is offered once all of the one before it has been taken."""
Source = Callable[[Random], Inputs]
Model = Callable[[Any], Ports]
"""Takes the `Inputs` as their source gave them."""
Answers = Mapping[str, Sequence[Partial]]

USUAL = "a usual input"

_RESET_CYCLES = 8


@dataclass(frozen=True)
class Block:
    """All that is needed to check a core, and to measure its cycles, area, clock and leakage.

    Attributes:
        core: Makes the component, anew in each call.
        inputs: Draws the words for every input but the masks. A stream offers its words in turn. A
            plain signal has one of them in each cycle, and then keeps the last.
        model: Gives the words that every output stream must give for those inputs. For any plain
            output it may give one word, which is the signal's value at the end.
        rare: By name, the sources of inputs that `inputs` would seldom draw.
        public: The inputs that are the same in all power traces. The others are secret.
        masks: The inputs that get fresh random bits: a signal in each cycle, a stream in each word.
        unordered: The outputs whose words may come in any order.
        endless: The outputs that go on beyond the words that the model gives.
        restart: An input, or "rst", that must be high for a cycle between two trials.
        reference: A second model, which `check` compares with too.
        fixed: The source of the fixed secret of the power traces, if it is not `inputs`.
        within: If the core is only a rig around another, the attribute and submodule that hold it.
        in_step: Whether no handshake depends on a secret, so that many traces can be made at once.
        effort: Multiplies the time that `check` spends by default.
        figures: Makes further figures of the words that the core has given.
    """

    core: Callable[[], Component]
    inputs: Source
    model: Model
    rare: Mapping[str, Source] = field(default_factory=dict[str, Source])
    public: Collection[str] = ()
    masks: Collection[str] = ()
    unordered: Collection[str] = ()
    endless: Collection[str] = ()
    restart: str | None = None
    reference: Model | None = None
    fixed: Source | None = None
    within: str = ""
    in_step: bool = False
    effort: float = 1
    figures: Callable[[Words], dict[str, int]] | None = None

    def harness(self) -> Harness:
        """Raises a `ValueError` if the block names a port that its core lacks."""
        if not callable(self.core):
            raise ValueError(
                "`core` must be a function that makes the component, such as its class"
            )
        core: object = self.core()
        if not isinstance(core, wiring.Component):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise ValueError(f"`core` must make a wiring.Component, and not {type(core).__name__}")
        harness = Harness(core, self.masks, self.within)
        for role in ("public", "masks", "unordered", "endless"):
            if isinstance(names := getattr(self, role), str):
                raise ValueError(f"`{role}` must be a list of names, such as [{names!r}]")
            _check_names(f"`{role}`", names, harness.ports, inputs=role in ("public", "masks"))
        _check_names("`restart`", filter(None, [self.restart]), harness.ports, inputs=True)
        return harness

    def subject(self) -> Component:
        """A new core, without any rig around it."""
        return getattr(self.core(), self.within) if self.within else self.core()


class Trial:
    """One draw of a block's inputs, as bits, with the answers of its model.

    A block that does not suit its core's ports is a `ValueError`.
    """

    def __init__(self, block: Block, ports: Mapping[str, Port], inputs: Inputs) -> None:
        self._block, self.ports = block, ports
        steps = steps_of(inputs)
        self.inputs: Inputs = steps[0] if isinstance(inputs, Mapping) else steps
        self._check_driven(steps)
        self.steps: list[Words] = [
            {name: [ports[name].bits(word).value for word in words] for name, words in step.items()}
            for step in steps
        ]
        self.answers = self.answers_of(block.model)
        self.counts = {k: len(words) for k, words in self.answers.items() if ports[k].is_stream}

    @property
    def defined(self) -> int:
        """How many of its answers have any bit to compare."""
        return sum(word.mask != 0 for words in self.answers.values() for word in words)

    @property
    def words(self) -> Words:
        """All that goes into each port, whatever its step."""
        names = [name for name in self.ports if any(name in step for step in self.steps)]
        return {name: [w for step in self.steps for w in step.get(name, ())] for name in names}

    def answers_of(self, model: Model) -> Answers:
        outputs: object = model(self.inputs)
        if not isinstance(outputs, Mapping):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise ValueError("the model must give a dictionary, with the words of each output")
        _check_names("the model", outputs, self.ports, inputs=False)
        answers = {k: list(map(self.ports[k].bits, _listed(k, w))) for k, w in outputs.items()}
        for name, port in self.ports.items():
            if port.is_stream and not port.is_input and name not in answers:
                raise ValueError(f"the model gives no list of words for `{name}`")
            if not port.is_stream and name in answers and len(answers[name]) != 1:
                raise ValueError(f"`{name}` is no stream, so the model must give one word for it")
        return answers

    def _check_driven(self, steps: Sequence[Mapping[str, list[Word]]]) -> None:
        named = {name for step in steps for name in step}
        _check_names("the source of inputs", named, self.ports, inputs=True)
        if both := sorted(named & set(self._block.masks)):
            raise ValueError(f"`{both[0]}` is a mask, so the source of inputs must leave it out")
        for name, port in self.ports.items():
            is_driven = name in named and (port.is_stream or any(s.get(name) for s in steps))
            is_ours = name in (RESET, self._block.restart, *self._block.masks)
            if port.is_input and not (is_driven or is_ours):
                raise ValueError(
                    f"nothing drives the input `{name}`: have the source of inputs give its words, "
                    "or name it among the block's `masks`"
                )

    def jobs(self, *, record: bool = False) -> list[Job]:
        """One for each step. Only the last waits for the outputs."""
        last = len(self.steps) - 1
        return [
            Job(step, {} if k else self.counts, self.counts if k < last else {}, record)
            for k, step in enumerate(self.steps)
        ]

    def fault(self, words: Words, end: Outcome, harness: Harness, answers: Answers) -> str | None:
        """The first thing that is wrong with the `words` that came, or with how the trial ended."""
        for name, expected in answers.items():
            if self.ports[name].is_stream:
                found = words[name]
            else:
                found = [] if end.fault else [harness.payload(end.seen, name)]
            if name in self._block.unordered and not end.fault:
                mask = reduce(and_, (word.mask for word in expected), -1)
                found = sorted(word & mask for word in found)
                expected = sorted(Partial(word.value & mask, mask) for word in expected)
            elif name in self._block.unordered:
                continue
            for k, (word, right) in enumerate(zip(found, expected, strict=False)):
                if word & right.mask != right.value:
                    which = f"word {k} of " if self.ports[name].is_stream else ""
                    which += f"`{name}`" + ", in sorted order," * (name in self._block.unordered)
                    when = "" if self.ports[name].is_stream else " once the last word has moved"
                    return f"{which} is {word & right.mask:#x}{when}, not {right.value:#x}"
            if len(found) > len(expected):
                return f"`{name}` gave {len(found)} words, not {len(expected)}"
        return end.fault


def steps_of(inputs: Inputs) -> list[dict[str, list[Word]]]:
    steps: Any = [inputs] if isinstance(inputs, Mapping) else inputs
    if not (isinstance(steps, Sequence) and steps and all(isinstance(s, Mapping) for s in steps)):
        raise ValueError("the source of inputs must give a dictionary, with each input's words")
    return [{name: _listed(name, words) for name, words in step.items()} for step in steps]


def pulse(name: str) -> Job:
    """Raises a plain input, for long enough if it is the reset."""
    return Job({name: [1] * (_RESET_CYCLES if name == RESET else 1) + [0]})


def _listed(name: str, words: object) -> list[Word]:
    if not isinstance(words, Iterable) or isinstance(words, Mapping | Partial):
        raise ValueError(f"`{name}` needs a list of words, and not {words!r}")
    return list(words)


def _check_names(
    who: str, names: Iterable[str], ports: Mapping[str, Port], *, inputs: bool
) -> None:
    known = [name for name, port in ports.items() if port.is_input == inputs]
    if unknown := sorted(set(names) - set(known)):
        side, listed = "input" if inputs else "output", ", ".join(k for k in known if k != RESET)
        raise ValueError(f"{who} names `{unknown[0]}`, but the core's {side}s are {listed}")
