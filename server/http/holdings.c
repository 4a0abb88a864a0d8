#include "server/http/holdings.h"

#include "core/base/hash_table.h"
#include "core/base/memory.h"

struct holder {
    uint64_t caller;
    size_t amount;
    struct holding *parts; /* The newest is first. */
    UT_hash_handle hh;
};

static struct holder *find_holder(const struct holdings *holdings, uint64_t caller)
{
    struct holder *holder;
    HASH_FIND(hh, holdings->holders, &caller, sizeof caller, holder);
    return holder;
}

void holding_set(struct holdings *holdings, struct holding *holding, uint64_t caller, size_t amount)
{
    holding_end(holdings, holding);
    struct holder *holder = find_holder(holdings, caller);
    if (!holder) {
        holder = NEW(struct holder);
        holder->caller = caller;
        HASH_ADD(hh, holdings->holders, caller, sizeof caller, holder);
    }
    *holding = (struct holding){.holder = holder, .amount = amount};
    DL_PREPEND(holder->parts, holding);
    holder->amount += amount;
    holdings->total += amount;
}

void holding_end(struct holdings *holdings, struct holding *holding)
{
    struct holder *holder = holding->holder;
    if (!holder)
        return;
    DL_DELETE(holder->parts, holding);
    holder->amount -= holding->amount;
    holdings->total -= holding->amount;
    *holding = (struct holding){0};
    if (holder->parts)
        return;
    HASH_DEL(holdings->holders, holder);
    free(holder);
}

size_t holdings_of(const struct holdings *holdings, uint64_t caller)
{
    const struct holder *holder = find_holder(holdings, caller);
    return holder ? holder->amount : 0;
}

struct holding *holdings_find_excess(const struct holdings *holdings, size_t wanted)
{
    struct holder *most = holdings->holders;
    for (struct holder *holder = most; holder; holder = holder->hh.next)
        if (holder->amount > most->amount)
            most = holder;
    return most && most->amount - most->parts->amount >= wanted ? most->parts : NULL;
}
