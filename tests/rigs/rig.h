// What both rigs share: a model's marked variables, and a dialogue of one line each way.
#pragma once

#include <cstdint>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "verilated.h"
#include "verilated_syms.h"

struct Variable {
    std::string name;
    uint8_t *data;
    size_t word_bytes, words;
    int width;

    uint64_t word(size_t index = 0) const {
        uint64_t value = 0;
        memcpy(&value, data + index * word_bytes, std::min<size_t>(word_bytes, 8));
        return value;
    }
};

// Verilator has renamed this between its versions.
template <typename T> auto width_of(const T &var, int) -> decltype(int(var.entBits())) {
    return var.entBits();
}
template <typename T> int width_of(const T &var, long) { return var.packed().elements(); }

inline std::vector<Variable> variables_of(VerilatedContext &context) {
    std::vector<Variable> found;
    for (const auto &[path, scope] : *context.scopeNameMap()) {
        if (!scope->varsp()) continue;
        for (const auto &[name, var] : *scope->varsp()) {
            found.push_back({std::string(path) + "." + name, static_cast<uint8_t *>(var.datap()),
                             var.entSize(), var.totalSize() / var.entSize(), width_of(var, 0)});
        }
    }
    return found;
}

// A running hash of what an observer sees.
struct Trace {
    uint64_t hash = 0;
    void add(uint64_t value) {
        hash = (hash ^ value) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
};

inline std::string from_hex(const std::string &text) {
    std::string bytes;
    for (size_t k = 0; k + 1 < text.size(); k += 2) bytes += std::stoi(text.substr(k, 2), 0, 16);
    return bytes;
}

inline std::string to_hex(std::string_view bytes) {
    std::string text;
    for (const uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

template <typename T = uint64_t> T take(std::istream &in) {
    T value{};
    in >> value;
    return value;
}

// Answers requests until the input ends. `other` takes those that are not about variables.
template <typename Handler> void serve(std::vector<Variable> &variables, Handler other) {
    for (std::string line; std::getline(std::cin, line); std::cout << std::endl) {
        std::istringstream in(line);
        const auto request = take<std::string>(in);
        if (request == "variables") {
            for (const auto &v : variables) std::cout << v.name << ' ' << v.width << ' ' << v.words << '\t';
        } else if (request == "dump") {
            const size_t skipped = take(in);
            for (const auto &v : variables) {
                std::string_view bytes(reinterpret_cast<char *>(v.data), v.word_bytes * v.words);
                if (bytes.size() >= 1 << 20) bytes.remove_prefix(skipped);
                std::cout << std::hash<std::string_view>()(bytes) << ' ';
            }
        } else if (request == "peek") {
            const auto &v = variables.at(take(in));
            std::cout << v.word(take(in));
        } else if (request == "flip") {
            const auto &v = variables.at(take(in));
            const size_t word = take(in), bit = take(in);
            v.data[word * v.word_bytes + bit / 8] ^= 1 << bit % 8;
        } else {
            other(request, in);
        }
    }
}
