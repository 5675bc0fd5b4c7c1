// A board around the netlist: the FPGA's PLLs, the SDRAM, the button, the LED and a host's UART.
// The only delays are `ROUND_TRIP` and `FABRIC`.
//
// Usage: board CHIP BANK_LINES BAUD LATE [PERIOD DELAY]...
// BANK_LINES is a mask of those that reach the chip, and LATE one of `Lines`. Each output of a PLL
// has a period and a delay, in picoseconds. The program answers each line of input, and bytes are
// in hex.
//
//   button LEVEL         Sets the level of the button's pin.
//   send BYTES           Queues bytes for the serial line.
//   run NS               Lets time pass.
//   until NS BYTES       The same, but it stops once what has been heard ends in these bytes.
//   write NS             The same, but it stops at a write to the SDRAM, and answers 1 if so.
//   heard                Answers with the bytes heard since it was last asked.
//   led                  Answers with a digit for its pin at power-up, and for each change.
//   broken               Answers with the SDRAM's broken rules.

#include <deque>
#include <iostream>

#include "Vfpga.h"
#include "sdram.h"

// From the SDRAM's clock out through its pad, and its data back in through theirs. The stock phase
// at double rate relies on it: the data are gone 2 to 3 ns before the edge that is to take them.
constexpr Time ROUND_TRIP = 3500;

// What it adds if a line's register is in the fabric, and not in its pad. This is nextpnr's figure
// on a full Colorlight i5, for an output enable that one flip-flop sends to every pad.
constexpr Time FABRIC = 5140;
enum Lines { COMMANDS = 1, DATA_OUT = 2, ENABLES = 4, DATA_IN = 8 };

// The way between the FPGA's registers and the SDRAM, which takes the `late` lines longer.
class Wires {
  public:
    Wires(Sdram &sdram, int late) : sdram(sdram), late(late) {}

    void drive(Time now, bool next_clk, const Sdram::Pins &next) {
        for (; !under_way.empty() && under_way.front().first <= now; under_way.pop_front()) {
            arrived = under_way.front().second;
            sdram.drive(under_way.front().first, clk, at_the_chip());
        }
        if (late) under_way.emplace_back(now + FABRIC, next);
        clk = next_clk;
        launched = next;
        sdram.drive(now, clk, at_the_chip());
    }

    uint32_t data(Time now) { return sdram.data(now - ROUND_TRIP - (late & DATA_IN ? FABRIC : 0)); }

  private:
    Sdram &sdram;
    const int late;
    bool clk = false;
    Sdram::Pins launched, arrived;
    std::deque<std::pair<Time, Sdram::Pins>> under_way;

    const Sdram::Pins &of(Lines lines) const { return late & lines ? arrived : launched; }

    Sdram::Pins at_the_chip() const {
        Sdram::Pins pins = of(COMMANDS);
        pins.dq = of(DATA_OUT).dq;
        pins.driven = of(ENABLES).driven;
        return pins;
    }
};

// Both PLLs. They stand still in reset. Then they run at half their speed, until they lock.
class Pll {
  public:
    struct Output {
        Time period, delay;
    };
    std::vector<Output> outputs;

    // Moves on to the next edge of any output, and returns how long that takes.
    Time step(bool reset) {
        if (reset) {
            angle = running = 0;
            return RESET_STEP;
        }
        Time next = INT64_MAX;
        for (const Output &output : outputs)
            next = std::min(next, output.period / 2 - into_cycle(output) % (output.period / 2));
        const Time taken = locked() ? next : 2 * next;
        angle += next;
        running += taken;
        return taken;
    }

    bool locked() const { return running >= LOCK_TIME; }

    uint32_t levels() const {
        uint32_t bits = 0;
        for (size_t k = 0; k < outputs.size(); k++)
            bits |= (running && into_cycle(outputs[k]) < outputs[k].period / 2) << k;
        return bits;
    }

  private:
    // Longer than the SDRAM's wait at power-up, so that a SoC which ignored the lock would fail.
    static constexpr Time LOCK_TIME = 300 * US, RESET_STEP = 100 * NS;
    Time angle = 0, running = 0;

    Time into_cycle(const Output &output) const {
        return (angle + output.period - output.delay) % output.period;
    }
};

// Eight data bits and one stop bit, on a clock of its own. It samples the middle of each bit.
class HostUart {
  public:
    std::deque<char> unsent;
    std::string heard;

