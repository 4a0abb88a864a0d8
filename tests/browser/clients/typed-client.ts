// A match and its administration, through a client that is generated from schema/openapi.json.
// openapi.test.js makes chunkmap.d.ts, compiles this strictly and runs it.

import createClient, { type Middleware } from "openapi-fetch";
import type { components, paths } from "./chunkmap.js";

type Events = components["schemas"]["Events"];
type Heard = { [Name in keyof Events]: { name: Name; data: Events[Name] } }[keyof Events];

const BYTES = { headers: { "Content-Type": "application/octet-stream" }, bodySerializer: (body: unknown) => body };

async function got<Data>(reply: Promise<{ data?: Data; error?: { detail: string } }>) {
    const { data, error } = await reply;
    if (error || data === undefined) throw new Error(error?.detail ?? "no body");
    return data;
}

function expect(holds: boolean, what: string) {
    if (!holds) throw new Error(what);
}

async function hearUntilRemoval(stream: ReadableStream<Uint8Array> | null) {
    let text = "";
    for (const reader = stream?.getReader(); reader; ) {
        const { value, done } = await reader.read();
        text += new TextDecoder().decode(value);
        if (!done && !/event: marker-removed\n.*\n/.test(text)) continue;
        await reader.cancel();
        break;
    }
    const found = [...text.matchAll(/event: (.*)\ndata: (.*)\n/g)];
    return found.map(([, name, data]): Heard => JSON.parse(`{"name": "${name}", "data": ${data}}`));
}

export async function playMatch(url: string, adminToken: string, checker: Middleware) {
    function clientOf(token: string, path = "maps/match") {
        const client = createClient<paths>({ baseUrl: url + path, headers: { Authorization: `Bearer ${token}` } });
        client.use(checker);
        return client;
    }
    const [root, admin] = [clientOf(adminToken, ""), clientOf(adminToken)];
    const match = { params: { path: { id: "match" } } };
    await got(root.PUT("/maps/{id}", { ...match, body: { name: "Match", explore_radius: 24 } }));
    const settings = await got(admin.PATCH("/settings", { body: { public_layers: [], branding: { accent: "#f00" } } }));
    expect(settings.name.length + settings.public_layers.length === 5, "the settings");

    const stream = await got(admin.GET("/events", { parseAs: "stream" }));
    const chunk = { path: { x: 0, y: 0 } };
    const grass = new Uint8Array(1024).fill(255);
    const put = await got(admin.PUT("/chunks/{x}/{y}", { params: { ...chunk, query: { format: "rgba" } }, body: grass, ...BYTES }));
    expect(put.changed === 1, "the chunk");
    await got(admin.POST("/chunks", { body: new Uint8Array(8 + 512), params: { query: { layers: "roof" } }, ...BYTES }));
    await got(admin.POST("/moments", { body: { name: "Start" } }));
    await got(admin.PUT("/players/{id}", { params: { path: { id: "ann" } }, body: { x: 8, y: 8 } }));
    await got(admin.POST("/players", { body: [{ id: "bo", name: "Bo", x: 1, y: 1, allies: ["ann"] }] }));

    const wolf = { params: { path: { id: "wolf" } } };
    await got(admin.PUT("/markers/{id}", { ...wolf, body: { x: 1, y: 2, name: "Wolf", shape: { circle: 3 } } }));
    const moved = await got(admin.PATCH("/markers/{id}", { ...wolf, body: { x: 5, name: null } }));
    expect(moved.id.length + moved.layer.length + moved.x === 14, "the patched marker");
    await got(admin.POST("/markers", { body: [{ x: 0, y: 0, shape: { polygons: [[[[0, 0], [9, 0], [0, 9]]]] } }] }));
    const { markers } = await got(admin.GET("/markers", { params: { query: { from: "0,0", layers: "world" } } }));
    expect(markers.map(({ id }) => id.toUpperCase()).includes("WOLF"), "the listing");
    await admin.DELETE("/markers/{id}", wolf);
    const heard = await hearUntilRemoval(stream);
    expect(heard.some((it) => it.name === "tiles" && it.data.area.length === 4), "the events");

    const made = await got(admin.POST("/tokens", { body: { role: "player", player: "ann" } }));
    const ann = clientOf(made.token);
    const view = await got(ann.GET("/view", { params: { query: { x: 8, y: 8, layers: "player.ann" } }, parseAs: "arrayBuffer" }));
    expect(new Uint8Array(view)[1] === "P".charCodeAt(0), "the minimap");
    for (const client of [ann, admin]) {
        expect((await got(client.GET("/info"))).layers.length > 0, "the layers");
        expect((await got(client.GET("/players"))).players[0].online, "the players");
        await got(client.GET("/moments"));
    }
    const self = { path: { id: "ann" } };
    await got(ann.PATCH("/players/{id}", { params: self, body: { hidden: true, allies: ["bo"] } }));
    await got(ann.GET("/icons/{name}", { params: { path: { name: "pin" } }, parseAs: "blob" }));
    await got(admin.GET("/changes", { params: { query: { since: "1", who: 1 } } }));
    const refusal = await ann.GET("/tokens");
    expect(refusal.error?.status === 403, "the refusal");

    const { code, secret } = await got(ann.POST("/sign-in"));
    await got(admin.POST("/sign-in/{code}", { params: { path: { code } }, body: { player: "bo" } }));
    await got(clientOf(secret).GET("/sign-in"));

    const reader = await got(admin.POST("/tokens", { body: { role: "read", layers: ["world"] } }));
    await got(admin.PATCH("/tokens/{id}", { params: { path: { id: reader.id } }, body: { name: "Site" } }));
    await got(admin.PATCH("/layers/{name}", { params: { path: { name: "roof" } }, body: { floor: [3, 9] } }));
    await got(admin.PUT("/masks/{id}", { params: { path: { id: "base" } }, body: { area: [90, 90, 99, 99] } }));
    await got(admin.POST("/reveal", { params: { query: { layers: "copy" } } }));
    await got(admin.POST("/invalidate"));
    await got(admin.GET("/changes", { params: { query: { since: "1" } } }));
    await got(admin.GET("/column", { params: { query: { x: 1, y: 1 } } }));
    await got(admin.GET("/cover", { params: { query: { x: 1, y: 1 } } }));
    await got(admin.DELETE("/chunks", { params: { query: { area: "all", layers: "copy" } } }));
    await got(admin.PUT("/content-key", { body: { key: "next" } }));
    await got(admin.PATCH("/content-keys/{key}", { params: { path: { key: "next" } }, body: { key: "Final" } }));
    await Promise.all([
        got(admin.GET("/content-keys")),
        got(admin.GET("/masks")),
        got(admin.GET("/tokens")),
        got(admin.GET("/settings")),
        got(admin.GET("/tilejson.json")),
        got(admin.GET("/api/map/config")),
        got(root.GET("/maps")),
        got(root.GET("/health")),
    ]);
    await root.DELETE("/maps/{id}", match);
    return heard;
}

/** What the daemon would refuse does not compile. */
export function mistakes(client: ReturnType<typeof createClient<paths>>) {
    const params = { path: { id: "a" } };
    // @ts-expect-error A marker needs its position.
    client.PUT("/markers/{id}", { params, body: { x: 1 } });
    // @ts-expect-error A position cannot be removed.
    client.PATCH("/markers/{id}", { params, body: { x: null } });
    // @ts-expect-error Each of a batch needs its id.
    client.POST("/players", { body: [{ x: 1, y: 1 }] });
}
