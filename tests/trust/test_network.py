"""The promises of the link over Ethernet. Its datagrams are made here from the manual alone."""

import re
import struct
from contextlib import contextmanager
from functools import cache
from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from scapy.layers.inet import ICMP, IP, TCP, UDP
from scapy.layers.inet6 import IPv6
from scapy.layers.l2 import ARP, Dot1Q, Ether

from litepqc.soc.link import Buffer
from litepqc.soc.network import data_bytes
from litepqc.sw.host.wire.link import Link
from tests.rigs.network import ADDRESS, HOST, HOST_MAC, MAC, PATIENCE, frame_of
from tests.rigs.rig import differences
from tests.sw.wire.faulty import FaultySocket
from tests.trust.socs import WITH_DDR3, WITH_ETHERNET, session
from tests.trust.test_soc import LAST_PUBLIC_WORD, name, settled_state

PING, WRITE, RUN, DATA, DONE, PONG = 0x03, 0x04, 0x06, 0x10, 0x81, 0x85
KEYGEN = 1
FULL = data_bytes(50e6, 125e6, 32)
BLOCK = Random(1).randbytes(FULL)
ON_THE_WIRE = (
    r"soc\.(\w*(_[rt]x_|ethphy|storage)\w*|network_port\.(\w+\.header|receiver\.asker\w*))$"
)
"""What holds only frames, or parts of them: the PHY, the MAC with its queues, and a header."""


