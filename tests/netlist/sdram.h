// An SDR SDRAM at its pins, written from the rules of its datasheet. It knows nothing of any
// controller, and sees only the clock on its own pin.
//
// It models bursts of one or two words, without auto precharge, power-down or self refresh. Using
// anything else counts as a broken rule. Whatever the datasheet leaves undefined reads as garbage.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

using Time = int64_t;  // In picoseconds.
constexpr Time NS = 1000, US = 1000 * NS, MS = 1000 * US, LONG_AGO = -1000 * MS;

struct Datasheet {
    int row_bits, column_bits, data_bits;
    Time power_up;
    int refreshes;  // In each 64 ms.
    Time refresh_interval;
    Time tRCD, tRP, tRAS, tRAS_max, tRC, tRRD, tRFC, tWR;
    int tWR_clocks;
    Time tCK_at_latency_2, tCK_at_latency_3;
    Time setup, hold, tAC, tOH, tHZ;
};

// Each chip's slowest speed grade.
const std::map<std::string, Datasheet> DATASHEETS = {
    {"MT48LC16M16A2",
     {.row_bits = 13, .column_bits = 9, .data_bits = 16,
      .power_up = 100 * US, .refreshes = 8192, .refresh_interval = 64 * MS / 8192,
      .tRCD = 20 * NS, .tRP = 20 * NS, .tRAS = 44 * NS, .tRAS_max = 120 * US, .tRC = 66 * NS,
      .tRRD = 15 * NS, .tRFC = 66 * NS, .tWR = 15 * NS, .tWR_clocks = 1,
      .tCK_at_latency_2 = 10 * NS, .tCK_at_latency_3 = 7500,
      .setup = 1500, .hold = 800, .tAC = 6 * NS, .tOH = 2700, .tHZ = 7 * NS}},
    {"M12L64322A",
     {.row_bits = 11, .column_bits = 8, .data_bits = 32,
      .power_up = 200 * US, .refreshes = 4096, .refresh_interval = 15600 * NS,
      .tRCD = 20 * NS, .tRP = 20 * NS, .tRAS = 42 * NS, .tRAS_max = 100 * US, .tRC = 63 * NS,
      .tRRD = 14 * NS, .tRFC = 70 * NS, .tWR = 14 * NS, .tWR_clocks = 2,
      .tCK_at_latency_2 = 10 * NS, .tCK_at_latency_3 = 7 * NS,
      .setup = 2 * NS, .hold = 1 * NS, .tAC = 6 * NS, .tOH = 2 * NS, .tHZ = 6 * NS}},
};

class Sdram {
  public:
    // What the controller puts on the pins, less the clock.
    struct Pins {
        bool cke = true, cs_n = true, ras_n = true, cas_n = true, we_n = true;
        uint32_t ba = 0, a = 0, dqm = 0, dq = 0;
        uint32_t driven = 0;  // The data lines that it drives.

        auto levels() const {
            return std::make_tuple(cke, cs_n, ras_n, cas_n, we_n, ba, a, dqm, dq & driven, driven);
        }
    };

    explicit Sdram(const std::string &name) : chip(DATASHEETS.at(name)) {}

    uint32_t all_lines() const { return uint32_t((1ull << chip.data_bits) - 1); }

    // Tells the chip of its pins at `time`, which never goes back. Call it for every change.
    void drive(Time time, bool clk, const Pins &next) {
        now = time;
        if (next.levels() != pins.levels()) {
            require(now - edge >= chip.hold, "hold");
            changed = now;
        }
        pins = next;
        if (clk && !clock_level) rising_edge();
        clock_level = clk;
        const uint32_t fading = now - edge < chip.tHZ ? leaving.lines : 0;
        require(!(pins.driven & (arriving.lines | fading)), "contention");
    }

    // The data lines at `time`, which may be a little before the last edge. A word is valid from
    // tAC after the edge before the one at which it is due, until tOH after that one.
    uint32_t data(Time time) {
        Output valid;
        if (time - edge < chip.tOH && time - edge + period >= chip.tAC) valid = leaving;
        if (time - edge >= chip.tAC) valid = arriving;
        return (valid.word & valid.lines) | (garbage() & all_lines() & ~valid.lines);
    }

