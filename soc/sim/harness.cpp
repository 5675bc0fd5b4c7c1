// Clocks the modules that simulated_soc.py writes, and joins their serial line to a pty.
//
// Usage: harness PTY_FD CYCLES_PER_BIT STRAP STUCK_NOISE STUCK_DATA STUCK_ADDRESS TRACE WAVEFORM
//                SYSTEM_HZ ENGINE_HZ NETWORK_FD IP PORT TRAFFIC
// CYCLES_PER_BIT is 0 for a SoC that takes whole bytes. The last four are for network.h, and count
// only with ETHERNET. The three files may be empty words. The ROM is read from rom.init in the
// working folder. The program ends when its standard input does.

#include <fcntl.h>
#include <poll.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Vaccelerator.h"
#include "clocks.h"
#ifdef ETHERNET
#include "network.h"
#endif

namespace {

using Clock = std::chrono::steady_clock;

constexpr int BATCH = 1024;             // Cycles between looks at the pty.
constexpr int QUIET_CYCLES = 1 << 19;   // After so many with nothing to do, the SoC dozes:
constexpr int DOZE_MS = 20;             // it gets one batch in this time.
constexpr size_t BACKLOG = 1 << 16;     // Bytes that may wait in either direction.
constexpr auto GREETING_DELAY = std::chrono::milliseconds(200);

// The host's end of the serial line. As with a real board, what is sent while no client has the
// port open is lost. But the first client gets all since reset, once it has had time to flush.
class Terminal {
  public:
    std::deque<uint8_t> input;
    std::string output;

    explicit Terminal(int fd) : fd(fd) { fcntl(fd, F_SETFL, O_NONBLOCK); }

    // Moves bytes both ways, waiting up to `wait_ms` for a reason to, or for the file `other` to have
    // something. False when it is time to end.
    bool exchange(int wait_ms, int other) {
        short events = input.size() < BACKLOG ? POLLIN : 0;
        if (greeted && !output.empty()) events |= POLLOUT;
        pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {fd, events, 0}, {other, POLLIN, 0}};
        poll(watched, 3, wait_ms);
        const bool connected = !(watched[1].revents & POLLHUP);

        if (watched[1].revents & POLLIN) {
            uint8_t bytes[4096];
            const ssize_t count = read(fd, bytes, sizeof bytes);
            if (count > 0) input.insert(input.end(), bytes, bytes + count);
        } else if (!connected) {
            poll(watched, 1, wait_ms);  // A pty with no client never blocks.
        }

        if (!connected) last_alone = Clock::now();
        greeted = greeted || !input.empty() || Clock::now() - last_alone > GREETING_DELAY;
        if (greeted && !connected) output.clear();
        if (greeted && !output.empty()) {
            const ssize_t count = write(fd, output.data(), output.size());
            if (count > 0) output.erase(0, count);
        }
        return !watched[0].revents;
    }

  private:
    int fd;
    bool greeted = false;
    Clock::time_point last_alone = Clock::now();
};

// A UART with eight data bits and one stop bit. Times are in cycles since a start bit began.
class Uart {
  public:
    Uart(Terminal &terminal, double cycles_per_bit) : terminal(terminal), period(cycles_per_bit) {}

    // The level that the host sends in this cycle.
    bool send() {
        if (send_time < 0) {
            if (terminal.input.empty()) return true;
            frame = 0x600 | terminal.input.front() << 1;
            terminal.input.pop_front();
            send_time = 0;
        }
        const bool level = frame >> int(send_time / period) & 1;
        if (++send_time >= 10 * period) send_time = -1;
        return level;
    }

    // Takes the level that the SoC sends in this cycle. A byte with no stop bit is dropped.
    void receive(bool level) {
        if (receive_time < 0 && level) return;
        if (++receive_time < (bits + 0.5) * period) return;
        received |= level << bits;
        if (++bits < 10) return;
        if (level) terminal.output.push_back(char(received >> 1));
        receive_time = -1;
        received = bits = 0;
    }

  private:
    Terminal &terminal;
    double period;
    int send_time = -1, frame = 0;
    int receive_time = -1, received = 0, bits = 0;
};

// Writes a line for each command: its operation, then CYCLE:ACTIVITY for each change of the
// engine's activity port, and then its length. Cycle 0 is the one in which the command is taken.
class Tracer {
  public:
    explicit Tracer(const char *path) : file(fopen(path, "w")) {
        if (file) return;
        perror(path);
        exit(EXIT_FAILURE);
    }

    void sample(const Vaccelerator &engine) {
        if (engine.begins) {
            fprintf(file, "%d", engine.operation);
            running = true;
            cycle = 0;
        }
        if (!running) return;
        if (engine.ends) {
            fprintf(file, " %u\n", cycle);
            fflush(file);
            running = false;
        } else if (!cycle || engine.activity != activity) {
            activity = engine.activity;
            fprintf(file, " %u:%u", cycle, activity);
        }
        cycle++;
    }

  private:
    FILE *file;
    bool running = false;
    unsigned cycle = 0, activity = 0;
};

std::optional<Tracer> tracer;
Rates rates;

#ifdef WAVEFORM  // waveforms.py makes it the class that writes one.
std::optional<WAVEFORM> waveform;
uint64_t half_cycles;

