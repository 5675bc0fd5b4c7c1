// Does the jobs of jobs.h on thousands of copies of a netlist at once, with a bit for each copy in
// every net. The copies must keep in step, so most nets are the same in all, and those cost little.
// A gate is only evaluated when one of its operands has changed.
//
// The input begins with seven sizes: the words of `i`, of `o` and of its seen part, and those of
// four tables. The tables follow:
//   nets:     each one's kind and three operands. Its operands come before it.
//   inputs:   each one's net, its bit in `i`, and whether it is wide.
//   outputs:  the same for `o`.
//   probes:   the nets whose switches count.
// A wide bit is followed by those of the other copies. A cycle's switches are 16 bits for each copy.

#include <cstring>
#include <memory>

#include "jobs.h"

#ifdef __x86_64__
#define WIDEST_REGISTERS __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_REGISTERS
#endif

namespace {

constexpr size_t COPIES = 4096, COUNT_BITS = 16;

using Chunk = uint64_t __attribute__((vector_size(64)));
constexpr size_t CHUNKS = COPIES / 8 / sizeof(Chunk);
struct alignas(sizeof(Chunk)) Bits {
    Chunk chunks[CHUNKS];
};

// Twice the number of a slot of `Store`, plus 1 for the inverse of its bits. Slot 0 has zeros, so
// the values 0 and 1 are those that all copies share.
using Value = uint32_t;

bool is_shared(Value value) { return value < 2; }
uint64_t inversion(Value value) { return -uint64_t(value & 1); }

// Bits that never change, for as long as anything holds them.
class Store {
  public:
    explicit Store(size_t size) : slots(new Bits[size]), holders(size) {
        slots[0] = {}, holders[0] = 1u << 31;
        while (--size) unused.push_back(size);
    }

    const Bits &operator[](Value value) const { return slots[value / 2]; }

    // The value whose chunks `fill` gives. It lasts until the next one, unless it is held.
    template <typename Fill>
    Value make(Fill fill) {
        Chunk any = {}, all = ~any, *const chunks = slots[unused.back()].chunks;
        for (size_t k = 0; k < CHUNKS; k++) {
            Chunk made;
            fill(k, made);
            chunks[k] = made, any |= made, all &= made;
        }
        if (any[0] && ~all[0]) return 2 * unused.back();
        uint64_t ones = 0, zeros = 0;
        for (size_t k = 0; k < sizeof any / sizeof any[0]; k++) ones |= any[k], zeros |= ~all[k];
        return ones && zeros ? 2 * unused.back() : !zeros;
    }

    void hold(Value &holder, Value value) {
        if (!holders[value / 2]++) unused.pop_back();
        if (!--holders[holder / 2]) unused.push_back(holder / 2);
        holder = value;
    }

    Value sum(Value a, Value b) {
        if (is_shared(a) || is_shared(b) || a / 2 == b / 2) return a ^ b;
        const Chunk *x = (*this)[a].chunks, *y = (*this)[b].chunks;
        return make([=](size_t k, Chunk &made) { made = x[k] ^ y[k]; }) ^ (a ^ b) % 2;
    }

    Value choice(Value by, Value zero, Value one) {
        if (is_shared(by) || zero == one) return by == 1 ? one : zero;
        if (is_shared(zero) && is_shared(one)) return by ^ zero;
        if (by & 1) std::swap(zero, one);
        const Chunk *s = (*this)[by].chunks, *x = (*this)[zero].chunks, *y = (*this)[one].chunks;
        return make([=](size_t k, Chunk &made) {
            made = (~s[k] & (x[k] ^ inversion(zero))) | (s[k] & (y[k] ^ inversion(one)));
        });
    }

  private:
    std::unique_ptr<Bits[]> slots;
    Words holders, unused;
};

// Counts ones for each copy, with full adders. Each place of the sum may have an addend waiting.
class Tally {
  public:
    void add(Bits &bits, size_t place = 0) {
        for (; place < COUNT_BITS; place++) {
            if (!((waiting ^= 1 << place) >> place & 1)) {
                for (size_t k = 0; k < CHUNKS; k++) {
                    const Chunk a = sum[place].chunks[k], b = addends[place].chunks[k], c = bits.chunks[k];
                    sum[place].chunks[k] = a ^ b ^ c, bits.chunks[k] = (a & b) | (c & (a | b));
                }
            } else {
                addends[place] = bits;
                return;
            }
        }
    }

    // Adds the sums to `counts`.
    void finish(uint16_t *counts) {
        for (size_t place = 0; place < COUNT_BITS; place++) {
            if (Bits zeros = {}; waiting >> place & 1) add(zeros, place);
            const auto *bytes = reinterpret_cast<const uint8_t *>(&sum[place]);
            for (size_t k = 0; k < COPIES / 8; k++) {
                using Eight = uint16_t __attribute__((vector_size(16), may_alias, aligned(2)));
                const Eight ones = Eight((Eight{1, 2, 4, 8, 16, 32, 64, 128} & bytes[k]) != 0);
                reinterpret_cast<Eight *>(counts)[k] += ones & uint16_t(1 << place);
            }
        }
    }