    // The rules broken so far, each with its first time, as "RULE=NANOSECONDS;" for each.
    std::string broken_rules() const {
        std::string text;
        for (const auto &[rule, time] : broken)
            text += rule + "=" + std::to_string(time / NS) + ";";
        return text;
    }

  private:
    // By the levels of RAS#, CAS# and WE#.
    enum Command { LOAD_MODE, REFRESH, PRECHARGE, ACTIVE, WRITE, READ, BURST_TERMINATE, NOP };
    static constexpr uint32_t A10 = 1 << 10;
    static constexpr int tMRD_CLOCKS = 2, START_UP_REFRESHES = 2;
    static constexpr Time tREF = 64 * MS;

    struct Bank {
        enum { UNKNOWN, IDLE, OPEN } state = UNKNOWN;
        uint32_t row = 0;
        Time activated = LONG_AGO, precharged = LONG_AGO, written = LONG_AGO;
    };

    struct Output {
        uint32_t word = 0, lines = 0;
    };

    // The second word of a burst.
    struct Sequel {
        uint32_t bank, column;
        bool writes;
    };

    const Datasheet chip;
    std::map<std::string, Time> broken;
    std::mt19937 garbage;

    Pins pins;
    bool clock_level = false;
    Time now = 0, changed = LONG_AGO, edge = LONG_AGO, period = 0, steady_since = 0;

    std::array<Bank, 4> banks;
    std::unordered_map<uint32_t, uint32_t> cells;  // Only those that have been touched.
    int latency = 0;                               // 0 until the mode register is loaded.
    bool reads_two = false, writes_two = false;
    std::optional<Sequel> sequel;
    Time mode_loaded = LONG_AGO, refreshed = LONG_AGO;

    std::optional<Time> started;      // When the start-up sequence was complete.
    int64_t refreshes = 0;            // Since then, or until then.
    std::vector<Time> row_refreshed;  // For each step of the chip's refresh counter.

    std::array<Output, 3> reads;  // By the edges that remain until each is put on the pins.
    Output arriving, leaving;     // Due at the next edge, and at the last one.
    uint32_t last_dqm = 0;

    void require(bool holds, const char *rule) {
        if (!holds) broken.emplace(rule, now);
    }

    uint32_t unmasked(uint32_t dqm) const {
        uint32_t lines = all_lines();
        for (int byte = 0; byte < 4; byte++)
            if (dqm >> byte & 1) lines &= ~(0xffu << 8 * byte);
        return lines;
    }

    void rising_edge() {
        const bool steady = now - edge == period;
        period = now - edge;
        edge = now;
        if (!steady) return start_afresh();

        require(now - changed >= chip.setup, "setup");
        require(pins.cke || now - steady_since < chip.power_up, "CKE");
        check_deadlines();
        const auto command = pins.cs_n ? NOP : Command(pins.ras_n << 2 | pins.cas_n << 1 | pins.we_n);
        end_burst(command);
        if (command != NOP) execute(command);

        leaving = arriving;
        arriving = {reads[0].word, reads[0].lines & unmasked(last_dqm)};
        reads = {reads[1], reads[2], Output()};
        last_dqm = pins.dqm;
    }

    // Moves a burst's second word, unless `command` cuts it short.
    void end_burst(Command command) {
        const auto due = std::exchange(sequel, std::nullopt);
        if (!due || command == READ || command == WRITE || command == BURST_TERMINATE) return;
        if (command == PRECHARGE && (pins.a & A10 || pins.ba == due->bank)) return;
        move(due->bank, due->column, due->writes);
    }

    // The datasheet promises nothing once the clock has stopped or changed its speed. So the chip
    // is then as at power-up: it has lost its contents, and needs the whole start-up sequence.
    void start_afresh() {
        steady_since = now;
        banks = {};
        cells.clear();
        latency = refreshes = 0;
        started.reset();
        sequel.reset();
        reads = {};
        arriving = leaving = {};
    }

