# Builds kem.bin, for `litex_term --kernel`, with the C library of a LiteX build:
#   make -f examples/kem/Makefile SOC=build/ecpix5
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
DRIVER ?= $(HERE)../../sw/firmware/driver
PROGRAM ?= $(HERE)main.c
PYTHON ?= $(firstword $(wildcard $(HERE)../../.venv/bin/python) python3)

include $(SOC)/software/include/generated/variables.mak

# A SoC that was built with litepqc's compiler names it so, although it is not on the PATH.
ifeq ($(TRIPLE)$(shell command -v $(TRIPLE)-gcc),riscv-none-elf)
override TARGET_PREFIX := $(shell $(PYTHON) -m litepqc.soc.toolchain.bios)
ifeq ($(TARGET_PREFIX),)
$(error $(PYTHON) did not give litepqc's compiler: set PYTHON to a Python that has litepqc)
endif
endif

include $(SOC_DIRECTORY)/software/common.mak

SOURCES = $(CPU_DIRECTORY)/crt0.S $(HERE)start.c $(PROGRAM) $(wildcard $(DRIVER)/*.c)

$(SOC)/kem.bin: $(SOURCES)
	$(CC) $(LDFLAGS) -I$(DRIVER) -T $(HERE)link.ld -N -Wl,--wrap=main,--gc-sections \
		$(SOURCES) $(PACKAGES:%=-L$(SOC)/software/%) \
		-Wl,--start-group -lbase -lc -lcompiler_rt -Wl,--end-group -o $(SOC)/kem.elf
	$(OBJCOPY) -O binary $(SOC)/kem.elf $@
