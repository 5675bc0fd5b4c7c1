"""The board of board.cpp, as a person or a host program would use it."""

from functools import cache

from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent
from tests.netlist.model import Model
from tests.netlist.netlist import simulation_verilog

PROMPT = "litepqc> "
PATIENCE_MS = 40
_NS_PER_MS = 10**6


@cache
def _verilated(fpga):
    verilog = simulation_verilog(fpga.module, "fpga")
    return verilator.toolchain(silent).model("fpga", [verilog], "-O1", silent)


class Board(Model):
    """A board whose `Fpga` has just been configured. Its time passes only within these methods.

    Only the SDRAM's bank lines in the mask `bank_lines` reach the chip, and the others are low.
    `clocks` replaces the outputs of the PLL, and `late` the `Lines` that go through the fabric.
    """

    def __init__(self, fpga, baudrate, bank_lines=0b11, clocks=None, late=None):
        self.wiring = fpga.wiring
        times = [time for clock in clocks or fpga.clocks for time in clock]
        arguments = [fpga.wiring.chip, bank_lines, baudrate, (late or fpga.late).value, *times]
        super().__init__("board.cpp", arguments, (_verilated(fpga),))
        self.ask("button", 1 - self.wiring.pressed)

    def wait(self, ms):
        self.ask("run", round(ms * _NS_PER_MS))

    def wait_for_sdram_write(self):
        assert self.ask("write", PATIENCE_MS * _NS_PER_MS) == "1"

    def press_button(self, ms):
        self.ask("button", self.wiring.pressed)
        self.wait(ms)
        self.ask("button", 1 - self.wiring.pressed)

    def led(self):
        """Whether it was lit at power-up, and after each change since."""
        return [int(level) == self.wiring.lit for level in self.ask("led")]

    def send(self, data):
        self.ask("send", data.hex())

    def receive(self):
        return bytes.fromhex(self.ask("heard"))

    def read_to_prompt(self):
        self.ask("until", PATIENCE_MS * _NS_PER_MS, PROMPT.encode().hex())
        text = self.receive().decode("latin-1")
        assert text.endswith(PROMPT), f"{text!r}, with the broken rules {self.broken_rules()}"
        return text.removesuffix(PROMPT).replace("\r", "")

    def command(self, line):
        """What the console prints between its echo of `line` and the next prompt."""
        self.send(f"{line}\r".encode())
        echo, _, answer = self.read_to_prompt().partition("\n")
        assert echo == line
        return answer


class Port:
    """What the host library needs of pyserial's port, on a `Board`.

    A read returns all that comes before the line falls quiet, so that no real time-out matters.
    """

    is_open, in_waiting = True, 0
    _QUIET_MS = 0.1

    def __init__(self, board):
        self._board = board

    def write(self, data):
        self._board.send(data)

    def read(self, size):
        data = b""
        for _ in range(round(PATIENCE_MS / self._QUIET_MS)):
            self._board.wait(self._QUIET_MS)
            more = self._board.receive()
            if data and not more:
                return data
            data += more
        raise AssertionError(f"no reply, with the broken rules {self._board.broken_rules()}")

    def close(self):
        self.is_open = False