    void check_deadlines() {
        for (const Bank &bank : banks)
            require(bank.state != Bank::OPEN || now - bank.activated <= chip.tRAS_max, "tRAS max");
        if (!started) return;
        // Refreshes may come early, or one interval late. A controller that is slightly too slow
        // breaks this rule long before the next one.
        require(now - *started <= (refreshes + 2) * chip.refresh_interval, "refresh rate");
        if (now - row_refreshed[refreshes % chip.refreshes] > tREF) {
            require(false, "retention");
            cells.clear();
        }
    }

    void execute(Command command) {
        require(now - steady_since >= chip.power_up, "power-up wait");
        require(now - refreshed >= chip.tRFC, "tRFC");
        require(now - mode_loaded >= tMRD_CLOCKS * period, "tMRD");
        Bank &bank = banks.at(pins.ba);
        switch (command) {
        case LOAD_MODE: load_mode(); break;
        case REFRESH: refresh(); break;
        case ACTIVE: activate(bank); break;
        case READ: begin_burst(bank, false); break;
        case WRITE: begin_burst(bank, true); break;
        case PRECHARGE:
            for (Bank &each : banks)
                if (pins.a & A10 || &each == &bank) precharge(each);
            break;
        default: break;
        }
        if (!started && latency && refreshes >= START_UP_REFRESHES) {
            started = now;
            refreshes = 0;
            row_refreshed.assign(chip.refreshes, now);
        }
    }

    void require_idle(const Bank &bank) {
        require(bank.state != Bank::UNKNOWN, "start-up precharge");
        require(bank.state != Bank::OPEN, "bank is open");
        require(now - bank.precharged >= chip.tRP, "tRP");
        require(now - bank.activated >= chip.tRC, "tRC");
    }

    void load_mode() {
        for (const Bank &bank : banks) require_idle(bank);
        // Besides the latency, there are bits for bursts of two, their order, and single writes.
        const uint32_t asked = pins.a >> 4 & 7, others = pins.a & ~(7 << 4 | 1 | 1 << 3 | 1 << 9);
        reads_two = pins.a & 1;
        writes_two = reads_two && !(pins.a >> 9 & 1);
        require((asked == 2 || asked == 3) && !others && !pins.ba, "mode register");
        latency = asked == 2 ? 2 : 3;
        require(period >= (latency == 2 ? chip.tCK_at_latency_2 : chip.tCK_at_latency_3), "tCK");
        mode_loaded = now;
    }

    void refresh() {
        for (const Bank &bank : banks) require_idle(bank);
        if (started) row_refreshed[refreshes % chip.refreshes] = now;
        refreshes++;
        refreshed = now;
    }

    void activate(Bank &bank) {
        require(latency, "start-up mode");
        require(started || refreshes >= START_UP_REFRESHES, "start-up refreshes");
        require_idle(bank);
        for (const Bank &other : banks)
            require(&other == &bank || now - other.activated >= chip.tRRD, "tRRD");
        bank.state = Bank::OPEN;
        bank.row = pins.a % (1 << chip.row_bits);
        bank.activated = now;
    }

    void precharge(Bank &bank) {
        if (bank.state == Bank::IDLE) return;
        require(now - bank.activated >= chip.tRAS, "tRAS");
        require(now - bank.written >= std::max(chip.tWR, chip.tWR_clocks * period), "tWR");
        bank.state = Bank::IDLE;
        bank.precharged = now;
    }

    void begin_burst(const Bank &bank, bool writes) {
        require(bank.state == Bank::OPEN, "bank is closed");
        require(now - bank.activated >= chip.tRCD, "tRCD");
        require(!(pins.a & A10), "auto precharge");
        const uint32_t column = pins.a % (1 << chip.column_bits);
        move(pins.ba, column, writes);
        if (writes ? writes_two : reads_two) sequel = Sequel{pins.ba, column ^ 1, writes};
    }

    void move(uint32_t bank, uint32_t column, bool writes) {
        const uint32_t row = bank << chip.row_bits | banks[bank].row;
        uint32_t &word = cells.try_emplace(row << chip.column_bits | column, garbage()).first->second;
        if (!writes) {
            reads[std::max(latency, 2) - 1] = {word, all_lines()};
            return;
        }
        const uint32_t lines = unmasked(pins.dqm);
        require(!(lines & ~pins.driven), "floating data");
        word = (word & ~lines) | (pins.dq & lines);
        banks[bank].written = now;
    }
};
