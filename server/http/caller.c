#include "server/http/caller.h"

#include "server/http/request.h"

#include <arpa/inet.h>
#include <string.h>
#include <xxhash.h>

/* An IPv4 address takes its place among those of IPv6. */
static struct in6_addr mapped(struct in_addr address)
{
    struct in6_addr wide = {.s6_addr = {[10] = 0xff, 0xff}};
    memcpy(wide.s6_addr + 12, &address, sizeof address);
    return wide;
}

static struct in6_addr peer_address(const struct request *request)
{
    const void *address =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    return ((const struct sockaddr *)address)->sa_family == AF_INET
               ? mapped(((const struct sockaddr_in *)address)->sin_addr)
               : ((const struct sockaddr_in6 *)address)->sin6_addr;
}

static bool is_private(const struct in6_addr *address)
{
    const uint8_t *bytes = address->s6_addr, *v4 = bytes + 12;
    if (!IN6_IS_ADDR_V4MAPPED(address))
        return IN6_IS_ADDR_LOOPBACK(address) || (bytes[0] & 0xfe) == 0xfc;
    return v4[0] == 127 || v4[0] == 10 || (v4[0] == 172 && (v4[1] & 0xf0) == 16) ||
           (v4[0] == 192 && v4[1] == 168);
}

/* A proxy appends its own client. What stands before that, the client may have made up. */
static bool read_last_address(const char *list, struct in6_addr *address)
{
    const char *comma = strrchr(list, ','), *last = comma ? comma + 1 : list;
    last += strspn(last, " \t");
    struct in_addr narrow;
    if (inet_pton(AF_INET, last, &narrow) != 1)
        return inet_pton(AF_INET6, last, address) == 1;
    *address = mapped(narrow);
    return true;
}

struct caller caller_of(const struct request *request)
{
    struct in6_addr address = peer_address(request);
    const char *forwarded = request_header(request, "X-Forwarded-For");
    bool is_one_client =
        is_private(&address) ? forwarded && read_last_address(forwarded, &address) : !forwarded;
    /* One IPv6 client has a whole network of 64 bits. */
    size_t size = IN6_IS_ADDR_V4MAPPED(&address) ? sizeof address : sizeof address / 2;
    uint64_t seed = is_one_client ? 0 : request->token_id;
    return (struct caller){XXH3_64bits_withSeed(&address, size, seed), is_one_client};
}
