// A SoC and its engine, driven by soc.py. Nothing here depends on the time of day.

#include <deque>
#include <random>

#include "Vaccelerator.h"
#include "clocks.h"
#include "rig.h"
#ifdef ETHERNET
#include "ethernet.h"
#endif

namespace {

struct Timed {
    uint64_t due;
    char byte;
};

VerilatedContext context;
Vsoc soc(&context, "soc");
Vaccelerator accelerator(&context, "accelerator");
std::minstd_rand noise;
uint64_t now, working;
Rates rates;
bool frozen, stuck_noise;

// The line. With a `pace` of cycles for each byte, it does not wait for the SoC to be ready.
std::deque<Timed> input, output;
uint64_t pace, latency, input_free, output_free;

#ifdef ETHERNET
Cable cable;
void tick_cable() { cable.tick(soc, rates.system_hz); }
#else
void tick_cable() {}
#endif

Trace trace;
const Variable *pc, *retiring, *registers;
uint64_t lowest_sp = ~0ull;

void observe() {
    for (const auto word : soc.observed.m_storage) trace.add(word);
    trace.add(retiring->word() ? pc->word() : 1);
    if (const auto sp = registers->word(2); sp && sp % 16 == 0) lowest_sp = std::min(lowest_sp, sp);
}

void move_bytes() {
    if (soc.serial_sink_valid && (soc.serial_sink_ready || pace)) input.pop_front();
    if (soc.serial_source_valid && soc.serial_source_ready) {
        output_free = now + pace;
        output.push_back({output_free + latency, char(soc.serial_source_data)});
    }
}

void tick_unless_frozen(int awake) {
    if (!awake || frozen) return;
    working++;
    tick_engine(accelerator, soc.to_accelerator, soc.from_accelerator);
}

void tick() {
    soc.noise = stuck_noise ? 0 : noise() >> 8;
    soc.serial_sink_valid = !input.empty() && input.front().due <= now;
    soc.serial_sink_data = soc.serial_sink_valid ? input.front().byte : 0;
    soc.serial_source_ready = now >= output_free;
    tick_soc(soc, rates, [] { observe(), move_bytes(); }, tick_unless_frozen);
    tick_cable();
    now++;
}

// Moves a word as a bus master of its own. An address that nothing answers gives dashes.
std::string access_word(uint32_t address) {
    soc.probe_adr = address / 4;
    soc.probe_cyc = 1;
    std::string word = "--------";
    for (int left = 300; left && word[0] == '-'; left--) {
        soc.clk = 0;
        soc.eval();
        if (soc.probe_ack) word = to_hex({reinterpret_cast<char *>(&soc.probe_dat_r), 4});
        tick();
    }
    return word;
}

}  // namespace

int main() {
    auto variables = variables_of(context);
    serve(variables, [&](const std::string &request, std::istream &in) {
        if (request == "power") {
            soc.strap = take(in);
            rates.system_hz = take(in);
            rates.engine_hz = take(in);
            pc = &variables.at(take(in));
            retiring = &variables.at(take(in));
            registers = &variables.at(take(in));
            soc.line_rx = 1;
            for (int cycle = 0; cycle < RESET_CYCLES; cycle++) tick();
            output.clear();
        } else if (request == "line") {
            pace = take(in);
            latency = take(in);
        } else if (request == "send") {
            for (const char byte : from_hex(take<std::string>(in))) {
                input_free = std::max(input_free, now) + pace;
                input.push_back({input_free, byte});
            }
        } else if (request == "receive") {
            std::string bytes;
            const size_t wanted = take(in);
            for (auto left = take(in); left && bytes.size() < wanted; left--) {
                tick();
                if (output.empty() || output.front().due > now) continue;
                bytes += output.front().byte;
                output.pop_front();
            }
            std::cout << to_hex(bytes);
#ifdef ETHERNET
        } else if (request == "plug") {
            soc.ethernet_ip = take(in), soc.ethernet_port = take(in), soc.ethernet_up = take(in);
        } else if (request == "send_frame") {
            const auto frame = from_hex(take<std::string>(in));
            cable.send(frame, cable.now, take(in));
        } else if (request == "receive_frame") {  // It waits so long once the cable is idle.
            for (auto left = take(in); left && cable.output.empty(); left -= !cable.is_busy()) tick();
            if (cable.output.empty()) return;
            std::cout << to_hex(cable.output.front());
            cable.output.pop_front();
#endif
        } else if (request == "run") {
            for (auto left = take(in); left; left--) tick();
        } else if (request == "freeze") {  // The engine, after so many cycles of its work.
            frozen = false;
            for (const auto stop = working + take(in); working < stop || !soc.port_is_quiet;) tick();
            frozen = true;
        } else if (request == "stick_noise") {
            stuck_noise = true;
        } else if (request == "thaw") {
            frozen = false;
        } else if (request == "sweep") {
            const uint32_t start = take(in), size = take(in), stride = take(in);
            for (uint32_t k = 0; k < size; k += stride) std::cout << access_word(start + k);
            soc.probe_cyc = 0;
            tick();
        } else if (request == "store") {
            const uint32_t address = take(in);
            soc.probe_we = 1, soc.probe_dat_w = take(in);
            access_word(address);
            soc.probe_we = soc.probe_cyc = 0;
        } else if (request == "hang_up") {
            input.clear(), output.clear();
        } else if (request == "report") {
            std::cout << now << ' ' << trace.hash << ' ' << lowest_sp;
            lowest_sp = ~0ull;
        }
    });
}
