// The clocks of the modules that simulated_soc.py writes.
#pragma once

#include <cstdint>

#include "Vsoc.h"

constexpr int RESET_CYCLES = 8;

struct Rates {
    uint64_t system_hz, engine_hz;
};

inline void nothing() {}

// One cycle of an engine, between the SoC's ports `to` and `from` it.
template <typename Engine, typename Inputs, typename Outputs>
void tick_engine(Engine &engine, const Inputs &to, Outputs &from, void after_edge() = nothing) {
    engine.clk = 0;
    engine.eval();
    after_edge();
    engine.i = to;
    engine.clk = 1;
    engine.eval();
    after_edge();
    from = engine.o;
}

// One cycle of the SoC, in which `before_edge` may read its outputs. For each cycle of the engines
// that begins within it, `tick_engines` gets a bit for each engine that is awake. The SoC's side of
// their ports has the edge first, because an engine samples its inputs from their new state.
template <typename Sampler, typename Engines>
void tick_soc(Vsoc &soc, Rates rates, Sampler before_edge, Engines tick_engines) {
    static uint64_t phase;
    soc.clk = soc.engine_clk = 0;
    soc.eval();
    before_edge();
    soc.clk = 1;
    soc.eval();
    phase += soc.two_clocks ? rates.engine_hz : rates.system_hz;
    for (; phase >= rates.system_hz; phase -= rates.system_hz) {
        const int awake = soc.awake;
        if (awake && soc.two_clocks) {
            if (soc.engine_clk) soc.engine_clk = 0, soc.eval();
            soc.engine_clk = 1;
            soc.eval();
        }
        tick_engines(awake);
    }
}
