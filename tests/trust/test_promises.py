"""The promises of each scheme's engine."""

import pytest

from tests.trust import defects
from tests.trust.subjects import SUBJECTS


def case(name, design, promise, is_slow):
    """For the subject of this `name`."""
    subject, marks = SUBJECTS[name], [pytest.mark.slow] * is_slow
    label = f"{name}-{design}-{promise.__name__}"
    return pytest.param(subject, subject.designs[design], promise, id=label, marks=marks)


ON_EACH_DESIGN = [
    case(name, design, promise, design in subject.slow)
    for name, subject in SUBJECTS.items()
    for design in subject.designs
    for promise in subject.promises
]
ON_THE_FIRST_DESIGN = [
    case(name, next(iter(subject.designs)), promise, "defects" in subject.slow)
    for name, subject in SUBJECTS.items()
    for promise in subject.promises
]


@pytest.mark.parametrize(("subject", "memory", "promise"), ON_EACH_DESIGN)
def test_the_engine_keeps(subject, memory, promise):
    with subject.start(memory) as rig:
        promise(rig)


@pytest.mark.parametrize(("subject", "memory", "promise"), ON_THE_FIRST_DESIGN)
def test_a_defect_breaks(subject, memory, promise):
    with subject.start(memory, subject.promises[promise]) as rig, pytest.raises(AssertionError):
        promise(rig)


@pytest.mark.slow
@pytest.mark.parametrize(("subject", "memory", "promise"), ON_THE_FIRST_DESIGN)
def test_the_defects_are_harmless_while_they_are_off(subject, memory, promise):
    with subject.start(memory, "no time limit") as rig:
        defects.switch(rig, "no time limit", subject.defects)
        promise(rig)
