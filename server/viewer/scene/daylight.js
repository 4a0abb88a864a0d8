// The sun, and the colours of each kind of sky. Light is linear; the sky is as the screen shows it.

/** @import { Vector } from "./perspective.js" */
/**
 * @typedef {object} Sky
 * @property {Vector} zenith
 * @property {Vector} horizon
 * @property {Vector} nadir
 * @property {Vector} sunlight
 * @property {Vector} skylight What a face in shadow gets from above.
 * @property {Vector} bounce And from below.
 */

/** @type {Vector} Towards the sun, which stands in the south-west. The mesher relies on that. */
export const SUN = [-0.66, -0.3, 0.6887];

/** @type {Record<string, Sky>} */
const SKIES = {
    day: {
        zenith: [0.33, 0.56, 0.9],
        horizon: [0.82, 0.89, 0.96],
        nadir: [0.5, 0.66, 0.86],
        sunlight: [1.32, 1.17, 0.88],
        skylight: [0.44, 0.52, 0.68],
        bounce: [0.36, 0.33, 0.3],
    },
    nether: {
        zenith: [0.16, 0.04, 0.04],
        horizon: [0.56, 0.22, 0.11],
        nadir: [0.26, 0.08, 0.05],
        sunlight: [1.5, 1.35, 1.05],
        skylight: [0.75, 0.8, 0.95],
        bounce: [1.3, 0.8, 0.45],
    },
    end: {
        zenith: [0.03, 0.02, 0.07],
        horizon: [0.2, 0.14, 0.3],
        nadir: [0.05, 0.03, 0.1],
        sunlight: [0.8, 0.77, 0.72],
        skylight: [0.36, 0.33, 0.48],
        bounce: [0.24, 0.19, 0.34],
    },
};

/** @type {(dimension?: string) => Sky} Mods and plugins name theirs after the game's. */
export const skyOf = (dimension) => SKIES[dimension?.match(/[:/_](nether|end)$/)?.[1] ?? "day"];
