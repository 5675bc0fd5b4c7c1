// The SDRAM model with nothing around it. Usage: sdram_alone CHIP. It answers each line of input.
//
//   pins CKE CS_N RAS_N CAS_N WE_N BA A DQM DQ DRIVEN    Sets the pins.
//   wait PS                                              Lets time pass, with the clock as it is.
//   clock PERIOD CYCLES                                  Gives cycles that end in a rising edge.
//   data                                                 Answers with the data lines.
//   broken                                               Answers with the broken rules.

#include <iostream>

#include "sdram.h"

int main(int, char **argv) {
    Sdram sdram(argv[1]);
    Sdram::Pins pins;
    Time now = 0, edge = 0;
    bool clk = false;
    for (std::string word; std::cin >> word; std::cout << std::endl) {
        Time time, cycles;
        if (word == "pins") {
            std::cin >> pins.cke >> pins.cs_n >> pins.ras_n >> pins.cas_n >> pins.we_n;
            std::cin >> pins.ba >> pins.a >> pins.dqm >> pins.dq >> pins.driven;
            sdram.drive(now, clk, pins);
        } else if (word == "wait" && std::cin >> time) {
            now += time;
        } else if (word == "clock" && std::cin >> time >> cycles) {
            while (cycles--) {
                sdram.drive(now, clk = false, pins);
                sdram.drive(now = edge += time, clk = true, pins);
            }
        } else if (word == "data") {
            std::cout << sdram.data(now);
        } else if (word == "broken") {
            std::cout << sdram.broken_rules();
        }
    }
}
