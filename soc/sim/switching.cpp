// Runs jobs on the module `bench` that switching.py writes, and counts the bits that switch.
//
// Usage: switching JOBS OUTCOMES. Both files are 32-bit words. A payload takes whole words.
//   JOBS:      inputs, outputs, the words in a payload of each, and then for each job:
//              reset, record, verdict, limit, the count of payloads for each stream, and the inputs'
//   OUTCOMES:  for each job: finished, the count of payloads that each output gave, the cycles
//              recorded, those payloads, and for each cycle its switches and its stages

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

#include "Vbench.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {

using Words = std::vector<uint32_t>;

constexpr int RESET_CYCLES = 8;
constexpr uint32_t NO_VERDICT = ~0u;
constexpr int INPUT_PAYLOADS = 1;  // In `i`, they follow a word of `valid` bits.
enum { READY, VALID, ACTIVITY, OUTPUT_PAYLOADS };  // The words of `o`.

// All marked variables, as masks over the aligned 64-bit words of the model that hold them.
class Meter {
  public:
    explicit Meter(VerilatedContext &context) {
        std::map<uintptr_t, uint64_t> masks;
        for (const auto &[path, scope] : *context.scopeNameMap()) {
            if (!scope->varsp()) continue;
            for (const auto &[name, variable] : *scope->varsp()) {
                const auto start = reinterpret_cast<uintptr_t>(variable.datap());
                for (auto byte = start; byte < start + variable.totalSize(); byte++)
                    masks[byte & ~uintptr_t(7)] |= uint64_t(0xff) << 8 * (byte & 7);
            }
        }
        for (const auto &[place, mask] : masks)
            probes.push_back({reinterpret_cast<const void *>(place), mask, 0});
    }

    // Those that differ from the last call.
    uint32_t switches() {
        uint32_t count = 0;
        for (auto &probe : probes) {
            uint64_t now;
            memcpy(&now, probe.place, sizeof now);
            if (const uint64_t changed = (now ^ probe.before) & probe.mask) {
                count += __builtin_popcountll(changed);
                probe.before = now;
            }
        }
        return count;
    }

  private:
    struct Probe {
        const void *place;
        uint64_t mask, before;
    };
    std::vector<Probe> probes;
};

Words take(FILE *file, size_t count) {
    Words words(count);
    words.resize(fread(words.data(), sizeof(uint32_t), count, file));
    return words;
}

void give(FILE *file, const Words &words) { fwrite(words.data(), sizeof(uint32_t), words.size(), file); }

struct Stream {
    size_t width, offset;  // In words.
    size_t count = 0, moved = 0;
    Words payloads;
};

std::vector<Stream> streams(FILE *jobs, size_t count, size_t offset) {
    std::vector<Stream> found;
    for (const size_t width : take(jobs, count)) {
        found.push_back({width, offset});
        offset += width;
    }
    return found;
}

// As in `Feed`: beside a verdict, the other outputs have their counts once for each acceptance.
bool is_complete(const std::vector<Stream> &outputs, uint32_t verdict) {
    size_t accepted = 1;
    if (verdict != NO_VERDICT) {
        const Words &given = outputs[verdict].payloads;
        accepted = std::count(given.begin(), given.end(), 1);
    }
    for (size_t k = 0; k < outputs.size(); k++)
        if (outputs[k].moved < outputs[k].count * (k == verdict ? 1 : accepted)) return false;
    return true;
}

void offer(Vbench &top, const std::vector<Stream> &inputs) {
    top.i[0] = 0;
    for (size_t k = 0; k < inputs.size(); k++) {
        const Stream &s = inputs[k];
        if (s.moved == s.count) continue;
        top.i[0] |= 1 << k;
        std::copy_n(&s.payloads[s.moved * s.width], s.width, &top.i[s.offset]);
    }
}

// Notes what the coming edge moves. Returns a bit for each of those streams, the inputs first.
uint32_t transfer(Vbench &top, std::vector<Stream> &inputs, std::vector<Stream> &outputs) {
    const uint32_t taken = top.i[0] & top.o[READY];
    for (size_t k = 0; k < inputs.size(); k++) inputs[k].moved += taken >> k & 1;
    for (size_t k = 0; k < outputs.size(); k++) {
        Stream &s = outputs[k];
        if (!(top.o[VALID] >> k & 1)) continue;
        s.payloads.insert(s.payloads.end(), &top.o[s.offset], &top.o[s.offset] + s.width);
        s.moved++;
    }
    return taken | top.o[VALID] << inputs.size();
}

void set_clock(Vbench &top, bool level) {
    top.clk = level;
    top.eval();
}

void reset(Vbench &top) {
    std::fill_n(&top.i[0], sizeof top.i / sizeof top.i[0], 0);
    top.rst = 1;
    for (int k = 0; k < 2 * RESET_CYCLES; k++) set_clock(top, k % 2);
    top.rst = 0;
}

}  // namespace

int main(int argc, char **argv) {
    FILE *jobs = argc == 3 ? fopen(argv[1], "rb") : nullptr;
    FILE *outcomes = jobs ? fopen(argv[2], "wb") : nullptr;
    if (!outcomes) return perror("usage: switching JOBS OUTCOMES"), EXIT_FAILURE;

    VerilatedContext context;
    context.threads(1);
    Vbench top(&context, "bench");
    Meter meter(context);
    const Words sizes = take(jobs, 2);
    auto inputs = streams(jobs, sizes.at(0), INPUT_PAYLOADS);
    auto outputs = streams(jobs, sizes.at(1), OUTPUT_PAYLOADS);

    for (Words job; (job = take(jobs, 4)).size() == 4;) {
        const uint32_t record = job[1], verdict = job[2], limit = job[3];
        for (auto *side : {&inputs, &outputs})
            for (Stream &s : *side) s.count = take(jobs, 1).at(0), s.moved = 0, s.payloads.clear();
        for (Stream &s : inputs) s.payloads = take(jobs, s.count * s.width);
        if (job[0]) reset(top);

        Words trace;
        if (record) meter.switches();
        for (uint32_t cycle = 0; cycle < limit && !is_complete(outputs, verdict); cycle++) {
            offer(top, inputs);
            set_clock(top, 0);
            const uint32_t stages = top.o[ACTIVITY] | transfer(top, inputs, outputs) << 16;
            set_clock(top, 1);
            if (record) trace.insert(trace.end(), {meter.switches(), stages});
        }

        give(outcomes, {is_complete(outputs, verdict)});
        for (const Stream &s : outputs) give(outcomes, {uint32_t(s.moved)});
        give(outcomes, {uint32_t(trace.size() / 2)});
        for (const Stream &s : outputs) give(outcomes, s.payloads);
        give(outcomes, trace);
    }
    return ferror(outcomes) || fclose(outcomes) ? (perror(argv[2]), EXIT_FAILURE) : EXIT_SUCCESS;
}
