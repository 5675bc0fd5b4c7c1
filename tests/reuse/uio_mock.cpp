// Stands in for the UIO device of examples/uio.c, with an exported module under Verilator.
//
// The device is a plain file: a page of registers, and then the engine's memory. The linker wraps
// the example's two functions, so that each word that they move goes over the module's bus.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "Vtop.h"

namespace {

constexpr uint32_t BASE = 0x50000000;

void require(bool holds, const char *otherwise) {
    if (holds) return;
    printf("the mock: %s\n", otherwise);
    exit(1);
}

template <class Top, class = void> constexpr bool is_axi = false;
template <class Top> constexpr bool is_axi<Top, std::void_t<decltype(Top::m_axi_rdata)>> = true;

template <class Top> class Device {
public:
    volatile uint32_t *registers;

    Device() {
        int file = open(getenv("UIO_DEVICE"), O_RDWR);
        size_t size = lseek(file, 0, SEEK_END);
        void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        require(start != MAP_FAILED, "there is no file");
        registers = static_cast<uint32_t *>(start);
        memory = static_cast<uint8_t *>(start) + page, memory_bytes = size - page;
        top.base = BASE, top.noise_valid = 1, top.rst = 1;
        for (int k = 0; k < 8; k++) tick();
        top.rst = 0;
    }

    uint32_t transfer(bool write, uint32_t offset, uint32_t word) {
        if constexpr (is_axi<Top>) {
            top.s_axi_awaddr = top.s_axi_araddr = offset, top.s_axi_wdata = word;
            top.s_axi_wstrb = 15, top.s_axi_bready = top.s_axi_rready = 1;
            top.s_axi_awvalid = top.s_axi_wvalid = write, top.s_axi_arvalid = !write;
            while (!top.s_axi_bvalid && !top.s_axi_rvalid) {
                bool aw = top.s_axi_awready, w = top.s_axi_wready, ar = top.s_axi_arready;
                tick();
                top.s_axi_awvalid &= !aw, top.s_axi_wvalid &= !w, top.s_axi_arvalid &= !ar;
            }
            require(!(write ? top.s_axi_bresp : top.s_axi_rresp), "the slave refused an access");
            word = top.s_axi_rdata;
            tick();
        } else {
            top.s_wb_adr = offset / 4, top.s_wb_dat_w = word, top.s_wb_we = write;
            top.s_wb_sel = 15, top.s_wb_cyc = top.s_wb_stb = 1;
            while (!top.s_wb_ack) tick();
            word = top.s_wb_dat_r;
            tick();
            top.s_wb_cyc = top.s_wb_stb = 0;
        }
        return word;
    }

private:
    const size_t page = sysconf(_SC_PAGESIZE);
    VerilatedContext context;
    Top top{&context};
    uint8_t *memory;
    size_t memory_bytes;
    std::mt19937 noise;

    uint8_t *at(uint32_t address) {
        require(address - BASE < memory_bytes, "the master left its memory");
        return memory + (address - BASE);
    }

    // The memory takes a request at each edge, and answers it in the next cycle.
    void tick() {
        top.noise_data = noise(), top.clk = 0;
        top.eval();
        if constexpr (is_axi<Top>) {
            bool reads = top.m_axi_arvalid, writes = top.m_axi_awvalid;
            uint32_t from = top.m_axi_araddr;
            if (writes) memcpy(at(top.m_axi_awaddr), &top.m_axi_wdata, sizeof top.m_axi_wdata);
            edge();
            if (reads) memcpy(&top.m_axi_rdata, at(from), sizeof top.m_axi_rdata);
            top.m_axi_rvalid = top.m_axi_rlast = reads, top.m_axi_bvalid = writes;
            top.m_axi_arready = top.m_axi_awready = top.m_axi_wready = 1;
        } else {
            constexpr size_t bytes = sizeof top.m_wb_dat_w;
            bool asks = top.m_wb_cyc && top.m_wb_stb && !top.m_wb_ack;
            uint32_t address = top.m_wb_adr * bytes;
            if (asks && top.m_wb_we) memcpy(at(address), &top.m_wb_dat_w, bytes);
            edge();
            if (asks) memcpy(&top.m_wb_dat_r, at(address), bytes);
            top.m_wb_ack = asks;
        }
    }

    void edge() {
        top.clk = 1;
        top.eval();
    }
};

// The example calls before main(), and so maybe before this file's own constructors.
Device<Vtop> &device() {
    static auto *only = new Device<Vtop>;
    return *only;
}

}  // namespace

extern "C" {

uint32_t __real_litepqc_read(uintptr_t address);
void __real_litepqc_write(uintptr_t address, uint32_t value);

uint32_t __wrap_litepqc_read(uintptr_t address) {
    uint32_t offset = address % 256;
    device().registers[offset / 4] = device().transfer(false, offset, 0);
    return __real_litepqc_read(address);
}

void __wrap_litepqc_write(uintptr_t address, uint32_t value) {
    uint32_t offset = address % 256;
    __real_litepqc_write(address, value);
    device().transfer(true, offset, device().registers[offset / 4]);
}

// Its bytes count up, so that the test can work out every answer.
ssize_t __wrap_getrandom(uint8_t *bytes, size_t, unsigned) {
    static uint8_t next;
    *bytes = next++;
    return 1;
}
}
