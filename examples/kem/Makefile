# Builds kem.bin, for `litex_term --kernel`, with the C library of a LiteX build:
#   make -f examples/kem/Makefile SOC=build/ecpix5
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
DRIVER ?= $(HERE)../../sw/firmware/driver
PROGRAM ?= $(HERE)main.c

include $(SOC)/software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

SOURCES = $(CPU_DIRECTORY)/crt0.S $(HERE)start.c $(PROGRAM) $(wildcard $(DRIVER)/*.c)

$(SOC)/kem.bin: $(SOURCES)
	$(CC) $(LDFLAGS) -I$(DRIVER) -T $(HERE)link.ld -N -Wl,--wrap=main,--gc-sections \
		$(SOURCES) $(PACKAGES:%=-L$(SOC)/software/%) \
		-Wl,--start-group -lbase -lc -lcompiler_rt -Wl,--end-group -o $(SOC)/kem.elf
	$(OBJCOPY) -O binary $(SOC)/kem.elf $@
