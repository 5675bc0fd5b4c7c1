"""Runs of lost bytes, on a model of the device. test_link.py has some on the real firmware."""

import random
from itertools import count

import pytest

from litepqc.soc.link import FrameKind
from litepqc.sw.host import DeviceError
from litepqc.sw.host.wire import link
from litepqc.sw.host.wire.frames import Frame
from tests.sw.lines import OVERFLOW, Bursts
from tests.sw.wire.link_model import Model, modelled

DATA = random.Random(0).randbytes(3 * 2048 + 16)
each_way = pytest.mark.parametrize("way", ["to_device", "to_host"])


@pytest.fixture(autouse=True)
def _seeded_sessions(monkeypatch):
    monkeypatch.setattr(link.secrets, "randbelow", random.Random(0).randrange)


def check_transfer(data=DATA, **losses):
    model = Model(len(data))
    with modelled(model, **losses) as session:
        session.open()
        session.write(0, data)
        assert model.buffer == data
        assert [session.run(1)[0], session.run(1)[0]] == [1, 2]
        assert session.read(0, len(data)) == data


@each_way
@pytest.mark.parametrize("length", [1, 23, 300, 2047, 5000, 100_000])
def test_one_run_of_any_length_is_survived_anywhere(way, length):
    for start in range(130, len(DATA) + 300, 2999 if length > 5000 else 499):
        check_transfer(**{way: (bursts := Bursts([(start, length)]))})
        assert bursts.count == 1


@each_way
def test_a_run_may_take_the_opening(way):
    for start in range(0, 40, 7):
        check_transfer(**{way: Bursts([(start, 1000)])})


@pytest.mark.parametrize("seed", range(20))
def test_random_runs_are_survived_in_both_directions_at_once(seed):
    rng = random.Random(seed)
    down, up = (Bursts.random(rng, 8000, 30_000, rng.choice([b"", OVERFLOW])) for _ in range(2))
    check_transfer(rng.randbytes(50_000), to_device=down, to_host=up)
    assert min(down.count, up.count) > 1


@each_way
def test_a_header_is_not_joined_to_the_next_payload(way):
    clean = bytearray()
    check_transfer(**{way: lambda data: clean.extend(data) or data})
    headers = [k + 2 for k in range(len(clean)) if clean[k : k + 2] == b"\xff\x96"]
    kind = FrameKind.WRITE if way == "to_device" else FrameKind.DONE
    first = next(k for k in headers if (clean[k], clean[k + 2 : k + 4]) == (kind, b"\0\x08"))
    following = headers[headers.index(first) + 1]
    check_transfer(**{way: Bursts([(first + 20, following - first)])})


@each_way
def test_the_next_header_is_not_taken_for_a_payload_of_its_size(way):
    check_transfer(**{way: JoinsTwoHeaders()})


class JoinsTwoHeaders:
    """Once, it loses all between a header for 16 bytes and the next header."""

    def __init__(self):
        self._state = "waiting"

    def __call__(self, data):
        start = data.find(b"\xff\x96") + 2
        if self._state == "losing" and data:
            self._state = "done"
            return data[start:]
        if self._state == "waiting" and data[start + 2 : start + 4] == b"\x10\0":
            self._state = "losing"
            return data[: start + 20]
        return data


def test_a_frames_last_byte_alone_is_not_taken_for_enter():
    cuts = []

    def all_but_an_enter(data):
        frame = data[: data.index(b"\x96") + 21]
        if frame[-20] == FrameKind.PING and frame[-1] in b"\r\n\3":
            cuts.append(frame)
            return data[len(frame) - 1 :]
        return b"" if frame[-20] == FrameKind.RUN and next(copies) % 2 == 0 else data

    copies = count()
    with modelled(Model(0), all_but_an_enter) as session:
        session.open()
        while len(cuts) < 2:
            session.run(1)


def test_a_line_that_never_carries_two_replies_in_a_row_still_carries_data():
    def every_other_block(data):
        return b"" if len(data) > 50 and next(blocks) % 2 else data

    blocks = count()
    check_transfer(to_host=every_other_block)


@pytest.mark.parametrize("change", [-32, -4, 4])
def test_a_reply_of_the_wrong_length_is_an_error(change):
    model = Model(0)
    model.read = lambda _, length: bytes(length + change)
    with modelled(model) as session:
        session.open()
        with pytest.raises(DeviceError, match=f"replied with {32 + change} bytes; expected 32"):
            session.read(0, 32)


def test_an_abandoned_session_ends_even_behind_half_a_frame_and_a_loss():
    model, lose = Model(2048), []
    with modelled(model, lambda data: data[: lose.pop()] if lose else data) as session:
        session.open()
        lose += [0, 100]
        session._send(Frame(FrameKind.WRITE, length=2048, payload=bytes(2048)))
        session.abandon()
        assert model.session == 0


@pytest.mark.parametrize("noticed", [False, True])
def test_a_dead_device_is_not_waited_for_again(noticed):
    dead = []
    with modelled(Model(0), to_host=lambda data: b"" if dead else data) as session:
        session.open()
        dead.append(True)
        if noticed:
            with pytest.raises(DeviceError, match="stopped answering"):
                session.run(1)
        port = session.line._port
        before = port.now
        session.abandon()
        session.close()
        assert port.now - before <= (0 if noticed else 2.5)  # Of the model's time.