    explicit HostUart(double baud) : bit_time(1000 * MS / baud) {}

    bool has_heard(const std::string &ending) const {
        return heard.size() >= ending.size() &&
               std::equal(ending.rbegin(), ending.rend(), heard.rbegin());
    }

    bool send(Time now) {
        if (now - send_start >= 10 * bit_time) {
            if (unsent.empty()) return true;
            sending = 1 << 9 | uint8_t(unsent.front()) << 1;
            unsent.pop_front();
            send_start = now;
        }
        return sending >> int((now - send_start) / bit_time) & 1;
    }

    void receive(Time now, bool level) {
        if (!receive_start && was_high && !level) receive_start = now;
        was_high = level;
        if (!receive_start || now - *receive_start < (bits + 0.5) * bit_time) return;
        received |= level << bits;
        if (++bits < 10) return;
        if (level) heard.push_back(char(received >> 1));
        receive_start.reset();
        received = bits = 0;
    }

  private:
    const double bit_time;
    Time send_start = LONG_AGO;
    std::optional<Time> receive_start;
    int sending = 0, received = 0, bits = 0;
    bool was_high = false;
};

struct Board {
    Vfpga fpga;
    Pll pll;
    Sdram sdram;
    Wires wires;
    const uint32_t bank_lines;
    HostUart uart;
    std::mt19937 jitter;
    Time now = 0;
    std::string led_levels;

    Board(const char *chip, uint32_t bank_lines, double baud, int late)
        : sdram(chip), wires(sdram, late), bank_lines(bank_lines), uart(baud) {}

    void step() {
        now += pll.step(fpga.pll_reset);
        fpga.pll_clocks = pll.levels();
        fpga.pll_locked = 0b11 * pll.locked();
        fpga.rings = jitter() % 256;
        fpga.rx = uart.send(now);
        fpga.dq_in = (fpga.dq_out & ~fpga.dq_off) | (wires.data(now) & fpga.dq_off);
        fpga.eval();

        const uint32_t driven = sdram.all_lines() & ~fpga.dq_off;
        wires.drive(now, fpga.clk,
                    {bool(fpga.cke), bool(fpga.cs_n), bool(fpga.ras_n), bool(fpga.cas_n),
                     bool(fpga.we_n), fpga.ba & bank_lines, fpga.a, fpga.dqm, fpga.dq_out, driven});
        uart.receive(now, fpga.tx);
        const char led = '0' + fpga.led;
        if (led_levels.empty() || led != led_levels.back()) led_levels += led;
    }

    // Returns whether it stopped early, because `done` said so.
    template <typename Condition> bool run(Time duration, Condition done) {
        for (const Time end = now + duration; now < end; step())
            if (done()) return true;
        return false;
    }

    bool writing() const { return !fpga.cs_n && fpga.ras_n && !fpga.cas_n && !fpga.we_n; }
};

std::string read_hex() {
    std::string digits, bytes;
    std::cin >> digits;
    for (size_t k = 0; k < digits.size(); k += 2) bytes += std::stoi(digits.substr(k, 2), 0, 16);
    return bytes;
}

int main(int argc, char **argv) {
    Verilated::defaultContextp()->threads(1);
    Board board(argv[1], atoi(argv[2]), atof(argv[3]), atoi(argv[4]));
    for (int k = 5; k < argc; k += 2)
        board.pll.outputs.push_back({atoll(argv[k]), atoll(argv[k + 1])});

    for (std::string word; std::cin >> word; std::cout << std::endl) {
        Time number;
        if (word == "button" && std::cin >> number) {
            board.fpga.button = number;
            board.fpga.eval();
        } else if (word == "send") {
            for (const char byte : read_hex()) board.uart.unsent.push_back(byte);
        } else if (word == "run" && std::cin >> number) {
            board.run(number * NS, [] { return false; });
        } else if (word == "until" && std::cin >> number) {
            const std::string ending = read_hex();
            board.run(number * NS, [&] { return board.uart.has_heard(ending); });
        } else if (word == "write" && std::cin >> number) {
            std::cout << board.run(number * NS, [&] { return board.writing(); });
        } else if (word == "heard") {
            for (const uint8_t byte : board.uart.heard) printf("%02x", byte);
            board.uart.heard.clear();
        } else if (word == "led") {
            std::cout << board.led_levels;
        } else if (word == "broken") {
            std::cout << board.sdram.broken_rules();
        }
    }
}
