// Does jobs with a `Harness`, by the rules of cores/sim/driver.py, and notes the bits that switch.
//
// It reads and writes 32-bit words. A payload takes whole words.
//   Input:   ports, patience, whether the masks are zero, where `trigger` and `activity` are, the
//            length of the rests, the state of Python's generator for the masks, those rests, and
//            each port's kind, steadiness, place, payload's place and width. Then for each job:
//            record, each port's count and what may be left, and the inputs' payloads.
//   Output:  for each job: its fault, its cycles and how many were recorded, each port's words that
//            are due and words given, the vector `o`, those words, and for each recorded cycle its
//            stages and its switches.
//
// A `Model` has the vectors `i` and `o`, the `seen` part of that, `set_clock`, `is_in_step`, and
// `measure`, which takes the switches since its last call, and appends them to any trace.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <random>
#include <vector>

using Words = std::vector<uint32_t>;

enum Kind { INPUT, OUTPUT, MASK, SIGNAL };
enum Fault { NONE, STOPPED, OUT_OF_STEP, WITHDRAWN };  // To the last is added the port's number.
constexpr uint32_t NOWHERE = 0;
constexpr int ACTIVITY_BITS = 16, WARY_BIT = 31;

inline Words take(size_t count) {
    Words words(count);
    words.resize(fread(words.data(), sizeof(uint32_t), count, stdin));
    return words;
}

inline void give(const Words &words) { fwrite(words.data(), sizeof(uint32_t), words.size(), stdout); }

// Python has the same one, so a trial has the same masks in both simulators.
inline std::mt19937 generator() {
    struct {
        using result_type = uint32_t;
        void generate(uint32_t *start, uint32_t *end) { std::copy_n(take(end - start).begin(), end - start, start); }
    } state;
    return std::mt19937(state);
}

struct Lane {
    uint32_t kind, steady, place, payload, width;
    std::deque<Words> queue;
    Words given, offered;
    bool waiting = false;
    int32_t due = 0, left = 0;

    size_t size() const { return std::max(1u, (width + 31) / 32); }
};

template <typename Model>
class Run {
  public:
    Run(Model &top, const Words &header)
        : top(top), patience(header.at(1)), random(generator()),
          zero_masks(header.at(2)), trigger(header.at(3)), activity(header.at(4)),
          rests(take(header.at(5))) {
        while (lanes.size() < header.at(0)) {
            const Words port = take(5);
            lanes.push_back({port.at(0), port.at(1), port.at(2), port.at(3), port.at(4)});
            if (port[0] == MASK) refresh(lanes.back());
        }
        top.set_clock(0);
    }

    // Reads the rest of a job, does it, and writes its outcome. Returns whether it went well.
    bool work(bool record) {
        begin();
        Words trace;
        uint32_t cycles = 0, recorded = 0;
        if (record) top.measure(nullptr);
        for (; !fault && !is_complete(); cycles++) {
            drive();
            top.set_clock(0);
            const bool triggered = trigger == NOWHERE || top.o[trigger];
            const uint32_t stages = transfer() << ACTIVITY_BITS | (activity == NOWHERE ? 0 : top.o[activity]);
            top.set_clock(1);
            if (record && triggered) trace.push_back(stages), recorded++;
            if (record) top.measure(triggered ? &trace : nullptr);
        }
        give({fault, cycles, recorded});
        for (const Lane &lane : lanes) give({uint32_t(lane.due), uint32_t(lane.given.size())});
        give(Words(top.o, top.o + top.seen));
        for (const Lane &lane : lanes) give(lane.given);
        give(trace);
        return !fault;
    }

  private:
    void begin() {
        std::vector<uint32_t> counts;
        for (Lane &lane : lanes) {
            const Words asked = take(2);
            counts.push_back(asked.at(0));
            lane.due += asked[0], lane.left = asked.at(1), lane.given.clear();
        }
        for (size_t k = 0; k < lanes.size(); k++)
            while (lanes[k].kind == INPUT && counts[k]--) lanes[k].queue.push_back(take(lanes[k].size()));
    }

    bool is_complete() const {
        return std::all_of(lanes.begin(), lanes.end(), [](auto &lane) { return lane.due <= lane.left; });
    }

    void refresh(const Lane &lane) {
        top.i[lane.place] = 1;
        for (size_t k = 0; k < lane.size(); k++) top.i[lane.payload + k] = zero_masks ? 0 : random();
    }

    void drive() {
        const uint32_t resting = rests[clock++ % rests.size()];
        for (size_t k = 0; k < lanes.size(); k++) {
            Lane &lane = lanes[k];
            const bool willing = lane.due > 0 && !(k < WARY_BIT && resting >> k & 1);
            const bool wary = resting >> WARY_BIT && !top.o[lane.place];
            if (lane.kind == OUTPUT) top.i[lane.place] = lane.steady || (willing && !wary);
            if (lane.kind == MASK && lane.waiting) refresh(lane);
            if (lane.kind != INPUT) continue;
            top.i[lane.place] = lane.waiting |= willing;
            for (size_t j = 0; lane.due && j < lane.size(); j++)
                top.i[lane.payload + j] = lane.queue.front()[j] ^ (lane.waiting ? 0 : ~0u);
        }
    }

    // Notes what the coming edge moves. Returns a bit for each of those ports.
    uint32_t transfer() {
        uint32_t moves = 0;
        bool moved = false, held = false;
        for (size_t k = 0; k < lanes.size(); k++) {
            Lane &lane = lanes[k];
            const bool theirs = top.o[lane.place], fires = theirs && top.i[lane.place];
            const uint32_t *word = &top.o[lane.payload];
            if (lane.kind == MASK) lane.waiting = fires;
            if (lane.kind == INPUT) {
                if (fires) lane.queue.pop_front(), lane.waiting = false;
                held |= lane.due > 0 && !lane.waiting;
            } else if (lane.kind == OUTPUT) {
                if (lane.waiting && !(theirs && std::equal(word, word + lane.size(), lane.offered.begin())))
                    fault = WITHDRAWN + k;
                else if (fires)
                    lane.given.insert(lane.given.end(), word, word + lane.size());
                held |= lane.waiting = theirs && !fires && lane.due > 0;
                if (lane.waiting) lane.offered.assign(word, word + lane.size());
            } else {
                continue;
            }
            if (fires) moved |= lane.due-- > 0, moves |= k < 32 ? 1u << k : 0;
        }
        idle = moved ? 0 : idle + !held;
        if (idle >= patience) fault = STOPPED;
        if (!top.is_in_step()) fault = OUT_OF_STEP;
        return moves;
    }

    Model &top;
    const uint32_t patience;
    std::mt19937 random;
    const uint32_t zero_masks, trigger, activity;
    const Words rests;
    std::vector<Lane> lanes;
    uint64_t clock = 0;
    uint32_t idle = 0, fault = NONE;
};

// Does all jobs, up to the first with a fault. Returns the program's exit status.
template <typename Model>
int serve(Model &top) {
    Run<Model> run(top, take(6));
    for (Words job; !(job = take(1)).empty() && run.work(job[0]);) continue;
    return ferror(stdout) || fclose(stdout) ? (perror("switching"), EXIT_FAILURE) : EXIT_SUCCESS;
}
