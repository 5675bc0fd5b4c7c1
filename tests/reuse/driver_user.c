/* Calls the KEM's interface for whoever is on the serial line. Each answer begins with a status. */
#include "driver/api.h"
#include "platform/serial.h"
#include "schemes/schemes.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t ct[CRYPTO_CIPHERTEXTBYTES], ss[CRYPTO_BYTES];

static uint8_t take(void)
{
    int byte;
    while ((byte = serial_next()) < 0) {}
    serial_skip();
    return byte;
}

#define TAKE(array) for (uint32_t k = 0; k < sizeof array; k++) array[k] = take()
#define SEND(array) for (uint32_t k = 0; k < sizeof array; k++) serial_put(array[k])

/* Its bytes count up, so that the test can work out every answer. */
int randombytes(uint8_t *bytes, unsigned long long length)
{
    static uint8_t next;
    while (length--)
        *bytes++ = next++;
    return 0;
}

int main(void)
{
    use_scheme(0);
    enable_engine();
    for (;;) {
        switch (take()) {
        case 'k':
            serial_put(crypto_kem_keypair(pk, sk));
            SEND(pk);
            SEND(sk);
            break;
        case 'e':
            TAKE(pk);
            serial_put(crypto_kem_enc(ct, ss, pk));
            SEND(ct);
            SEND(ss);
            break;
        case 'd':
            TAKE(sk);
            TAKE(ct);
            serial_put(crypto_kem_dec(ss, ct, sk));
            SEND(ss);
            break;
        case 'r': /* A command of the layer below. Its answer is the register `status`. */
            scheme->registers.length(0);
            scheme->registers.command(take());
            while (shows_busy(scheme->registers.status())) {}
            serial_put(scheme->registers.status());
            break;
        case 'p':
            serial_put(0);
            serial_transfer(scheme->public_key, 4, SERIAL_SEND);
        }
    }
}