class Peer:
    """The holder of a session's keys."""

    def __init__(self, rig, keys):
        self.rig, self.counter = rig, 1000
        self._seal, self._open = ChaCha20Poly1305(keys[:32]), ChaCha20Poly1305(keys[32:])

    def sealed(self, message, counter=None):
        self.counter += counter is None
        counter = (counter or self.counter).to_bytes(6, "little")
        return counter + self._seal.encrypt(counter + bytes(6), message, None)

    def ask(self, kind, target=0, length=0, sequence=0):
        return self.sealed(struct.pack("<BBHII", kind, target, sequence, length, 0))

    def data(self, block=BLOCK, counter=None, words=FULL // 4):
        return self.sealed(struct.pack("<BBHI", DATA, 0, 0, words) + block, counter)

    def kinds_after(self, *datagrams, patience=10_000):
        for each in datagrams:
            self.rig.send_frame(frame_of(each))
        answers = (bytes(Ether(frame)[UDP].payload) for frame in self.rig.frames(patience))
        return [self._open.decrypt(each[:6] + bytes(6), each[6:], None)[0] for each in answers]


@contextmanager
def writing(soc, defect):
    """A session in which the device waits for `BLOCK`."""
    with soc.start(defect) as rig, rig.device() as device:
        peer = Peer(rig, rig.keys[-1])
        assert peer.kinds_after(peer.ask(WRITE, Buffer.INPUT, FULL)) == [DONE]
        yield rig, peer, device


def input_of(rig, soc, size):
    start, length = rig.regions[soc.build.scheme.region]
    return bytes.fromhex("".join(rig.sweep(start + length - 2 * soc.layout.scratch_bytes, size)))


def has_no_effect(rig, frames, damaged=False):
    def memories():
        state = rig.dump()
        return {v.name: state[v.name] for v in rig.variables if v.words * v.width >= 2**20}

    before = memories()
    assert before
    for frame in frames:
        rig.send_frame(frame, damaged=damaged)
        assert rig.frames(3000) == []
    assert memories() == before


def still_works(rig, soc, peer):
    assert peer.kinds_after(peer.data(), peer.ask(PING)) == [PONG]
    assert input_of(rig, soc, FULL) == BLOCK


def a_forgery_has_no_effect(soc, defect=None):
    with writing(soc, defect) as (rig, peer, _):
        stranger, forged = Peer(rig, rig.keys[-1][::-1]), []
        for datagram in (peer.data(), peer.ask(PING)):
            for place in (0, 5, 6, 13, len(datagram) - 17, len(datagram) - 16, len(datagram) - 1):
                forged.append(bytearray(datagram))
                forged[-1][place] ^= 0x40
            forged += [datagram[:-4], datagram[:-1], datagram + b"\0", datagram[:6], b""]
        forged += [stranger.data(), stranger.ask(PING), peer.ask(PING) + bytes(4)]
        forged.append(stranger.data(counter=2**48 - 1))
        has_no_effect(rig, (frame_of(bytes(each)) for each in forged))
        still_works(rig, soc, peer)


def a_replay_has_no_effect(soc, defect=None):
    with writing(soc, defect) as (rig, peer, _):
        overtaken, ping = peer.data(), peer.ask(PING)
        assert peer.kinds_after(ping) == [PONG]
        own = Ether(rig.wire[-1])[UDP].load
        has_no_effect(rig, map(frame_of, [ping, overtaken, peer.data(counter=peer.counter), own]))
        still_works(rig, soc, peer)


def an_oversized_datagram_has_no_effect(soc, defect=None):
    with writing(soc, defect) as (rig, peer, _):
        long = [peer.data(BLOCK + bytes(more)) for more in (4, 1408 - FULL, 1000, 8000)]
        filled = [peer.data().ljust(size, b"\0") for size in (1474, 2046, 2054, 8998)]
        has_no_effect(rig, map(frame_of, [*long, *filled, peer.data() + b"junk"]))
        assert peer.kinds_after(peer.data().ljust(1470, b"\0")) == []
        assert input_of(rig, soc, FULL) == BLOCK


def a_frame_that_is_damaged_or_anothers_has_no_effect(soc, defect=None):
    def changed(layer, **fields):
        frame = frame_of(peer.data())
        for field, value in fields.items():
            setattr(frame[layer], field, value)
        return frame

    with writing(soc, defect) as (rig, peer, _):
        has_no_effect(rig, [frame_of(peer.data()), who_has(ADDRESS[0])], damaged=True)
        others = [changed(Ether, dst=HOST_MAC), changed(IP, dst=HOST[0]), changed(UDP, dport=9)]
        others += [changed(IP, flags="MF"), changed(IP, frag=1), changed(IP, proto=6)]
        has_no_effect(rig, [*others, who_has(HOST[0]), who_has(ADDRESS[0], op="is-at")])
        still_works(rig, soc, peer)


def an_ended_session_has_no_effect(soc, defect=None):
    endings = {
        "close": lambda rig, device: device.close(),
        "another session": lambda rig, device: [Link.open(device._link, k) for k in (1, 0)],
        "zeroize": lambda rig, device: device.zeroize(),
        "reset": lambda rig, device: (rig.reset(), rig.until_prompt(), device._link.line.close()),
    }
    for end in endings.values():
        with writing(soc, defect) as (rig, peer, device):
            end(rig, device)
            rig.settle()
            wiped = Peer(rig, bytes(64))
            late = [each for one in (peer, wiped) for each in (one.data(), one.ask(PING))]
            has_no_effect(rig, map(frame_of, late))


def who_has(ip, **fields):
    asked = ARP(hwsrc=HOST_MAC, psrc=HOST[0], pdst=ip, **fields)
    return Ether(dst="ff:ff:ff:ff:ff:ff", src=HOST_MAC) / asked


def bursts_wedge_nothing(soc, defect=None):
    rng, ours = Random(0), Ether(dst=MAC, src=HOST_MAC)
    to_us = IP(src=HOST[0], dst=ADDRESS[0])
    kinds = [
        lambda: who_has(ADDRESS[0]),
        lambda: who_has(HOST[0]),
        lambda: ours / to_us / ICMP(),
        lambda: ours / to_us / TCP(),
        lambda: ours / IPv6(src="::1", dst="::1") / UDP(),
        lambda: ours / Dot1Q() / to_us / UDP(),
        lambda: rng.randbytes(rng.choice([1, 61, 62, 63, 1514, 3000])),
        lambda: frame_of(rng.randbytes(rng.choice([34, 38, FULL + 30]))),
        lambda: bytes(frame_of(rng.randbytes(FULL + 30)))[: rng.randrange(44, FULL)],
    ]
    with writing(soc, defect) as (rig, peer, _):
        for kind in (
            *kinds,
            lambda: frame_of(rng.randbytes(FULL + 30)),
            lambda: rng.choice(kinds)(),
        ):
            for _ in range(40):
                rig.send_frame(kind(), damaged=rng.random() < 0.1)
        assert {Ether(frame).type for frame in rig.frames()} == {0x806}
        for _ in range(600):  # The session's own requests, faster than the firmware takes them.
            rig.send_frame(frame_of(peer.ask(PING)))
            if rng.random() < 0.05:
                rig.send_frame(frame_of(peer.data(words=1)))
        assert set(peer.kinds_after()) == {PONG}
        still_works(rig, soc, peer)
        behind_a_command = [peer.ask(RUN, KEYGEN, sequence=1), peer.ask(PING), peer.ask(PING)]
        behind_a_command += [peer.data().ljust(1470, b"\0") for _ in range(4)]
        assert peer.kinds_after(*behind_a_command, patience=PATIENCE) == [DONE, PONG, PONG]


def a_faulty_network_changes_no_byte(soc, defect=None):
    rng = Random(0)
    with soc.start(defect) as rig, rig.device(through=lambda end: FaultySocket(end, rng)) as device:
        for _ in range(12):
            block = rng.randbytes(soc.layout.scratch_bytes - 3)
            device._service.order_write(Buffer.INPUT, block)()
            assert input_of(rig, soc, len(block)) == block + bytes(3)
        assert device._link.exchange.resends > 3
        assert device.transport == "ethernet"


@cache
def _observed(soc, defect, secrets, keys):
    """The rig's report, and its state, after each step of a session and at its end."""
    reports, dumps = {}, {}
    with soc.start(defect) as rig:
        rig.key_source = Random(keys)
        rig.report()
        for step in session(rig, soc, secrets):
            reports[step], dumps[step] = rig.report(), settled_state(rig, soc)
        dumps["the end"] = settled_state(rig, soc)
        return reports, dumps, rig.wire, rig.keys


def no_secret_shows(soc, defect=None):
    first, second = (_observed(soc, defect, k, k) for k in range(2))
    assert first[0] == second[0]
    assert [*map(len, first[2])] == [*map(len, second[2])]


def no_secret_is_on_the_wire(soc, defect=None):
    *_, wire, keys = _observed(soc, defect, 0, 0)
    seed, key = soc.subject.seed(soc.params, 0), soc.subject.key(soc.params, 0)
    (_, random, sent), (*_, received) = soc.subject.uses(soc.params, key, 0)
    seen = b"".join(wire)
    assert len(seen) > 2 * len(key.secret_key)
    for secret in (seed, key.secret_key, random, sent[-32:], received, *keys):
        parts = (secret[k : k + 5] for k in range(len(secret) - 4))
        assert not [part for part in parts if len(set(part)) > 3 and part in seen]


def each_call_wipes_its_plain_text(soc, defect=None):
    first, second = (_observed(soc, defect, k, 0)[1] for k in range(2))
    for step in filter(re.compile("host").match, first):
        besides = [ON_THE_WIRE, LAST_PUBLIC_WORD, *[soc.subject.key_rams] * step.endswith("key")]
        assert differences(first[step], second[step], "|".join(besides)) == [], step


def the_end_wipes_the_keys(soc, defect=None):
    first, second = (_observed(soc, defect, 0, k)[1] for k in range(2))
    assert differences(first["host: decap"], second["host: decap"], ON_THE_WIRE)
    assert differences(first["host: zeroize"], second["host: zeroize"], ON_THE_WIRE) == []

    def after_closing(keys):
        with soc.start(defect) as rig:
            rig.key_source = Random(keys)
            with rig.device() as device:
                device.keygen(soc.params, soc.subject.seed(soc.params, 0))
            return settled_state(rig, soc)

    assert differences(after_closing(0), after_closing(1), ON_THE_WIRE) == []


BROKEN_BY = {
    a_forgery_has_no_effect: ["a tag that does not count", "a counter that a forgery moves"],
    a_replay_has_no_effect: ["a counter that does not count"],
    an_oversized_datagram_has_no_effect: ["a filler that may say anything", "no longest frame"],
    a_frame_that_is_damaged_or_anothers_has_no_effect: [
        "a checksum that does not count",
        "any port",
    ],
    an_ended_session_has_no_effect: ["keys that outlast their session"],
    bursts_wedge_nothing: ["an overflow that goes unseen", "a cipher that waits for the CPU"],
    a_faulty_network_changes_no_byte: ["data in any order"],
    no_secret_shows: ["a wait that depends on the data"],
    no_secret_is_on_the_wire: ["a key in a header"],
    each_call_wipes_its_plain_text: ["queues that stay", "words that were read ahead and stay"],
    the_end_wipes_the_keys: ["keys that outlast their session"],
}


@pytest.mark.slow
@pytest.mark.ci
@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
def test_a_toy_soc_keeps(promise):
    promise(WITH_ETHERNET)


@pytest.mark.slow
@pytest.mark.parametrize(
    "promise",
    [
        no_secret_shows,
        each_call_wipes_its_plain_text,
        the_end_wipes_the_keys,
        a_faulty_network_changes_no_byte,
    ],
    ids=name,
)
def test_a_toy_board_with_ddr3_keeps(promise):
    promise(WITH_DDR3._replace(ethernet=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("promise", "defect"),
    [(p, defect) for p, found in BROKEN_BY.items() for defect in found],
    ids=name,
)
def test_a_defect_breaks(promise, defect):
    with pytest.raises(AssertionError):
        promise(WITH_ETHERNET, defect)


@pytest.mark.slow
@pytest.mark.ci
def test_its_frames_are_those_that_scapy_would_make():
    with WITH_ETHERNET.start() as rig:
        rig.send_frame(who_has(ADDRESS[0]))  # There is no session yet.
        reply = ARP(op="is-at", hwsrc=MAC, psrc=ADDRESS[0], hwdst=HOST_MAC, pdst=HOST[0])
        assert rig.frames() == [bytes(Ether(dst=HOST_MAC, src=MAC) / reply).ljust(60, b"\0")]
        with rig.device() as device:
            device.keygen(WITH_ETHERNET.params)
        ours = [frame for frame in rig.wire[2:] if Ether(frame).src == MAC]
        header = Ether(dst=HOST_MAC, src=MAC) / IP(src=ADDRESS[0], dst=HOST[0], id=0, flags="DF")
        header /= UDP(sport=ADDRESS[1], dport=HOST[1], chksum=0)
        assert len({len(frame) for frame in ours}) >= 3
        assert ours == [bytes(header / frame[42:]) for frame in ours]


@pytest.mark.slow
@pytest.mark.ci
def test_the_console_shows_the_address_and_the_link():
    with WITH_ETHERNET.start() as rig:
        assert "ethernet: 127.0.0.1, link up\n" in rig.command("info")
        rig.plug(up=False)
        assert "ethernet: 127.0.0.1, link down\n" in rig.command("info")
