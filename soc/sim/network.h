// Joins a Cable to this computer: to a UDP socket on loopback, or to a file that carries frames.
#pragma once

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "ethernet.h"

class Network {
  public:
    // The SoC gets the address `ip` and `port`, whose first bytes are their lowest. If there is a
    // `log_path`, that file gets a line for each frame: < or > for one that is sent to the SoC or
    // has come from it, the time in nanoseconds, and its length.
    Network(Vsoc &soc, int fd, uint32_t ip, uint16_t port, const char *log_path)
        : fd(fd), soc(soc), log(*log_path ? fopen(log_path, "w") : nullptr) {
        if (*log_path && !log) perror(log_path), exit(EXIT_FAILURE);
        soc.ethernet_ip = ip, soc.ethernet_port = port, soc.ethernet_up = 1;
        fcntl(fd, F_SETFL, O_NONBLOCK);
        int domain = 0;
        socklen_t size = sizeof domain;
        getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &size);
        carries_frames = domain != AF_INET;
    }

    // For one cycle of the SoC. Returns whether a frame is under way.
    bool tick(uint64_t system_hz) {
        if (++cycles % LOOK_CYCLES == 0)
            while (receive()) {}
        cable.tick(soc, system_hz);
        for (; !cable.output.empty(); cable.output.pop_front()) forward(cable.output.front());
        return cable.is_busy();
    }

  private:
    static constexpr uint64_t ROUND_TRIP = Cable::HZ / 10'000;  // All of it is on the way in.
    static constexpr int LOOK_CYCLES = 32;
    static constexpr size_t LONGEST = 1 << 16, TO_IP = 30, PORTS = 34, PAYLOAD = 42;

    const int fd;
    Vsoc &soc;
    FILE *log;
    Cable cable;
    bool carries_frames;
    uint64_t cycles = 0;

    template <typename Number> static std::string bytes_of(Number number) {
        return {reinterpret_cast<const char *>(&number), sizeof number};
    }

    void note(char direction, const std::string &frame) {
        if (!log) return;
        fprintf(log, "%c %llu %zu\n", direction, 8ull * cable.now, frame.size());
        fflush(log);
    }

    bool receive() {
        static char data[LONGEST];
        sockaddr_in from;
        socklen_t size = sizeof from;
        const ssize_t count = carries_frames ? read(fd, data, LONGEST)
                                             : recvfrom(fd, data, LONGEST, 0, (sockaddr *)&from, &size);
        if (count <= 0) return false;
        const auto frame = (carries_frames ? "" : headers(from, count)) + std::string(data, count);
        note('<', frame);
        cable.send(frame, cable.now + ROUND_TRIP);
        return true;
    }

    // Their checksums are left out, since the SoC reads neither.
    std::string headers(const sockaddr_in &from, uint16_t count) const {
        using namespace std::string_literals;
        const auto own_ip = bytes_of(uint32_t(soc.ethernet_ip)), their_ip = bytes_of(from.sin_addr);
        return "\2\0"s + own_ip + "\2\1"s + their_ip + "\x08\0\x45\0"s + bytes_of(htons(count + 28))
             + "\0\0\0\0\x40\x11\0\0"s + their_ip + own_ip + bytes_of(from.sin_port)
             + bytes_of(uint16_t(soc.ethernet_port)) + bytes_of(htons(count + 8)) + "\0\0"s;
    }

    void forward(const std::string &frame) {
        note('>', frame);
        if (carries_frames) return void(write(fd, frame.data(), frame.size()));
        sockaddr_in to = {AF_INET};
        frame.copy(reinterpret_cast<char *>(&to.sin_addr), sizeof to.sin_addr, TO_IP);
        frame.copy(reinterpret_cast<char *>(&to.sin_port), sizeof to.sin_port, PORTS + 2);
        sendto(fd, frame.data() + PAYLOAD, frame.size() - PAYLOAD, 0, (sockaddr *)&to, sizeof to);
    }
};
