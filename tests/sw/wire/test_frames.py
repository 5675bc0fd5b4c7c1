import random
import struct
import zlib

from hypothesis import given
from hypothesis import strategies as st

from litepqc.soc.link import MAX_PAYLOAD, FrameKind
from litepqc.sw.host.wire.frames import Decoder, Frame

RNG = random.Random(0)
FRAMES = [
    Frame(FrameKind.DONE, 1, size, 0x12345678, tag, payload=RNG.randbytes(size))
    for tag, size in enumerate([0, 40, 1, 0, 64])
]


def decode(*pieces):
    decoder, frames = Decoder(), []
    for piece in pieces:
        decoder.feed(piece)
        frames.extend(iter(decoder.take, None))
    return frames


def test_a_frame_has_the_documented_bytes():
    frame = Frame(FrameKind.READ, target=2, length=32, session=0x12345678, tag=7)
    header = bytes.fromhex("05 02 2000 78563412 07000000 00000000")
    assert frame.encode() == b"\xff\xff\xff\x96" + header + zlib.crc32(header).to_bytes(4, "little")


@given(st.binary(max_size=30), st.integers(1, 50))
def test_frames_are_found_among_other_bytes_in_pieces_of_any_size(between, size):
    data = between + between.join(frame.encode() for frame in FRAMES)
    assert decode(*(data[k : k + size] for k in range(0, len(data), size))) == FRAMES


def test_damage_anywhere_costs_at_most_its_own_frame():
    first, victim, *rest = (frame.encode() for frame in FRAMES)
    for k in range(3, len(victim)):
        for replacement in (b"", bytes([victim[k] ^ 1 << k % 8]), b"\x55" + victim[k : k + 1]):
            damaged = victim[:k] + replacement + victim[k + 1 :]
            assert decode(first, damaged, *rest) == [FRAMES[0], *FRAMES[2:]]


def with_crc(data):
    return data + zlib.crc32(data).to_bytes(4, "little")


HEADERS = st.builds(
    lambda kind, length: b"\xff\x96" + with_crc(struct.pack("<BBH12x", kind, 0, length)),
    st.sampled_from(FrameKind) | st.integers(0, 255),
    st.integers(0, 8) | st.sampled_from([MAX_PAYLOAD, MAX_PAYLOAD + 1, 0xFFFF]),
)
PIECES = HEADERS | st.binary(max_size=8).map(with_crc) | st.binary() | st.just(b"\xff\x96")


@given(st.lists(PIECES, max_size=20))
def test_no_input_breaks_the_decoder_or_keeps_it_from_a_later_frame(pieces):
    decoder = Decoder()
    for piece in pieces:
        decoder.feed(piece)
        for frame in iter(decoder.take, None):
            assert len(frame.payload) in (0, frame.length)
            assert b"\x96" + frame.encode().partition(b"\x96")[2] in b"".join(pieces)
        assert 0 < decoder.wanted <= MAX_PAYLOAD + 4
    decoder.feed(b"\x55" * (MAX_PAYLOAD + 4) + FRAMES[1].encode())
    assert list(iter(decoder.take, None))[-1] == FRAMES[1]


def test_a_later_frame_shows_that_one_was_cut_short_and_not_late():
    decoder, late = Decoder(), FRAMES[4].encode()
    decoder.feed(late[:30])
    assert (decoder.take(), decoder.overtake()) == (None, None)
    decoder.feed(late[30:] + late[:25] + late[:25] + FRAMES[0].encode())
    assert (decoder.take(), decoder.take(), decoder.overtake()) == (FRAMES[4], None, FRAMES[0])


def test_a_frame_that_was_cut_short_can_be_given_up():
    decoder = Decoder()
    decoder.feed(FRAMES[4].encode()[:30] + FRAMES[0].encode())
    assert decoder.take() is None
    decoder.abandon()
    assert decoder.take() == FRAMES[0]
