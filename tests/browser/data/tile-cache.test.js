import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { TileCache } from "../../../server/viewer/data/tile-cache.js";

const VIEW = {};
const row = (count, y = 0) => Array.from({ length: count }, (_, x) => [0, x, y]);
const picture = (name, stale = false) => ({ image: { name, close() {} }, stale });

/** A cache whose requests wait in `asked` until the test answers them. */
function heldCache() {
    const asked = [];
    const requests = new EventTarget();
    const cache = new TileCache(1, (tile) => {
        requests.dispatchEvent(new Event("request"));
        return new Promise((resolve, reject) => asked.push({ tile, resolve, reject }));
    });
    cache.isNew = false;
    return {
        cache,
        asked,
        pending: () => asked.map(({ tile }) => tile),
        nextRequest: () => new Promise((resolve) => requests.addEventListener("request", resolve)),
        async answer(name, stale) {
            asked.shift().resolve(picture(name, stale));
            await settle();
        },
    };
}

test("tiles load in the order wanted, a few at a time", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(10));
    assert.deepEqual(pending(), row(6));
    await answer("first");
    assert.deepEqual(pending(), row(7).slice(1));
    assert.equal(cache.image([0, 0, 0]).name, "first");
});

test("two views share one load and take turns", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(20));
    cache.want({}, [
        [0, 0, 0],
        [0, 0, 9],
    ]);
    await answer("shared");
    assert.deepEqual(pending(), [...row(6).slice(1), [0, 0, 9]]);
});

test("an invalidation reaches the neighbour's border and spares the rest", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(3));
    for (let i = 0; i < 3; i++) await answer("old");

    cache.invalidate([255, 10, 256, 11]);
    assert.deepEqual(pending(), row(2));
    assert.equal(cache.image([0, 0, 0]).name, "old");
    await answer("new");
    assert.equal(cache.image([0, 0, 0]).name, "new");
});

test("tiles that keep changing do not hold up a missing one", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(7));
    cache.invalidate([0, 0, 1500, 16]);
    await answer("already old");
    assert.deepEqual(pending(), row(7).slice(1));
});

test("old tiles take turns, however often some of them change", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(7));
    for (let i = 0; i < 7; i++) await answer("old");
    cache.invalidate([0, 0, 1792, 16]);
    cache.invalidate([0, 0, 1500, 16]);
    await answer("already old");
    assert.deepEqual(pending(), row(7).slice(1));
});

test("an invalidation during a load asks again", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(1));
    cache.invalidate([0, 0, 16, 16]);
    await answer("perhaps old");
    assert.deepEqual(pending(), row(1));
});

test("closing drops what is held and what is on its way", async () => {
    const { cache, pending, answer } = heldCache();
    cache.want(VIEW, row(2));
    await answer("old world");
    cache.close();
    await answer("old world");
    assert.deepEqual(
        row(2).map((tile) => cache.image(tile)),
        [null, null],
    );
    assert.deepEqual(pending(), []);
});

test("a step in time keeps what is the same, and throws away what is on its way", async () => {
    const { cache, pending, answer } = heldCache();
    const names = () => row(3).map((tile) => cache.image(tile)?.name);
    cache.want(VIEW, row(3));
    for (let i = 0; i < 2; i++) await answer("then");
    cache.travel(([, x]) => x === 0);
    await answer("then");
    assert.deepEqual(
        [names(), pending()],
        [["then", "then", undefined], row(3).slice(1).reverse()],
    );
    await answer("now");
    assert.ok(cache.isLoading, "a picture of the other time does not count");
    await answer("now");
    assert.deepEqual(names(), ["then", "now", "now"]);
});

test("a failure and a stale picture are both asked for again", async () => {
    const { cache, asked, nextRequest, answer } = heldCache();
    cache.want(VIEW, row(1));
    asked.shift().reject(new Error("no answer"));
    await nextRequest();
    await answer("stale", true);
    assert.equal(cache.image([0, 0, 0]).name, "stale");
    await nextRequest();
    await answer("fresh");
    assert.equal(cache.image([0, 0, 0]).name, "fresh");
});

test("192 tiles are kept, and the least recently used go first", async () => {
    const cache = new TileCache(1, async () => picture("any"));
    const held = (tiles) => tiles.filter((tile) => cache.image(tile)).length;
    for (const y of [0, 1, 2]) {
        cache.want(VIEW, row(100, y));
        await settle();
    }
    assert.deepEqual(
        [0, 1, 2].map((y) => held(row(100, y))),
        [0, 92, 100],
    );
});

test("a changed tile is asked for once more when shared caches have let go of it", async () => {
    const { cache, asked, pending, nextRequest } = heldCache();
    const answer = async (name) => {
        asked.shift().resolve({ ...picture(name), maxAge: 0.01 });
        await settle();
    };
    cache.want(VIEW, row(1));
    await answer("old");
    cache.invalidate([0, 0, 1, 1]);
    await answer("an edge's old copy");
    assert.deepEqual(pending(), []);
    await nextRequest();
    await answer("new");
    assert.equal(cache.image([0, 0, 0]).name, "new");
});