  private:
    Bits sum[COUNT_BITS] = {}, addends[COUNT_BITS];
    uint32_t waiting = 0;
};

// A source is an input, a constant or a flip-flop, and has only its first value. A `NEXT` is the
// input of a flip-flop, which is its second operand.
enum Gate { SOURCE, SUM, CHOICE, NEXT };
struct Net {
    uint32_t kind, a, b, c;
};
struct Pin {
    uint32_t net, bit, is_wide;
};

template <typename Row>
std::vector<Row> table(size_t words) {
    std::vector<Row> rows(words * sizeof(uint32_t) / sizeof(Row));
    rows.resize(fread(rows.data(), sizeof(Row), rows.size(), stdin));
    return rows;
}

class Model {
    Words in, out;

  public:
    uint32_t *const i = in.data(), *const o = out.data();
    const size_t seen;

    explicit Model(const Words &sizes)
        : in(sizes.at(0)), out(sizes.at(1)), seen(sizes.at(2)), nets(table<Net>(sizes.at(3))),
          inputs(table<Pin>(sizes.at(4))), outputs(table<Pin>(sizes.at(5))), probes(take(sizes.at(6))),
          store(nets.size() + probes.size() + 2), values(nets.size()), before(probes.size()),
          stale(nets.size() / 64 + 1) {
        std::vector<Words> users(nets.size());
        for (uint32_t k = 0; k < nets.size(); k++) {
            const auto [kind, a, b, c] = nets[k];
            if (kind == SOURCE) {
                values[k] = a;
                continue;
            }
            for (const uint32_t operand : kind == NEXT ? Words{a} : Words{a, b, c}) users[operand].push_back(k);
            stale[k / 64] |= uint64_t(1) << k % 64;
        }
        for (const Words &own : users) {
            first_user.push_back(all_users.size());
            all_users.insert(all_users.end(), own.begin(), own.end());
        }
        first_user.push_back(all_users.size());
    }

    WIDEST_REGISTERS void set_clock(bool level) {
        if (level) {
            for (const uint32_t k : moving) store.hold(values[k], values[nets[k].a]);
            for (const uint32_t k : moving) set(nets[k].b, values[k]);
            moving.clear();
        } else {
            for (const Pin &pin : inputs) set(pin.net, read(pin));
        }
        settle();
        if (!level) std::for_each(outputs.begin(), outputs.end(), [&](const Pin &pin) { write(pin); });
    }

    bool is_in_step() const { return in_step; }

    WIDEST_REGISTERS void measure(Words *trace) {
        Tally tally;
        uint16_t shared = 0, counts[COPIES];
        for (size_t k = 0; k < probes.size(); k++) {
            const Value now = values[probes[k]], then = before[k];
            if (now == then) continue;
            if (now / 2 == then / 2) {
                shared++;
            } else if (trace) {
                Bits switched;
                for (size_t j = 0; j < CHUNKS; j++)
                    switched.chunks[j] = store[now].chunks[j] ^ store[then].chunks[j] ^ inversion(now ^ then);
                tally.add(switched);
            }
            store.hold(before[k], now);
        }
        if (!trace) return;
        std::fill_n(counts, COPIES, shared);
        tally.finish(counts);
        trace->resize(trace->size() + COPIES / 2);
        memcpy(&*trace->end() - COPIES / 2, counts, sizeof counts);
    }

  private:
    void set(uint32_t net, Value value) {
        if (values[net] == value) return;
        store.hold(values[net], value);
        for (uint32_t k = first_user[net]; k < first_user[net + 1]; k++)
            stale[all_users[k] / 64] |= uint64_t(1) << all_users[k] % 64;
    }

    void settle() {
        for (size_t word = 0; word < stale.size(); word++)
            while (stale[word]) {
                const uint32_t k = 64 * word + __builtin_ctzll(stale[word]);
                const auto [kind, a, b, c] = nets[k];
                stale[word] &= stale[word] - 1;
                if (kind == SUM) set(k, store.sum(values[a], values[b]));
                if (kind == CHOICE) set(k, store.choice(values[a], values[b], values[c]));
                if (kind == NEXT) moving.push_back(k);
            }
    }

    Value read(const Pin &pin) {
        const uint32_t *word = i + pin.bit / 32;
        if (!pin.is_wide) return *word >> pin.bit % 32 & 1;
        return store.make([=](size_t k, Chunk &made) {
            memcpy(&made, word + k * sizeof made / sizeof *word, sizeof made);
        });
    }

    void write(const Pin &pin) {
        const Value value = values[pin.net];
        uint32_t *word = o + pin.bit / 32;
        if (pin.is_wide) {
            memcpy(word, &store[value], sizeof(Bits));
            for (size_t k = 0; k < COPIES / 32; k++) word[k] ^= inversion(value);
        } else {
            in_step &= is_shared(value);
            *word = (*word & ~(1u << pin.bit % 32)) | (value & 1) << pin.bit % 32;
        }
    }

    const std::vector<Net> nets;
    const std::vector<Pin> inputs, outputs;
    const Words probes;
    Store store;
    std::vector<Value> values, before;
    std::vector<uint64_t> stale;
    Words first_user, all_users, moving;
    bool in_step = true;
};

}  // namespace

int main() {
    Model model(take(7));
    return serve(model);
}
