// The names under which the daemon keeps a player's things.

/** @type {(id: string) => string} */
export const privateLayerOf = (id) => `player.${id}`;

/** @type {(id: string) => string} */
export const sharedLayerOf = (id) => `shared.${id}`;

/** @type {(id: string) => string} */
export const liveKeyOf = (id) => `${sharedLayerOf(id)}/live`;

/** @type {(id: string) => string} A player who hides is live for themselves alone. */
export const hiddenKeyOf = (id) => `${privateLayerOf(id)}/live`;

/** @type {(name: string) => boolean} Also their copies of floors. */
export const isPlayersLayer = (name) => /^(player|shared)(-[^/]+)?\./.test(name);

/** @type {(id: string) => string} */
export const lastSeenKeyOf = (id) => `${privateLayerOf(id)}/position`;

/** @type {(key?: string) => string | undefined} The id of the player whose position it is. */
export const playerAt = (key = "") =>
    (key.match(/^(?:shared|player)\.([^/]+)\/live$/) ??
        key.match(/^player\.([^/]+)\/position$/))?.[1];
