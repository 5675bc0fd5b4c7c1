#include "link/link.h"

#include <stddef.h>

#include <tables/link.h>

#include "link/datagrams.h"
#include "platform/serial.h"
#include "service.h"

#define SYNC_BYTES 3 /* Before the START of a reply. */

struct header {
    uint8_t kind;
    uint8_t target;
    uint16_t length;
    uint32_t session;
    uint32_t tag;
    uint32_t offset;
};

static const struct block nothing;

static struct {
    bool taken;   /* A frame has begun since the console last had the line. */
    bool typed;   /* Nothing but text has come since the last pause. */
    uint8_t last; /* The last byte outside a frame. */
} line;

static struct {
    uint32_t id;   /* Zero if no session is open. */
    uint32_t runs; /* The number of the last command, whose result is kept for a repeat. */
    struct block result;
    uint8_t target; /* That of its OPEN. */
    bool running; /* That command has not ended. */
    bool closed;  /* The host has left in the meantime. */
} session;

/* Frames */

static bool receive_checked(const volatile void *data, uint32_t length)
{
    uint32_t crc, expected = 0;
    if (!serial_transfer(data, length, SERIAL_RECEIVE | SERIAL_RESTART_CRC))
        return false;
    crc = serial_crc();
    return serial_transfer(&expected, sizeof expected, SERIAL_RECEIVE) && crc == expected;
}

static void send_checked(const volatile void *data, uint32_t length)
{
    serial_transfer(data, length, SERIAL_SEND | SERIAL_RESTART_CRC);
    volatile uint32_t crc = serial_crc();
    serial_transfer(&crc, sizeof crc, SERIAL_SEND);
    crc = 0; /* Nothing wipes the stack after a READ. */
}

static void reply(const struct header *request, uint8_t kind, struct block payload)
{
    static const _Alignas(4) uint8_t opening[SYNC_BYTES + 1] = {SYNC, SYNC, SYNC, START};
    struct header header = {kind, VERSION, payload.length, request->session, request->tag, 0};
    serial_transfer(opening, sizeof opening, SERIAL_SEND);
    send_checked(&header, sizeof header);
    if (payload.length)
        send_checked(payload.data, payload.length);
}

static bool is_typed(uint8_t byte)
{
    return (byte >= ' ' && byte <= KEY_DELETE) || is_enter(byte) || byte == KEY_CTRL_C;
}

/* Drops waiting bytes up to and including the next intact request header, if there is one. */
static bool find_request(struct header *request)
{
    for (uint32_t rx; (rx = serial_peek()) & SERIAL_VALID;) {
        uint8_t byte = rx & SERIAL_BYTE, before = line.last;
        serial_skip();
        line.last = byte;
        line.typed = (line.typed || rx & SERIAL_FIRST) && is_typed(byte);
        if (before == SYNC && byte == START && receive_checked(request, sizeof *request))
            return request->kind < DONE; /* A line that echoes must not start a dialogue. */
    }
    return false;
}

/* Text that ends with Enter and has a pause on each side is a person's, not part of a frame. */
static bool person_is_waiting(void)
{
    return line.typed && (is_enter(line.last) || line.last == KEY_CTRL_C)
        && serial_peek() & SERIAL_PAUSED;
}

/* Requests */

static void begin_session(uint32_t id)
{
    service_reset();
    session.id = id;
    session.runs = 0;
    session.result = nothing;
    session.closed = false;
}

static void serve_write(const struct header *request)
{
    struct block place = service_writable(request->target, request->offset, request->length);
    if (!place.data)
        reply(request, REFUSED, nothing);
    else if (receive_checked(place.data, place.length))
        reply(request, DONE, nothing);
    /* Damaged bytes stay in the buffer until the host, which gets no reply, writes them again. */
}

static void serve_read(const struct header *request)
{
    struct block part = service_readable(request->target, request->offset, request->length);
    reply(request, part.data ? DONE : REFUSED, part);
}

/* Ends the session if its host has left while a command ran. */
static bool host_has_left(void)
{
    if (!session.closed)
        return false;
    begin_session(0);
    line.taken = false;
    return true;
}

static void serve_run(const struct header *request)
{
    if (request->offset == session.runs + 1) {
        session.runs++;
        session.running = true;
        session.result = service_run(request->target, request->length);
        session.running = false;
    }
    if (host_has_left())
        return;
    if (request->offset == session.runs && session.result.data)
        reply(request, DONE, session.result);
    else
        reply(request, REFUSED, nothing);
}

#if HAS_NETWORK
static void serve_join(const struct header *request)
{
    uint32_t keys[KEYS_BYTES / 4];
    if (receive_checked(keys, sizeof keys)) {
        datagrams_begin(keys);
        reply(request, DONE, nothing);
    }
}
#endif

static void serve_network(void)
{
#if HAS_NETWORK
    session.running = true;
    datagrams_serve();
    session.running = false;
    if (host_has_left())
        service_tidy();
#endif
}

/* Not inlined, so that its variables are among the leftovers that its caller has wiped. */
__attribute__((noinline)) static void serve(const struct header *request)
{
    bool in_session = session.id && request->session == session.id;
    bool block_fits = request->length <= MAX_PAYLOAD && request->offset % 4 == 0;

    if (request->kind == OPEN) {
        if (!in_session || request->target != session.target) {
            begin_session(request->session);
            session.target = request->target;
            service_choose(request->target);
        }
        reply(request, DONE, service_description());
    } else if (request->kind == CLOSE || request->kind == PING) {
        if (request->kind == CLOSE && in_session)
            begin_session(0);
        line.taken = session.id != 0; /* A late ping must not keep the line from the console. */
        reply(request, DONE, nothing);
    } else if (!in_session) {
        reply(request, NO_SESSION, nothing);
    } else if (request->kind == WRITE && block_fits) {
        serve_write(request);
    } else if (request->kind == READ && block_fits) {
        serve_read(request);
    } else if (request->kind == RUN) {
        serve_run(request);
#if HAS_NETWORK
    } else if (request->kind == JOIN && request->length == KEYS_BYTES) {
        serve_join(request);
    } else if (request->kind == LEAVE) {
        reply(request, DONE, datagrams_end());
#endif
    } else {
        reply(request, REFUSED, nothing);
    }
}

bool link_has_line(void)
{
    if (serial_next() == SYNC)
        line.taken = true;
    return line.taken;
}

bool link_serve(void)
{
    struct header request;
    while (line.taken) {
        if (find_request(&request)) {
            serve(&request);
            if (request.kind != WRITE && request.kind != READ)
                service_tidy();
        } else if (person_is_waiting()) {
            begin_session(0);
            service_tidy();
            line.taken = line.typed = false;
            return true;
        } else {
            serve_network();
        }
    }
    return false;
}

bool link_keep_alive(void)
{
    struct header request;
    if (!link_has_line() || !find_request(&request))
        return true;
    reply(&request, BUSY, nothing);
    if (!session.running)
        return true;
    bool in_session = request.session == session.id;
    session.closed |= request.kind == CLOSE && in_session;
    return !session.closed && (request.kind != OPEN || in_session);
}
