// The names under which the daemon keeps a player's things.

/** @type {(id: string) => string} */
export const privateLayerOf = (id) => `player.${id}`;

/** @type {(id: string) => string} */
export const sharedLayerOf = (id) => `shared.${id}`;

/** @type {(id: string) => string} */
export const liveKeyOf = (id) => `${sharedLayerOf(id)}/live`;

/** @type {(id: string) => string} */
export const lastSeenKeyOf = (id) => `${privateLayerOf(id)}/position`;

/** @type {(key?: string) => string | undefined} The id of the player whose position it is. */
export const playerAt = (key = "") =>
    (key.match(/^shared\.([^/]+)\/live$/) ?? key.match(/^player\.([^/]+)\/position$/))?.[1];
