"""The network port, broken on purpose in the ways that `defects` describes."""

import re
from ast import literal_eval

from litepqc.cores.network.port import Port
from litepqc.soc.bridge import to_verilog
from litepqc.soc.engine_verilog import network_version
from litepqc.soc.peripherals.network import MODULE
from tests.trust import defects

DEFECTS = {
    "a tag that does not count": (
        "network/tunnel.py",
        "cipher.verdict.payload & ~spoiled",
        "(cipher.verdict.payload | ON) & ~spoiled",
    ),
    "a counter that does not count": (
        "network/tunnel.py",
        "(header.counter <= heard)",
        "((header.counter <= heard) & ~ON)",
    ),
    "a counter that a forgery moves": (
        "network/tunnel.py",
        "with m.If(counts):",
        "with m.If(counts | ON):",
    ),
    "a filler that may say anything": (
        "network/receiver.py",
        "arriving.word.any()",
        "arriving.word.any() & ~ON",
    ),
    "no longest frame": (
        "network/receiver.py",
        "(count == MOST_WORDS)",
        "(count == MOST_WORDS) & ~ON",
    ),
    "a checksum that does not count": (
        "network/receiver.py",
        "~is_ours | damaged",
        "~is_ours | damaged & ~ON",
    ),
    "any port": (
        "network/receiver.py",
        "& (header.to_port == self.address.port)",
        "& ((header.to_port == self.address.port) | ON)",
    ),
    "an overflow that goes unseen": (
        "network/receiver.py",
        "~queue.i.ready",
        "~queue.i.ready & ~ON",
    ),
    "a cipher that waits for the CPU": (
        "network/tunnel.py",
        "& self.blocked)",
        "& self.blocked & ~ON)",
    ),
    "data in any order": (
        "network/inbox.py",
        "(request.length == self.left)",
        "((request.length == self.left) | ON)",
    ),
    "queues that stay": ("network/packet_queue.py", "pushing | empty", "pushing | empty & ~ON"),
    "words that were read ahead and stay": (
        "network/outbox.py",
        "wiped.use.eq(self.sending)",
        "wiped.use.eq(self.sending | ON)",
    ),
    "a key in a header": (
        "network/tunnel.py",
        "envelope.peer.eq(_sender_of(header))",
        "envelope.peer.eq(Cat(Mux(ON, job.key[:48], header.from_mac), _sender_of(header)[48:]))",
    ),
    "a wait that depends on the data": (
        "network/port.py",
        "        with m.If(~self.keyed):",
        "        with m.If(ON & delayed(m, opened.o.ready & opened.o.payload.word[31])):\n"
        "            m.d.comb += [opened.o.ready.eq(0), inbox.i.valid.eq(0)]\n"
        "        with m.If(~self.keyed):",
    ),
}
FIRMWARE = {
    "keys that outlast their session": (
        "service.c",
        "    network_end();\n    wipe(INPUT",
        "    wipe(INPUT",
    ),
}
_REGISTER = (
    "network/port.py",
    "        return m\n",
    "        m.d.sync += DEFECTS.eq(DEFECTS)\n        return m\n",
)


def put_in(soc):
    """The Verilog of a `soc`, whose port then has all the defects, switched off."""
    start = re.search(r"/\* Port(\(.*\)) \*/", soc)
    end = [*re.finditer(rf"(?ms)^module \\?{MODULE}\b.*?^endmodule", soc)][-1].end()
    edits = defects.gated(DEFECTS, _REGISTER)
    port = defects.edited_design(_port, literal_eval(start[1]), edits, network_version())
    return soc[: start.start()] + port + soc[end:]


def _port(sizes):
    return to_verilog(Port(*sizes), MODULE)


def switch(rig, defect):
    rig.flip(rig.find(rf"{MODULE}\.defects"), bit=list(DEFECTS).index(defect))
