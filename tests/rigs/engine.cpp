// An engine and its memory, driven by engine.py.

#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <random>
#include <set>

#include "Vbench.h"
#include "rig.h"

namespace {

using Word = std::remove_reference_t<decltype(Vbench::response)>;

struct Request {
    bool write;
    uint64_t address;
    Word data;
};

VerilatedContext context;
Vbench top(&context, "bench");
std::string memory, noise;
size_t word_bytes;
std::deque<Request> queue;
std::minstd_rand random_bits;
unsigned stall;  // In 256ths.
bool only_memory;

const Variable *watched;
uint64_t watched_for;

// Of the present command.
Trace trace;
uint64_t cycles;
bool offered, finished, withdrawn, seen;
uint64_t result;
std::set<uint64_t> written, fetched;

bool stalls() { return stall && random_bits() % 256 < stall; }

void serve_memory() {
    top.idle = queue.empty();
    top.response_valid = 0;
    if (queue.empty() || stalls()) return;
    const Request request = queue.front();
    queue.pop_front();
    Word data{};
    const bool inside = (request.address + 1) * word_bytes <= memory.size();
    if (inside && request.write) memcpy(&memory[request.address * word_bytes], &request.data, word_bytes);
    if (inside) memcpy(&data, &memory[request.address * word_bytes], word_bytes);
    top.response_valid = !request.write;
    top.response = request.write ? Word{} : data;
}

void tick() {
    static Request waiting;
    static bool was_waiting;
    serve_memory();
    top.request_ready = !stalls();
    top.result_ready = only_memory || !stalls();
    top.noise_valid = !noise.empty() && !stalls();
    top.noise = top.noise_valid ? noise[0] : 0;
    top.clk = 0;
    top.eval();

    const Request request{bool(top.request_write), top.request_address, top.request_data};
    withdrawn |= was_waiting && !(top.request_valid && request.write == waiting.write &&
                                  request.address == waiting.address && !(request.data != waiting.data));
    withdrawn |= offered && !finished && !(top.result_valid && top.result == result);
    waiting = request;
    was_waiting = top.request_valid && !top.request_ready && !top.rst;
    if (top.request_valid && top.request_ready) {
        queue.push_back(request);
        (request.write ? written : fetched).insert(request.address * word_bytes);
    }
    trace.add(uint64_t(top.control) << 32 | top.request_address);
    if (watched && top.request_valid && request.write) seen |= watched->word() == watched_for;
    if (top.noise_valid && top.noise_ready) noise.erase(0, 1);
    if (top.result_valid) offered = true, result = top.result, finished = top.result_ready;
    const bool taken = top.command_valid && top.command_ready;
    cycles += !offered && (cycles || taken);

    top.clk = 1;
    top.eval();
    if (taken) top.command_valid = 0;
    top.halt = 0;
}

// A hash of all that the rest of a command depends on, if nothing stalls.
uint64_t state(const std::vector<Variable> &variables) {
    Trace all;
    const auto add = [&](const void *data, size_t size) {
        all.add(std::hash<std::string_view>()({static_cast<const char *>(data), size}));
    };
    for (const auto &v : variables) add(v.data, v.word_bytes * v.words);
    add(memory.data(), memory.size());
    for (const Request &each : queue) all.add(2 * each.address + each.write), add(&each.data, word_bytes);
    all.add(top.command_valid | offered << 1 | finished << 2 | seen << 3);
    return all.hash;
}

}  // namespace

int main() {
    auto variables = variables_of(context);
    serve(variables, [&](const std::string &request, std::istream &in) {
        if (request == "memory") {
            word_bytes = take(in);
            memory.resize(take(in));
        } else if (request == "write") {
            const size_t address = take(in);
            const auto bytes = from_hex(take<std::string>(in));
            memory.replace(address, bytes.size(), bytes);
        } else if (request == "read") {
            const size_t address = take(in);
            std::cout << to_hex(memory.substr(address, take(in)));
        } else if (request == "noise") {
            top.noise_failed = take(in);
            noise = from_hex(take<std::string>(in));
        } else if (request == "stall") {
            stall = take(in);
            only_memory = take(in);
            random_bits.seed(1);
        } else if (request == "mutant") {
            top.mutant = take(in);
        } else if (request == "watch") {
            watched = &variables.at(take(in));
            watched_for = take(in);
        } else if (request == "reset") {
            top.command_valid = 0;
            top.rst = 1;
            finished = true;
            tick();
            top.rst = 0;
        } else if (request == "abort") {
            top.halt = 1;
            tick();
        } else if (request == "start") {
            const auto bytes = from_hex(take<std::string>(in));
            memcpy(top.command.data(), bytes.data(), bytes.size());
            top.command_valid = 1;
            trace = {}, cycles = 0, written.clear(), fetched.clear();
            offered = finished = withdrawn = seen = false;
        } else if (request == "step") {
            for (auto left = take(in); left && !finished; left--) tick();
            std::cout << finished;
        } else if (request == "run") {
            for (auto left = take(in); left; left--) tick();
        } else if (request == "settle") {
            for (auto left = take(in); left && top.busy; left--) tick();
            std::cout << int(top.busy) << ' ' << int(top.has_key) << ' ' << int(top.locked);
        } else if (request == "state") {
            std::cout << state(variables);
        } else if (request == "branch") {  // The child answers this, and the parent the next "return".
            if (const pid_t child = fork()) waitpid(child, nullptr, 0);
        } else if (request == "return") {
            _exit(0);
        } else if (request == "fetched") {
            for (const auto address : fetched) std::cout << address << ' ';
        } else if (request == "report") {
            std::cout << result << ' ' << cycles << ' ' << trace.hash << ' ' << withdrawn << ' ' << seen;
            for (const auto address : written) std::cout << ' ' << address;
#ifdef WITH_COVERAGE
        } else if (request == "coverage") {
            context.coveragep()->write(take<std::string>(in).c_str());
#endif
        }
    });
}