void record_edge() { waveform->dump(half_cycles++ * (500'000'000'000 / rates.engine_hz)); }
void skip_cycle() { half_cycles += 2; }
#else
void record_edge() {}
void skip_cycle() {}
#endif

// Each gives one cycle to an engine beyond the first. simulator.py names those in FURTHER_ENGINES.
std::vector<std::function<void()>> further_engines;

template <typename Model, typename Inputs, typename Outputs>
void add_engine(VerilatedContext &context, const char *name, Inputs &to, Outputs &from) {
    further_engines.push_back([engine = std::make_shared<Model>(&context, name), &to, &from] {
        tick_engine(*engine, to, from);
    });
}

// Gives the network its share of a cycle, and returns whether a frame is under way.
std::function<bool()> tick_network = [] { return false; };

// One cycle of the SoC, in which `before_edge` may read its outputs, and those of the engines.
// Returns whether there is work.
template <typename Sampler> bool tick(Vsoc &soc, Vaccelerator &accelerator, Sampler before_edge) {
    tick_soc(soc, rates, before_edge, [&](int awake) {
        for (size_t k = 0; k < further_engines.size(); k++)
            if (awake & 2 << k) further_engines[k]();
        if (!(awake & 1)) return skip_cycle();
        tick_engine(accelerator, soc.to_accelerator, soc.from_accelerator, record_edge);
        if (tracer) tracer->sample(accelerator);
    });
    return tick_network() || soc.working;
}

void fill_with_noise(uint8_t *bytes, size_t count) {
    while (count) {
        const ssize_t got = getrandom(bytes, count, 0);
        if (got < 0) {
            perror("getrandom");
            exit(EXIT_FAILURE);
        }
        bytes += got;
        count -= got;
    }
}

}  // namespace

int main(int argc, char **argv) {
    if (argc != 15) {
        fputs("usage: harness PTY_FD CYCLES_PER_BIT STRAP STUCK_NOISE STUCK_DATA STUCK_ADDRESS "
              "TRACE WAVEFORM SYSTEM_HZ ENGINE_HZ NETWORK_FD IP PORT TRAFFIC\n",
              stderr);
        return EXIT_FAILURE;
    }
    Terminal terminal(atoi(argv[1]));
    const double cycles_per_bit = atof(argv[2]);
    const bool stuck_noise = atoi(argv[4]);
    rates.system_hz = atoll(argv[9]);
    rates.engine_hz = atoll(argv[10]);
    Uart uart(terminal, cycles_per_bit);

    VerilatedContext context;
    context.threads(1);
    Vsoc soc(&context, "soc");
    Vaccelerator accelerator(&context, "accelerator");
#define ADD(name) add_engine<V##name>(context, #name, soc.to_##name, soc.from_##name);
    FURTHER_ENGINES(ADD)
#ifdef WAVEFORM
    context.traceEverOn(true);
    accelerator.trace(&waveform.emplace(), 99);
    waveform->open(argv[8]);
    if (!waveform->isOpen()) return perror(argv[8]), EXIT_FAILURE;
#endif
    const int network_fd = atoi(argv[11]);
#ifdef ETHERNET
    Network network(soc, network_fd, atoll(argv[12]), atoi(argv[13]), argv[14]);
    tick_network = [&] { return network.tick(rates.system_hz); };
#endif
    soc.strap = atoll(argv[3]);
    soc.stuck_data = atoll(argv[5]);
    soc.stuck_address = atoi(argv[6]);
    soc.serial_source_ready = soc.line_rx = 1;
    // The line is not joined until the SoC has left reset.
    for (int cycle = 0; cycle < RESET_CYCLES; cycle++) tick(soc, accelerator, nothing);

    if (*argv[7]) tracer.emplace(argv[7]);

    uint8_t noise[BATCH] = {};
    int quiet = 0;
    const auto blocked = [&] { return terminal.output.size() >= BACKLOG; };
    while (terminal.exchange(quiet >= QUIET_CYCLES || blocked() ? DOZE_MS : 0, network_fd)) {
        if (blocked()) continue;
        if (!stuck_noise) fill_with_noise(noise, BATCH);
        const size_t waiting = terminal.input.size(), sent = terminal.output.size();
        bool working = false;
        for (const uint8_t byte : noise) {
            soc.noise = byte;
            if (cycles_per_bit) {
                soc.line_rx = uart.send();
                working |= tick(soc, accelerator, [&] { uart.receive(soc.line_tx); });
            } else {
                soc.serial_sink_valid = !terminal.input.empty();
                if (soc.serial_sink_valid) soc.serial_sink_data = terminal.input.front();
                working |= tick(soc, accelerator, [&] {
                    if (soc.serial_sink_valid && soc.serial_sink_ready) terminal.input.pop_front();
                    if (soc.serial_source_valid) terminal.output.push_back(soc.serial_source_data);
                });
            }
        }
        working |= waiting != terminal.input.size() || sent != terminal.output.size();
        quiet = working ? 0 : std::min(quiet + BATCH, QUIET_CYCLES);
    }
#ifdef WAVEFORM
    waveform->close();
    waveform.reset();  // It must not outlive the context.
#endif
    further_engines.clear();  // They must not outlive the context.
    return EXIT_SUCCESS;
}
