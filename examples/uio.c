/* Gives a program in Linux's user space an exported engine, through UIO. Link it with the export's
 * driver and with a program that knows nothing of the hardware, such as kem/main.c.
 *
 * The device is $UIO_DEVICE, or else /dev/uio0. Its two maps are those of the exported node.
 */
#define _DEFAULT_SOURCE

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "first_engine.h"
#include "randombytes.h"

enum { REGISTER_MAP, BUFFER_MAP };

/* C's own fences order accesses only among CPUs, and not as a device sees them. */
static void fence(void)
{
#if defined __riscv
    __asm__ volatile("fence iorw, iorw" ::: "memory");
#elif defined __aarch64__ || defined __arm__
    __asm__ volatile("dsb sy" ::: "memory");
#else
    __sync_synchronize();
#endif
}

uint32_t litepqc_read(uintptr_t address)
{
    uint32_t value = *(volatile uint32_t *)address;
    fence();
    return value;
}

void litepqc_write(uintptr_t address, uint32_t value)
{
    fence();
    *(volatile uint32_t *)address = value;
    fence();
}

/* With Linux's randomness, a KEM's engine needs no noise source. */
int randombytes(uint8_t *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t got = getrandom(bytes + done, length - done, 0);
        if (got < 0)
            err(1, "cannot get random bytes");
        done += got;
    }
    return 0;
}

/* UIO takes the number of a map as an offset in pages, and maps it uncached. */
static void *map(int device, int number, size_t length)
{
    off_t offset = number * sysconf(_SC_PAGESIZE);
    void *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, device, offset);
    if (start == MAP_FAILED)
        err(1, "cannot map %zu bytes of the device's map %d", length, number);
    return start;
}

/* It runs before main(). The device stays open, and so locked, until the program ends. */
__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv("UIO_DEVICE") ?: "/dev/uio0";
    int device = open(path, O_RDWR | O_SYNC | O_CLOEXEC);
    if (device < 0)
        err(1, "cannot open %s", path);
    if (flock(device, LOCK_EX))
        err(1, "cannot lock %s", path);
    void *registers = map(device, REGISTER_MAP, sysconf(_SC_PAGESIZE));
    DRIVER(attach)((uintptr_t)registers, map(device, BUFFER_MAP, ENGINE(BUFFER_BYTES)));
}
