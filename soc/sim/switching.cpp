// Does the jobs of jobs.h under Verilator. A cycle's switches are one word.

#include <cstring>
#include <map>

#include "Vbench.h"
#include "jobs.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {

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

class Model {
    Vbench top;
    Meter meter;

  public:
    uint32_t *const i = &top.i[0], *const o = &top.o[0];
    const size_t seen = sizeof top.o / sizeof *o;

    explicit Model(VerilatedContext &context) : top(&context, "bench"), meter(context) {
        std::fill_n(i, sizeof top.i / sizeof *i, 0);
    }

    void set_clock(bool level) {
        top.clk = level;
        top.eval();
    }

    bool is_in_step() const { return true; }

    void measure(Words *trace) {
        const uint32_t count = meter.switches();
        if (trace) trace->push_back(count);
    }
};

}  // namespace

int main() {
    VerilatedContext context;
    context.threads(1);
    Model model(context);
    return serve(model);
}
