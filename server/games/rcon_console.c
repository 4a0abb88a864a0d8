#include "server/games/rcon_console.h"

#include "server/games/rcon_replies.h"

#include <endian.h>

#define REPLY_MAX MIB

enum {
    TYPE_REPLY = 0,
    TYPE_COMMAND = 2,
    TYPE_LOGIN = 3,
    TYPE_UNKNOWN = 100,
    PIECE_CHARACTERS = 4096
};

/* The game hangs up unless one read gives it exactly one packet. */
static bool send_packet(struct rcon_console *console, int32_t type, const char *text,
                        struct fault *err)
{
    console->last_id = console->last_id % INT32_MAX + 1;
    size_t size = RCON_HEAD_BYTES + strlen(text) + RCON_TAIL_BYTES;
    uint32_t head[] = {htole32(size - sizeof head[0]), htole32(console->last_id), htole32(type)};
    struct buffer packet = {0};
    buffer_append(&packet, head, sizeof head);
    buffer_append_text(&packet, text);
    buffer_append(&packet, "\0", RCON_TAIL_BYTES);
    bool ok = connection_send(console->connection, packet.bytes, packet.size, err);
    buffer_clear(&packet);
    return ok;
}

/* The packet lasts until it is consumed. */
static bool receive_packet(struct rcon_console *console, micros deadline,
                           struct rcon_packet *packet, struct fault *err)
{
    const struct buffer *received = &console->connection->received;
    while (rcon_parse_packet(received->bytes, received->size, packet)) {
        if (clock_now() >= deadline)
            return fail(err, FAULT_BUSY, "the game does not answer");
        if (packet->size)
            return true;
        if (!connection_receive(console->connection, deadline, err))
            return false;
    }
    return fail(err, FAULT_BUSY,
                "what answers is not RCON; is this the rcon.port of server.properties?");
}

bool rcon_log_in(struct rcon_console *console, const char *password, struct fault *err)
{
    micros deadline = clock_now() + GAME_PATIENCE;
    struct rcon_packet packet = {.type = TYPE_REPLY};
    if (!send_packet(console, TYPE_LOGIN, password, err))
        return false;
    while (packet.type == TYPE_REPLY && packet.id != -1) {
        if (!receive_packet(console, deadline, &packet, err))
            return fail_at(err, "cannot log in to the rcon.port");
        connection_consume(console->connection, packet.size);
    }
    return packet.id == console->last_id ||
           fail(err, FAULT_FORBIDDEN,
                "it refuses the password; give the rcon.password of server.properties, and restart "
                "or reload chunkmap");
}

/* A long reply comes in pieces with no end mark. The answer to one more packet makes one. */
static bool receive_reply(struct rcon_console *console, struct buffer *reply, struct fault *err)
{
    micros deadline = clock_now() + GAME_PATIENCE;
    int32_t id = console->last_id;
    for (struct rcon_packet packet; receive_packet(console, deadline, &packet, err);) {
        bool has_asked_for_end = console->last_id != id;
        if (packet.id == id)
            buffer_append(reply, packet.text, packet.text_size);
        connection_consume(console->connection, packet.size);
        if (has_asked_for_end ? packet.id != id : packet.text_size < PIECE_CHARACTERS)
            return true;
        if (reply->size > REPLY_MAX)
            return fail(err, FAULT_BUSY, "a reply of the game has no end");
        if (!has_asked_for_end && !send_packet(console, TYPE_UNKNOWN, "", err))
            return false;
    }
    return false;
}

char *rcon_ask(struct rcon_console *console, const char *command, struct fault *err)
{
    struct buffer reply = {0};
    if (!send_packet(console, TYPE_COMMAND, command, err) || !receive_reply(console, &reply, err)) {
        buffer_clear(&reply);
        return NULL;
    }
    buffer_append(&reply, "", 1);
    return (char *)reply.bytes;
}
