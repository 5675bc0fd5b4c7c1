// The cable on the pins of ethernet.py's PHY: a byte in each cycle of 125 MHz, in either direction.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "Vsoc.h"

class Cable {
  public:
    static constexpr uint64_t HZ = 125'000'000;
    uint64_t now = 0;  // In its own cycles.
    std::deque<std::string> output;  // The sound frames that the SoC has sent, less their checksums.

    // Sends a frame, no sooner than at `due`. Its checksum is wrong if it is `damaged`.
    void send(std::string frame, uint64_t due, bool damaged = false) {
        if (frame.size() < SHORTEST) frame.resize(SHORTEST);
        input.push_back({due, PREAMBLE + frame + checksum(frame)});
        input.back().bytes.back() ^= damaged;
    }

    bool is_busy() const { return !input.empty() || !leaving.empty(); }

    // Gives the PHY its cycles that begin within one of the SoC's.
    void tick(Vsoc &soc, uint64_t system_hz) {
        for (phase += HZ; phase >= system_hz; phase -= system_hz, now++) {
            soc.ethernet_clk = 0;
            give(soc);
            soc.eval();
            take(soc);
            soc.ethernet_clk = 1;
            soc.eval();
        }
    }

  private:
    static constexpr size_t SHORTEST = 60, CHECKSUM = 4, GAP = 12;
    inline static const std::string PREAMBLE = "\x55\x55\x55\x55\x55\x55\x55\xd5";

    struct Frame {
        uint64_t due;
        std::string bytes;
    };
    std::deque<Frame> input;
    std::string leaving;
    uint64_t phase = 0, given = 0, may_give = 0, may_take = 0;

    static std::string checksum(const std::string &frame) {
        uint32_t crc = ~0u;
        for (const uint8_t byte : frame) {
            crc ^= byte;
            for (int k = 0; k < 8; k++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
        return {char(~crc), char(~crc >> 8), char(~crc >> 16), char(~crc >> 24)};
    }

    void give(Vsoc &soc) {
        soc.ethernet_rx_valid = !input.empty() && now >= input.front().due && now >= may_give;
        soc.ethernet_rx_last = soc.ethernet_rx_valid && given + 1 == input.front().bytes.size();
        soc.ethernet_rx_data = soc.ethernet_rx_valid ? input.front().bytes[given++] : 0;
        if (!soc.ethernet_rx_last) return;
        input.pop_front();
        given = 0;
        may_give = now + 1 + GAP;
    }

    // As a network card would, it drops a frame that is damaged, too short or too early.
    void take(const Vsoc &soc) {
        if (soc.ethernet_tx_valid) return leaving.push_back(now >= may_take ? soc.ethernet_tx_data : 0);
        if (leaving.empty()) return;
        if (leaving.size() >= PREAMBLE.size() + SHORTEST + CHECKSUM) {
            const auto frame = leaving.substr(PREAMBLE.size(), leaving.size() - PREAMBLE.size() - CHECKSUM);
            if (leaving == PREAMBLE + frame + checksum(frame)) output.push_back(frame);
        }
        leaving.clear();
        may_take = now + GAP;
    }
};
